//! Messages of one partition that have been polled, but are not yet a batch.

use std::ops::Range;

use rdkafka::Message;
use rdkafka::message::BorrowedMessage;
use weirline_engine::{BATCH_BYTES, Column, Intake};
use weirline_record::Value;

/// They are copied out at once, as one message keeps its whole fetch response alive in librdkafka.
#[derive(Default)]
pub(super) struct Pending {
    bytes: Vec<u8>,
    messages: Vec<Polled>,
    /// The size of the previous batch, which the next most likely has too.
    expected: (usize, usize),
}

struct Polled {
    key: Option<Range<u32>>,
    value: Option<Range<u32>>,
    offset: i64,
    timestamp: Option<i64>,
}

impl Pending {
    /// Returns the memory that it adds.
    #[inline]
    pub fn push(&mut self, message: &BorrowedMessage) -> usize {
        if self.messages.is_empty() {
            self.bytes.reserve(self.expected.0 + self.expected.0 / 16);
            self.messages.reserve(self.expected.1 + self.expected.1 / 16);
        }
        let start = self.bytes.len();
        let (key, value) =
            (message.key().map(|key| self.append(key)), message.payload().map(|value| self.append(value)));
        self.messages.push(Polled { key, value, offset: message.offset(), timestamp: message.timestamp().to_millis() });
        self.bytes.len() - start + size_of::<Polled>()
    }

    #[inline]
    fn append(&mut self, bytes: &[u8]) -> Range<u32> {
        self.bytes.extend_from_slice(bytes);
        (self.bytes.len() - bytes.len()) as u32..self.bytes.len() as u32
    }

    pub fn is_full(&self, max_messages: usize) -> bool {
        self.bytes.len() >= BATCH_BYTES || self.messages.len() >= max_messages
    }

    /// The batch, and the offset to commit when it is acked.
    pub fn take(&mut self, topic: &str, partition: i32) -> Option<(Intake, i64)> {
        let next_offset = self.messages.last()?.offset + 1;
        let expected = (self.bytes.len().min(BATCH_BYTES), self.messages.len());
        let Pending { mut bytes, messages, .. } = std::mem::replace(self, Pending { expected, ..Pending::default() });
        bytes.shrink_to(2 * bytes.len());

        let mut intake = Intake::with_capacity(messages.len());
        let bytes = intake.arena.adopt(bytes.into());
        let span = |range: &Option<Range<u32>>| range.clone().map(|at| bytes.slice(at.start as usize..at.end as usize));
        messages.iter().for_each(|message| intake.push(span(&message.value)));
        intake.positions = messages.iter().map(|message| message.offset as u64).collect();
        let topic = intake.arena.text(topic);
        intake.set("kafka.topic", Column::Constant(topic));
        intake.set("kafka.partition", Column::Constant(Value::Int(partition)));
        intake.set("kafka.offset", column(&messages, |message| Some(Value::Long(message.offset))));
        intake.set("kafka.timestamp", column(&messages, |message| message.timestamp.map(Value::Long)));
        intake.set("kafka.key", column(&messages, |message| span(&message.key).map(Value::Text)));
        intake
            .set("kafka.tombstone", column(&messages, |message| message.value.is_none().then_some(Value::Bool(true))));
        Some((intake, next_offset))
    }
}

fn column(messages: &[Polled], value: impl Fn(&Polled) -> Option<Value>) -> Column {
    match messages.iter().any(|message| value(message).is_some()) {
        true => messages.iter().map(|message| value(message).unwrap_or_default()).collect(),
        false => Column::Constant(Value::Null),
    }
}
