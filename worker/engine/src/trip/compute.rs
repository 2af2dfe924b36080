//! Runs a stage that waits for nothing, and passes messages from one stage to the next.

use std::time::Instant;

use weirline_record::{Reader, Value};

use super::{FAILURE, SUCCESS, Trip};
use crate::batch::REPLAY_AT;
use crate::graph::{Action, Unread};
use crate::{Column, Failures, Messages, ORIGIN_ATTRIBUTES, read_records};

impl Trip<'_> {
    pub(super) fn compute(&mut self) {
        let (index, input, turn) = self.take_next();
        let (stage, started, mut failures) = (&self.stages[index], Instant::now(), Failures::default());
        if input.is_empty() {
            return;
        }
        match (&stage.action, turn) {
            _ if index == self.source.route.source => {
                let records = self.read_source(index, input, &mut failures).0;
                self.emit(index, failures, &Messages::default(), vec![records]);
            }
            (Action::Transform(transform), _) => {
                stage.metrics.received.inc_by(input.len() as u64);
                let input = self.read_json(transform.needs_records(), input, &mut failures);
                let outputs = transform.apply(&mut self.batch, &input, &mut failures);
                self.emit(index, failures, &input, outputs);
            }
            (Action::Sink(sink), Some(turn)) => {
                stage.metrics.received.inc_by(input.len() as u64);
                let input = self.read_json(sink.needs_records(), input, &mut failures);
                self.send(index, &**sink, input, failures, turn);
            }
            _ => unreachable!("a route has one source and a turn for each sink, and expansions do not come here"),
        }
        stage.metrics.busy_seconds.inc_by(started.elapsed().as_secs_f64());
    }

    /// Also returns how many messages it took.
    pub(super) fn read_source(&mut self, index: usize, input: Messages, failures: &mut Failures) -> (Messages, usize) {
        let (messages, taken) = match &self.stages[index].reader {
            Some(reader) if !self.is_read => {
                let records = read_records(reader, &mut self.batch, input, failures);
                (records.messages, records.taken)
            }
            _ => {
                let count = input.len();
                (input, count)
            }
        };
        self.held_bytes += messages.footprint();
        (messages, taken)
    }

    fn read_json(&mut self, is_needed: bool, input: Messages, failures: &mut Failures) -> Messages {
        if is_needed { read_records(&Reader::Json, &mut self.batch, input, failures).messages } else { input }
    }

    pub(super) fn emit(&mut self, index: usize, failures: Failures, input: &Messages, mut outputs: Vec<Messages>) {
        let stage = &self.stages[index];
        outputs.insert(FAILURE, failures.into_messages(&mut self.batch.arena, &stage.name, input));
        assert!(outputs.len() == stage.outputs.len() && outputs.len() > SUCCESS, "a step fills each of its outputs");
        let may_copy = stage.outputs[SUCCESS..].iter().filter(|output| !output.readers.is_empty()).count() > 1;
        for (place, (mut messages, output)) in outputs.into_iter().zip(&stage.outputs).enumerate() {
            if may_copy && place != FAILURE {
                messages.fork(place - SUCCESS);
            }
            if std::mem::take(&mut messages.are_renewed) {
                ORIGIN_ATTRIBUTES.iter().for_each(|name| messages.attributes.remove(|known| known == *name));
                let entrance: Value = self.batch.arena.text(format!("{}.{}", stage.name, output.name));
                messages.attributes.set(REPLAY_AT, Column::Constant(entrance));
                self.batch.mark_entrance(&mut messages, |_| true);
                (self.keeps_containers, self.held_bytes) = (true, self.held_bytes + messages.footprint());
            }
            self.pass_on(index, place, messages);
        }
    }

    pub(super) fn pass_on(&mut self, index: usize, place: usize, messages: Messages) {
        let (stage, count) = (&self.stages[index], messages.len() as u64);
        stage.metrics.sent[place].inc_by(count);
        match (&stage.outputs[place].readers[..], stage.outputs[place].unread) {
            _ if count == 0 => {}
            ([], Unread::DeadLetters) => self.dead.push((index, messages)),
            ([], Unread::Dropped) => stage.metrics.dropped.inc_by(count),
            ([], Unread::Delivered) => {}
            ([only], _) => self.inboxes[*only].push(messages),
            (readers, _) => {
                for (branch, (reader, mut copy)) in
                    readers.iter().zip(std::iter::repeat_n(messages, readers.len())).enumerate()
                {
                    copy.fork(branch);
                    self.inboxes[*reader].push(copy);
                }
            }
        }
    }
}
