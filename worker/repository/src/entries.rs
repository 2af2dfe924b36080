//! What the frames hold, as protobuf. A field's number is part of the format, and is never reused.

use bytes::Bytes;

/// The content of a frame.
pub trait Entry: prost::Message + Default {
    fn message_count(&self) -> u32;
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Attribute {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(bytes = "bytes", tag = "2")]
    pub value: Bytes,
}

/// Messages that a listener received together, unparsed.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Chunk {
    #[prost(int64, tag = "1")]
    pub received_millis: i64,
    /// Shared by all the messages.
    #[prost(message, repeated, tag = "2")]
    pub attributes: Vec<Attribute>,
    /// For each message, the bytes of framing before it and then its own length.
    #[prost(fixed32, repeated, tag = "3")]
    pub layout: Vec<u32>,
    #[prost(bytes = "bytes", tag = "4")]
    pub data: Bytes,
    /// The first message's number on its connection, counted from 1. Zero if there is no connection.
    #[prost(uint64, tag = "5")]
    pub first_line: u64,
    /// Why the listener refuses these messages, such as for their size.
    #[prost(string, optional, tag = "6")]
    pub fault: Option<String>,
    #[prost(message, optional, tag = "7")]
    pub varying: Option<Varying>,
    /// The messages have no content at all. Only a replayed dead letter can be such a one.
    #[prost(bool, tag = "8")]
    pub is_tombstone: bool,
}

/// An attribute that differs among a chunk's messages, as the sender of datagrams does.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Varying {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(bytes = "bytes", repeated, tag = "2")]
    pub values: Vec<Bytes>,
    /// For each message, the place of its value.
    #[prost(uint32, repeated, tag = "3")]
    pub codes: Vec<u32>,
}

impl Chunk {
    pub fn of_one(data: Bytes) -> Chunk {
        Chunk { layout: vec![0, data.len() as u32], data, ..Chunk::default() }
    }

    /// Cuts the chunk into some of at most `max_messages`.
    pub fn into_parts(mut self, max_messages: usize) -> Vec<Chunk> {
        if self.message_count() as usize <= max_messages {
            return vec![self];
        }
        let (layout, mut data) = (std::mem::take(&mut self.layout), std::mem::take(&mut self.data));
        let codes = self.varying.as_mut().map(|varying| std::mem::take(&mut varying.codes)).unwrap_or_default();
        let parts = layout.chunks(2 * max_messages).zip((0..).step_by(max_messages)).map(|(layout, first)| {
            let data = data.split_to(layout.iter().sum::<u32>() as usize);
            let mut part = Chunk { layout: layout.to_vec(), data, ..self.clone() };
            part.first_line += if part.first_line > 0 { first as u64 } else { 0 };
            if let Some(varying) = &mut part.varying {
                varying.codes = codes[first..][..layout.len() / 2].to_vec();
            }
            part
        });
        parts.collect()
    }

    /// Where each message lies in `data`.
    #[inline]
    pub fn ranges(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let mut end = 0;
        self.layout.as_chunks().0.iter().map(move |&[framing, length]| {
            end += framing as usize + length as usize;
            end - length as usize..end
        })
    }
}

impl Entry for Chunk {
    fn message_count(&self) -> u32 {
        (self.layout.len() / 2) as u32
    }
}

/// A message that can never succeed, as its source received it.
#[derive(Clone, PartialEq, prost::Message)]
pub struct DeadLetter {
    #[prost(int64, tag = "1")]
    pub failed_millis: i64,
    /// The step that received it.
    #[prost(string, tag = "2")]
    pub source: String,
    /// The step at which it failed.
    #[prost(string, tag = "3")]
    pub step: String,
    #[prost(string, tag = "4")]
    pub reason: String,
    #[prost(message, repeated, tag = "5")]
    pub attributes: Vec<Attribute>,
    /// `None` for a tombstone.
    #[prost(bytes = "bytes", optional, tag = "6")]
    pub content: Option<Bytes>,
    /// Those that it had where a replay enters, if the flow has changed them since.
    #[prost(message, repeated, tag = "7")]
    pub replay_attributes: Vec<Attribute>,
}

impl Entry for DeadLetter {
    fn message_count(&self) -> u32 {
        1
    }
}

impl From<DeadLetter> for Chunk {
    fn from(DeadLetter { failed_millis, attributes, content, replay_attributes, .. }: DeadLetter) -> Chunk {
        let attributes = if replay_attributes.is_empty() { attributes } else { replay_attributes };
        let is_tombstone = content.is_none();
        Chunk { received_millis: failed_millis, attributes, is_tombstone, ..Chunk::of_one(content.unwrap_or_default()) }
    }
}

/// A run of dead letters that have been replayed or discarded, from one position in their log to another.
#[derive(Clone, Copy, PartialEq, prost::Message)]
pub(crate) struct Removal {
    #[prost(uint64, tag = "1")]
    pub start_bytes: u64,
    #[prost(uint64, tag = "2")]
    pub start_messages: u64,
    #[prost(uint64, tag = "3")]
    pub end_bytes: u64,
    #[prost(uint64, tag = "4")]
    pub end_messages: u64,
}

impl Entry for Removal {
    fn message_count(&self) -> u32 {
        1
    }
}
