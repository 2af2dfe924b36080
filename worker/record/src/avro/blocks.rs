//! Reads the blocks of a container.

use std::sync::Arc;

use super::container::{Container, MAGIC, MAX_BLOCK_BYTES};
use super::{DatumError, Datums, Decoder};
use crate::reader::MAX_RECORDS;
use crate::stream::{Item, Outcome};
use crate::{Arena, DecompressError, ReadError};

pub(super) struct Blocks {
    pub container: Container,
    head: Vec<u8>,
    next_number: u64,
    /// The memory that what is read may still take.
    pub room: usize,
}

impl Blocks {
    pub const ROOM: usize = 3 * MAX_BLOCK_BYTES;

    pub fn new(container: Container, head: &[u8]) -> Blocks {
        Blocks { container, head: head.into(), next_number: 1, room: Blocks::ROOM }
    }

    /// Files that are joined repeat their header. Returns its length, if one with the same schema is here.
    pub fn skip_head(&mut self, bytes: &[u8]) -> Option<usize> {
        let (container, length) =
            Container::read_head(bytes.starts_with(MAGIC).then_some(bytes)?, Some(&self.container.schema)).ok()?;
        Arc::ptr_eq(&container.schema, &self.container.schema).then(|| {
            (self.container, self.head) = (container, bytes[..length].into());
            length
        })
    }

    /// Reads one block and returns its length, or 0 if it is incomplete. What is damaged fails as far as the next
    /// marker, with the header before it, so that it is a file of its own.
    pub fn read(
        &mut self,
        datums: &mut Datums,
        arena: &mut Arena,
        bytes: &[u8],
        is_last: bool,
        items: &mut Vec<Item>,
    ) -> usize {
        let (count_before, number, made_before) = (items.len(), self.next_number, arena.made_bytes());
        let (error, length) = match self.container.find_block(bytes) {
            Err(error) if error.is_truncation() && !is_last => return 0,
            Err(error) => match memchr::memmem::find(bytes, &self.container.sync) {
                Some(marker) => (error.into(), marker + self.container.sync.len()),
                None if is_last || bytes.len() > MAX_BLOCK_BYTES => (error.into(), bytes.len()),
                None => return 0,
            },
            Ok(block) => {
                let data = self.container.datums(&block, self.room.min(MAX_BLOCK_BYTES));
                let outcome = data.and_then(|data| Ok(self.decode(datums, arena, data.into(), block.count, items)?));
                let is_bomb = matches!(outcome, Err(ReadError::Compression(DecompressError::TooLarge(_))));
                let wasted = if is_bomb { MAX_BLOCK_BYTES } else { 0 };
                self.room = self.room.saturating_sub(arena.made_bytes() - made_before + wasted);
                match outcome {
                    Ok(()) => return block.length,
                    // No more is tried of a message that has been too large.
                    Err(ReadError::Compression(DecompressError::TooLarge(most)))
                        if is_last && most < MAX_BLOCK_BYTES =>
                    {
                        (DatumError::too_large().into(), bytes.len())
                    }
                    Err(error) => (error, block.length),
                }
            }
        };
        items.truncate(count_before);
        let length = if is_last && self.room < self.head.len() { bytes.len() } else { length };
        self.room = self.room.saturating_sub(self.head.len());
        let file = arena.adopt([&self.head, &bytes[..length]].concat().into());
        items.push(Item { outcome: Outcome::Failed(Box::new(error)), bytes: file, line: number });
        length
    }

    fn decode(
        &mut self,
        datums: &mut Datums,
        arena: &mut Arena,
        data: bytes::Bytes,
        count: usize,
        items: &mut Vec<Item>,
    ) -> Result<(), DatumError> {
        if count > MAX_RECORDS {
            return Err(DatumError::new(format!("a block claims {count} records, and the limit is {MAX_RECORDS}")));
        }
        self.room = self.room.saturating_sub(data.len());
        let (schema, span, most) = (&self.container.schema, arena.adopt(data.clone()), arena.made_bytes() + self.room);
        let (mut decoder, differs, mut at) = (Decoder::new(schema, arena), datums.differs(schema), 0);
        for _ in 0..count {
            if arena.made_bytes() > most {
                return Err(DatumError::too_large());
            }
            let (record, length) =
                decoder.decode_start(&schema.root, arena, span.slice(at..data.len()), &data[at..])?;
            let outcome = datums.evolve(arena, record, differs).map_or_else(Outcome::failed, Outcome::Record);
            items.push(Item { outcome, bytes: span.slice(at..at + length), line: self.next_number });
            (at, self.next_number) = (at + length, self.next_number + 1);
        }
        if at < data.len() { Err(DatumError::bytes_follow(data.len() - at)) } else { Ok(()) }
    }
}
