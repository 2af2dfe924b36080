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
    #[prost(uint32, repeated, tag = "3")]
    pub layout: Vec<u32>,
    #[prost(bytes = "bytes", tag = "4")]
    pub data: Bytes,
    /// The first message's number on its connection, counted from 1. Zero if there is no connection.
    #[prost(uint64, tag = "5")]
    pub first_line: u64,
    /// Why the listener refuses these messages, such as for their size.
    #[prost(string, optional, tag = "6")]
    pub fault: Option<String>,
}

impl Chunk {
    /// Where each message lies in `data`.
    pub fn ranges(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.layout.chunks_exact(2).scan(0, |end, pair| {
            let start = *end + pair[0] as usize;
            *end = start + pair[1] as usize;
            Some(start..*end)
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
}

impl Entry for DeadLetter {
    fn message_count(&self) -> u32 {
        1
    }
}
