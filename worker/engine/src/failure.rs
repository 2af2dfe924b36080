//! Makes the messages of a `failure` output.

use weirline_record::{Arena, Value, json};

use crate::batch::REPLAY_AT;
use crate::{Attributes, Batch, Column, Content, Message, Messages, ORIGIN_ATTRIBUTES};

/// Messages that can never succeed.
#[derive(Debug, Default)]
pub struct Failures {
    /// By their place in the step's input.
    pub(crate) places: Vec<(usize, String)>,
    /// From other lists, with their reasons set.
    others: Vec<Messages>,
}

impl Failures {
    #[cold]
    pub fn add(&mut self, index: usize, reason: impl ToString) {
        self.places.push((index, reason.to_string()));
    }

    /// For messages that the step has made on its way: moves those that `theirs` names from `messages` to here.
    pub fn take_from(&mut self, arena: &mut Arena, messages: &mut Messages, theirs: Failures) {
        self.others.extend(theirs.others);
        if theirs.places.is_empty() {
            return;
        }
        let mut has_failed = vec![false; messages.len()];
        theirs.places.iter().for_each(|(index, _)| has_failed[*index] = true);
        self.others.push(with_reasons(arena, messages, theirs.places));
        let mut has_failed = has_failed.into_iter();
        messages.list.retain(|_| has_failed.next() == Some(false));
    }

    /// Fails the records of one whole as one message, a JSON array, so that a replay brings them together again.
    pub fn add_whole(&mut self, batch: &mut Batch, input: &Messages, whole: &[Message], reason: String) {
        let records: Vec<Value> = whole.iter().filter_map(|message| message.content.record()).collect();
        let array = Content::Record(Value::Array(batch.arena.array(&records)));
        let mut one = input.derive(vec![whole[0].renewed(array)]);
        one.attributes.remove(|name| ORIGIN_ATTRIBUTES.contains(&name));
        let step = batch.step.clone().unwrap_or_default();
        one.attributes.set(REPLAY_AT, Column::Constant(batch.arena.text(&*step)));
        one.attributes = Attributes::gather(&[&one.attributes], &[(0, std::mem::take(&mut one.list[0].row))]);
        batch.mark_entrance(&mut one, |_| true);
        self.others.push(with_reasons(&mut batch.arena, &one, vec![(0, reason)]));
    }

    /// The failed messages with their original bytes, and with `failure.step` and `failure.reason`.
    pub(crate) fn into_messages(mut self, arena: &mut Arena, step: &str, input: &Messages) -> Messages {
        if !self.places.is_empty() {
            self.others.push(with_reasons(arena, input, self.places));
        }
        let mut failed = Messages::join(self.others);
        if !failed.is_empty() {
            failed.attributes.set("failure.step", Column::Constant(arena.text(step)));
        }
        failed
    }
}

fn with_reasons(arena: &mut Arena, input: &Messages, mut places: Vec<(usize, String)>) -> Messages {
    places.sort_by_key(|(index, _)| *index);
    places.dedup_by_key(|(index, _)| *index);
    let mut reasons = vec![Value::Null; input.attributes.rows()];
    let list = places.iter().map(|(index, reason)| {
        let message = input.list[*index];
        reasons[message.row as usize] = arena.text(reason);
        match message.original {
            Value::Null => message.with(Content::Tombstone),
            Value::Bytes(bytes) => message.with(Content::Bytes(bytes)),
            record => {
                let mut text = Vec::new();
                json::write(arena, record, &mut text);
                message.renewed(Content::Bytes(arena.store(&text)))
            }
        }
    });
    let mut failed = Messages::new(list.collect(), input.attributes.clone());
    failed.attributes.set("failure.reason", Column::PerRow(reasons.into()));
    failed
}
