//! A frame is a header and then an entry. The header's numbers are little-endian:
//!
//! | Bytes | Holds |
//! |---|---|
//! | 4 | `MAGIC` |
//! | 4 | CRC-32 of all that follows, the entry included |
//! | 16 | the frame's own [`Position`] |
//! | 4 | how many messages the entry holds |
//! | 4 | the entry's length |

use bytes::{Buf, BufMut};

use crate::Entry;

pub(super) const MAGIC: [u8; 4] = *b"\xf7WLF";
pub(super) const HEADER_BYTES: usize = 32;

/// A place between two frames: how many bytes and messages have ever been appended before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub bytes: u64,
    pub messages: u64,
}

impl Position {
    pub(super) fn put(self, out: &mut Vec<u8>) {
        out.put_u64_le(self.bytes);
        out.put_u64_le(self.messages);
    }

    pub(super) fn get(bytes: &mut &[u8]) -> Position {
        Position { bytes: bytes.get_u64_le(), messages: bytes.get_u64_le() }
    }

    /// The distance from `earlier`.
    pub fn since(self, earlier: Position) -> Position {
        Position {
            bytes: self.bytes.saturating_sub(earlier.bytes),
            messages: self.messages.saturating_sub(earlier.messages),
        }
    }
}

#[derive(Debug)]
pub struct Frame<E> {
    pub start: Position,
    pub end: Position,
    pub entry: E,
}

pub(super) struct Header {
    checksum: u32,
    pub start: Position,
    message_count: u32,
    pub entry_bytes: usize,
}

impl Header {
    /// `None` unless this looks like the header of a frame that was written at `offset`.
    pub fn parse(bytes: &[u8], offset: u64) -> Option<Header> {
        let mut rest = bytes.get(..HEADER_BYTES)?.strip_prefix(&MAGIC)?;
        let (checksum, start) = (rest.get_u32_le(), Position::get(&mut rest));
        let header =
            Header { checksum, start, message_count: rest.get_u32_le(), entry_bytes: rest.get_u32_le() as usize };
        (start.bytes == offset).then_some(header)
    }

    pub fn end(&self) -> Position {
        Position {
            bytes: self.start.bytes + (HEADER_BYTES + self.entry_bytes) as u64,
            messages: self.start.messages.saturating_add(self.message_count.into()),
        }
    }

    pub fn vouches_for(&self, frame: &[u8]) -> bool {
        crc32fast::hash(&frame[8..]) == self.checksum
    }
}

/// Appends the frame that holds `entry` at `start`, and returns its end.
pub(super) fn encode(entry: &impl Entry, start: Position, out: &mut Vec<u8>) -> Position {
    let (at, entry_bytes) = (out.len(), entry.encoded_len());
    out.put_slice(&MAGIC);
    out.put_u32_le(0);
    start.put(out);
    out.put_u32_le(entry.message_count());
    out.put_u32_le(entry_bytes.try_into().expect("an entry is smaller than 4 GiB"));
    entry.encode(out).expect("a vector takes every write");
    let checksum = crc32fast::hash(&out[at + 8..]);
    out[at + 4..at + 8].copy_from_slice(&checksum.to_le_bytes());
    Header { checksum, start, message_count: entry.message_count(), entry_bytes }.end()
}
