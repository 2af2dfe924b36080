use bytes::Bytes;
use weirline_record::{Arena, Span, Value};

use super::{Column, Content, Messages};
use crate::{Ack, Failures};

/// A batch that its source is still filling.
#[derive(Default)]
pub struct Intake {
    pub arena: Arena,
    pub(crate) messages: Messages,
    pub(crate) failures: Failures,
    /// For each message, a number that it has again after a restart, such as its offset. They rise. Without them, a
    /// message that kills the process cannot be found.
    pub positions: Vec<u64>,
    /// The source has done its reader's work, as it had to in order to find where its messages end.
    pub is_read: bool,
    /// For a relay: they are done when this batch is acked.
    pub held: Vec<Ack>,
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
        let mut single = Intake { positions: vec![self.positions[index]], ..Intake::default() };
        self.failures.places.iter().filter(|(at, _)| *at == index).for_each(|(_, why)| single.failures.add(0, why));
        let message = self.messages.list[index];
        let bytes =
            message.original_bytes().map(|span| single.arena.adopt(Bytes::copy_from_slice(self.arena.bytes(span))));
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
