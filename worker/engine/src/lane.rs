//! An ordered stream of batches, such as a Kafka partition or a queue.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use tokio_util::sync::CancellationToken;
use weirline_repository::{REPLAY_SUFFIX, Work};

use crate::sequence::Sequence;
use crate::trip::{Ticket, carry};
use crate::{Ack, Intake, Permit, SourceContext, Turn, now_millis};

/// While a lane drains, its sinks are asked this often to finish with the acks that they hold.
const FLUSH_INTERVAL: Duration = Duration::from_millis(25);

/// Each batch has a `Mark`, which is what its source commits. Dropping the lane abandons the batches in flight.
pub struct Lane<Mark> {
    context: SourceContext,
    id: u32,
    is_replay: bool,
    submitted: u64,
    last_time_millis: i64,
    /// Of the latest batches, as far back as their marks have not been taken.
    marks: VecDeque<Option<Mark>>,
    acks: Arc<Sequence>,
    /// For each stage that takes turns.
    lines: Vec<Option<Arc<Sequence>>>,
    abandoned: CancellationToken,
}

impl<Mark> Lane<Mark> {
    pub(crate) fn new(context: SourceContext, name: &str) -> Lane<Mark> {
        let route = &context.inner.route;
        let takes_turns = |index: usize| {
            route.sinks().any(|(sink, _)| sink == index) || route.order.contains(&index) && route.expands(index)
        };
        let lines = (0..route.stages.len()).map(|index| takes_turns(index).then(Arc::default)).collect();
        let is_replay = name.ends_with(REPLAY_SUFFIX);
        let id = crc32fast::hash(format!("{}/{name}", context.name()).as_bytes());
        let (marks, acks, abandoned) = Default::default();
        Lane { context, id, is_replay, submitted: 0, last_time_millis: 0, marks, acks, lines, abandoned }
    }

    pub fn context(&self) -> &SourceContext {
        &self.context
    }

    pub fn submit(&mut self, permit: Permit, intake: Intake, mark: Mark) {
        if !self.context.inner.flow.crash_watch.suspects(self.id, &intake.positions) {
            let span = intake.positions.first().zip(intake.positions.last());
            let work = span.map(|(&first, &last)| Work { lane: self.id, first, last, alone: None });
            return self.start(intake, work, Some((permit, mark)));
        }
        let (step, position) = (self.context.name(), intake.positions[0]);
        tracing::warn!(step, position, "the process has died here repeatedly; going one message at a time");
        let mut whole = Some((permit, mark));
        for index in 0..intake.len() {
            let (mut single, position) = (intake.single(index), intake.positions[index]);
            let content = single.messages.list[0].original_bytes().map(|bytes| single.arena.bytes(bytes));
            let alone = Some(crc32fast::hash(content.unwrap_or_default()));
            let work = Work { lane: self.id, first: position, last: position, alone };
            if self.context.inner.flow.crash_watch.is_culprit(work) {
                single.failures.add(0, "the process died repeatedly while it worked on this message");
            }
            self.start(single, Some(work), whole.take_if(|_| index + 1 == intake.len()));
        }
    }

    fn start(&mut self, mut intake: Intake, work: Option<Work>, whole: Option<(Permit, Mark)>) {
        let (number, time_millis) = (self.submitted, now_millis().max(self.last_time_millis + 1));
        (self.submitted, self.last_time_millis) = (number + 1, time_millis);
        let (permit, mark) = whole.unzip();
        self.marks.push_back(mark);
        let turns = self.lines.iter().map(|line| line.clone().map(|line| Turn::new(line, number))).collect();
        let stride = self.context.inner.pace.as_ref().map(|pace| pace.start(intake.len()));
        let ticket =
            Ticket { time_millis, turns, permit, stride, ack: Ack::default(), work, is_replay: self.is_replay };
        let (flow, acks, held) = (self.context.inner.flow.clone(), self.acks.clone(), std::mem::take(&mut intake.held));
        ticket.ack.share().then(move |outcome| match outcome {
            Ok(()) => {
                held.into_iter().for_each(Ack::done);
                acks.pass(number);
            }
            Err(error) => flow.abort(error),
        });
        let (source, abandoned) = (self.context.inner.clone(), self.abandoned.clone());
        self.context.inner.flow.compute.spawn(async move {
            if let Some(Err(error)) = abandoned.run_until_cancelled(carry(&source, intake, ticket)).await {
                source.flow.abort(error);
            }
        });
    }

    /// The mark of the latest batch up to which all are acked, if that has moved since the last call.
    pub fn take_acked(&mut self) -> Option<Mark> {
        let unacked = (self.submitted - self.acks.reached()) as usize;
        self.marks.drain(..self.marks.len() - unacked).flatten().next_back()
    }

    /// Waits until a batch is acked that was not at the last [`Lane::take_acked`].
    pub async fn acked(&self) {
        self.acks.reach(self.submitted - self.marks.len() as u64 + 1).await;
    }

    /// Asks the sinks to finish with the acks that they hold. A relay is left alone while batches are on their way to
    /// it, so that what it makes of them does not depend on their timing.
    pub fn flush(&self) {
        let route = &self.context.inner.route;
        let has_all = |index: usize| self.lines[index].as_ref().is_some_and(|line| line.reached() == self.submitted);
        route
            .sinks()
            .filter(|&(index, _)| !route.stages[index].is_relay || has_all(index))
            .for_each(|(_, sink)| sink.flush());
    }

    /// Waits until every batch is acked. Returns false if the grace period of a stop ends first.
    pub async fn drain(&self) -> bool {
        let source = &self.context.inner;
        loop {
            tokio::select! {
                biased;
                () = self.acks.reach(self.submitted) => return true,
                () = source.flow.out_of_time.cancelled() => return false,
                () = tokio::time::sleep(FLUSH_INTERVAL) => self.flush(),
            }
        }
    }
}

impl<Mark> Drop for Lane<Mark> {
    fn drop(&mut self) {
        self.abandoned.cancel();
    }
}
