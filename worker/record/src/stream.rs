//! Records from input that arrives in pieces. Where the pieces end makes no difference to the items.

use crate::{Arena, ReadError, Reader, Span, Value, avro, csv, json, lines};

/// A record, or the bytes that failed to be one.
#[derive(Debug)]
pub struct Item {
    pub outcome: Outcome,
    pub bytes: Span,
    /// Where it began, counted from 1. Avro has no lines, and counts its records.
    pub line: u64,
}

#[derive(Debug)]
pub enum Outcome {
    Record(Value),
    /// The bytes are a message as they stand.
    Bytes,
    Failed(Box<ReadError>),
}

impl Outcome {
    #[cold]
    pub(crate) fn failed(error: impl Into<ReadError>) -> Outcome {
        Outcome::Failed(Box::new(error.into()))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub record_bytes: usize,
    /// One read stops at this many, or with Avro at the end of that block.
    pub items: usize,
}

/// What follows a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequel {
    More,
    End,
    /// Nothing, although the input goes on. A last line without its end may be incomplete.
    Cut,
}

pub struct Stream(Format);

enum Format {
    Json(json::Stream),
    Csv(Box<csv::Stream>),
    Avro(Box<avro::Stream>),
    Lines(lines::Stream),
}

impl Stream {
    /// Without a reader, and with one that parses single lines, each line is an item that is still bytes.
    pub fn new(reader: Option<&Reader>, limits: Limits) -> Stream {
        Stream(match reader {
            Some(Reader::Json) => Format::Json(json::Stream::new(limits, json::Recovery::NextLine)),
            Some(Reader::Csv(dialect)) => Format::Csv(Box::new(csv::Stream::new(dialect.clone(), limits))),
            Some(Reader::Avro(input)) => Format::Avro(Box::new(avro::Stream::new(input.clone(), limits))),
            Some(Reader::Lines(lines)) => Format::Lines(lines::Stream::new(Some(lines.clone()), limits)),
            Some(Reader::Syslog(_)) | None => Format::Lines(lines::Stream::new(None, limits)),
        })
    }

    /// Reads what it can of `piece`, and returns how many bytes that took. The next piece must begin with the rest.
    /// Only a read that takes nothing needs more input.
    pub fn read(&mut self, arena: &mut Arena, piece: Span, sequel: Sequel, items: &mut Vec<Item>) -> usize {
        match &mut self.0 {
            Format::Json(stream) => stream.read(arena, piece, sequel != Sequel::More, items),
            Format::Csv(stream) => stream.read(arena, piece, sequel, items),
            Format::Avro(stream) => stream.read(arena, piece, sequel != Sequel::More, items),
            Format::Lines(stream) => stream.read(arena, piece, sequel, items),
        }
    }

    /// What it takes to read the bytes of the latest items again by themselves: CSV's header, or Avro's schema.
    pub fn header(&self) -> Option<&[u8]> {
        match &self.0 {
            Format::Csv(stream) => stream.header(),
            Format::Avro(stream) => stream.header(),
            Format::Json(_) | Format::Lines(_) => None,
        }
    }
}
