//! Runs a stage that may fill the batch, and keeps what it leaves for another round.

use std::future::poll_fn;
use std::task::Poll;
use std::time::Instant;

use weirline_record::Mark;

use super::Trip;
use crate::graph::Action;
use crate::{Failures, Messages, Progress, Turn};

/// The trip as it was before an expansion, without the messages that have gone on.
pub(super) struct Rest<'a> {
    ahead: &'a [usize],
    input: Messages,
    inboxes: Vec<Vec<Messages>>,
    mark: Mark,
    entrances: usize,
    time_millis: i64,
    held_bytes: usize,
}

impl Trip<'_> {
    /// No delivery may be under way.
    pub(super) async fn expand(&mut self) {
        let (ahead, time_millis, held_bytes) = (self.ahead, self.batch.time_millis, self.held_bytes);
        let (index, mut input, turn) = self.take_next();
        let (stage, turn) = (&self.stages[index], turn.expect("an expansion takes turns"));
        let (mut later, mut failures, mark) = (input.clone(), Failures::default(), self.batch.arena.mark());
        let entrances = self.batch.entrances.len();
        self.batch.mark = mark;

        let Progress { outputs, taken } = self.run_expansion(index, &mut input, &mut failures, &turn).await;
        later.list.drain(..taken);
        if index != self.source.route.source {
            stage.metrics.received.inc_by(taken as u64);
        }
        if let Some(first) = later.list.first().map(|&first| self.batch.cut_before(first)) {
            let split = |inbox: &mut Vec<Messages>| inbox.iter_mut().map(|it| it.split_off(first)).collect();
            let inboxes = self.inboxes.iter_mut().map(split).collect();
            self.rests.push(Rest { ahead, input: later, inboxes, mark, entrances, time_millis, held_bytes });
            self.ticket.turns[index] = Some(turn.clone());
        }
        self.emit(index, failures, &input, outputs);
        self.charge();
        // Each round needs a time of its own, between those of the lane's batches before and after.
        turn.wait().await;
        self.batch.time_millis = turn.stamp(time_millis);
    }

    async fn run_expansion(
        &mut self,
        index: usize,
        input: &mut Messages,
        failures: &mut Failures,
        turn: &Turn,
    ) -> Progress {
        let (stage, watch, work) = (&self.stages[index], &self.source.flow.crash_watch, self.ticket.work);
        if input.is_empty() {
            return Progress { outputs: vec![Messages::default(); stage.outputs.len() - 1], taken: 0 };
        }
        let Action::Expansion(expansion) = &stage.action else {
            let started = Instant::now();
            let (records, taken) = watch.during(work, || self.read_source(index, std::mem::take(input), failures));
            stage.metrics.busy_seconds.inc_by(started.elapsed().as_secs_f64());
            return Progress { outputs: vec![records], taken };
        };
        let mut running = expansion.apply(&mut self.batch, input, failures, turn);
        poll_fn(|context| -> Poll<Progress> {
            let started = Instant::now();
            let polled = watch.during(work, || running.as_mut().poll(context));
            stage.metrics.busy_seconds.inc_by(started.elapsed().as_secs_f64());
            polled
        })
        .await
    }

    pub(super) fn start_next_round(&mut self) -> bool {
        let Some(rest) = self.rests.pop() else { return false };
        self.batch.arena.rewind(rest.mark);
        self.batch.entrances.truncate(rest.entrances);
        (self.ahead, self.input, self.inboxes) = (rest.ahead, Some(rest.input), rest.inboxes);
        (self.batch.time_millis, self.held_bytes) = (rest.time_millis, rest.held_bytes);
        true
    }
}
