use bytes::Bytes;
use weirline_record::{Arena, Span, Value};

use super::{Column, Content, Messages};
use crate::Failures;

/// What all the messages of a batch share.
pub struct Batch {
    pub arena: Arena,
    /// When it was submitted, in milliseconds since 1970, but always later than the lane's previous batch.
    pub time_millis: i64,
}

/// A batch that its source is still filling.
#[derive(Default)]
pub struct Intake {
    pub arena: Arena,
    pub(crate) messages: Messages,
    pub(crate) failures: Failures,
    /// For each message, a number that it has again after a restart, such as its offset. They rise. Without them, a
    /// message that kills the process cannot be found.
    pub positions: Vec<u64>,
}

impl Intake {
    pub fn with_capacity(messages: usize) -> Intake {
        let mut intake = Intake::default();
        intake.messages.list.reserve_exact(messages);
        intake
    }

    pub fn len(&self) -> usize {
        self.messages.len()
    }

    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    /// `None` is a tombstone.
    #[inline]
    pub fn push(&mut self, bytes: Option<Span>) {
        self.messages.push(bytes.map_or(Content::Tombstone, Content::Bytes), bytes);
    }

    /// [`Intake::push`] for many.
    pub(crate) fn extend(&mut self, messages: impl Iterator<Item = Span>) {
        self.messages.extend(messages.map(|bytes| (Content::Bytes(bytes), Some(bytes))));
    }

    /// For a source that has to parse in order to find where its messages end.
    pub fn push_record(&mut self, record: Value, bytes: Span) {
        self.messages.push(Content::Record(record), Some(bytes));
    }

    pub fn push_failure(&mut self, bytes: Span, reason: impl ToString) {
        self.failures.add(self.len(), reason);
        self.push(Some(bytes));
    }

    /// The column has a row for each message, in the order in which they are pushed.
    pub fn set(&mut self, name: &str, column: Column) {
        self.messages.attributes.set(name, column);
    }

    /// One of the messages as a batch of its own, which holds nothing of the others.
    pub(crate) fn single(&self, index: usize) -> Intake {
        let failures =
            Failures(self.failures.0.iter().filter(|(at, _)| *at == index).map(|(_, why)| (0, why.clone())).collect());
        let mut single = Intake { failures, positions: vec![self.positions[index]], ..Intake::default() };
        let message = self.messages.list[index];
        let bytes = message.original.map(|bytes| single.arena.adopt(Bytes::copy_from_slice(self.arena.bytes(bytes))));
        single.push(bytes);
        for (name, value) in self.messages.attributes.of_row(message.row) {
            let value = match value {
                Value::Text(text) => single.arena.text(self.arena.bytes(text)),
                Value::Bytes(bytes) => Value::Bytes(single.arena.store(self.arena.bytes(bytes))),
                // Sources set no other kind of attribute that lies in the arena.
                plain => plain,
            };
            single.set(name, Column::Constant(value));
        }
        single
    }

    pub(crate) fn footprint(&self) -> usize {
        self.arena.footprint() + self.messages.footprint()
    }
}
