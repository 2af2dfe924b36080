//! Container files, or datums one after another, that arrive in pieces.

use std::sync::Arc;

use super::blocks::Blocks;
use super::container::{Container, MAGIC};
use super::output::SINGLE_OBJECT_MAGIC;
use super::{DatumError, Datums, Input};
use crate::stream::{Item, Limits, Outcome};
use crate::{Arena, Span};

/// One read stops when its blocks have taken this much memory.
const READ_BYTES: usize = 512 << 10;

pub(crate) struct Stream {
    input: Arc<Input>,
    limits: Limits,
    state: State,
    /// Of the next datum that is in no container.
    number: u64,
}

enum State {
    Start,
    Container(Blocks),
    Datums {
        are_single_objects: bool,
    },
    /// Nothing marks where a datum starts, so after one that breaks, all the rest fails.
    Lost(String),
}

impl Stream {
    pub fn new(input: Arc<Input>, limits: Limits) -> Stream {
        Stream { input, limits, state: State::Start, number: 1 }
    }

    pub fn header(&self) -> Option<&[u8]> {
        if let State::Container(blocks) = &self.state { Some(blocks.container.schema.text().as_bytes()) } else { None }
    }

    pub fn read(&mut self, arena: &mut Arena, piece: Span, is_last: bool, items: &mut Vec<Item>) -> usize {
        let (bytes, mut datums, mut at) = (arena.share(piece), Datums::new(&self.input, arena), 0);
        if let State::Container(blocks) = &mut self.state {
            blocks.room = Blocks::ROOM;
        }
        while at < bytes.len() && items.len() < self.limits.items {
            let (rest, span) = (&bytes[at..], piece.slice(at..bytes.len()));
            let may_grow = !is_last && rest.len() < self.limits.record_bytes;
            if may_grow && rest.len() < 10 && !matches!(self.state, State::Datums { .. }) {
                break;
            }
            let outcome = match &mut self.state {
                // The items of one read share their header.
                State::Container(_) if rest.starts_with(MAGIC) && !items.is_empty() => break,
                State::Start | State::Container(_) if rest.starts_with(MAGIC) => {
                    Container::read_head(rest, None).map(|(container, length)| {
                        self.state = State::Container(Blocks::new(container, &rest[..length]));
                        length
                    })
                }
                State::Container(blocks) if blocks.room < Blocks::ROOM - READ_BYTES => break,
                State::Container(blocks) => match blocks.read(&mut datums, arena, rest, is_last, items) {
                    0 => break,
                    length => Ok(length),
                },
                State::Start | State::Datums { are_single_objects: true }
                    if let Err(error) = datums.check_fingerprint(rest) =>
                {
                    if may_grow && rest.len() < 10 {
                        break;
                    }
                    Err(error)
                }
                State::Start | State::Datums { .. } => datums.datum(arena, span, rest).and_then(|(record, length)| {
                    if length == 0 {
                        return Err(DatumError::bytes_follow(rest.len()));
                    }
                    let outcome = record.map_or_else(Outcome::failed, Outcome::Record);
                    items.push(Item { outcome, bytes: span.slice(0..length), line: self.number });
                    if let State::Start = self.state {
                        self.state = State::Datums { are_single_objects: rest.starts_with(SINGLE_OBJECT_MAGIC) };
                    }
                    self.number += 1;
                    Ok(length)
                }),
                State::Lost(_) if may_grow => break,
                State::Lost(cause) => {
                    let bytes = span.slice(0..rest.len().min(self.limits.record_bytes));
                    items.push(Item { outcome: Outcome::failed(DatumError::new(&*cause)), bytes, line: self.number });
                    Ok(bytes.len())
                }
            };
            match outcome {
                Ok(length) => at += length,
                Err(error) if error.is_truncation() && may_grow => break,
                Err(_) if !items.is_empty() => break,
                Err(error) => self.state = State::Lost(error.cause().into()),
            }
        }
        at
    }
}
