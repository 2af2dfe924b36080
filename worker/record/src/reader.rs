//! Turns the bytes of a message into records.

use std::io::Read;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use crate::arena::Shared;
use crate::stream::{Item, Limits, Outcome, Sequel, Stream};
use crate::{Arena, DecompressError, Lines, Span, Value, avro, csv, json, syslog};

/// For one message. Tiny records take many times their text in memory.
pub(crate) const MAX_RECORDS: usize = 500_000;
const WHOLE_MESSAGE: Limits = Limits { record_bytes: u32::MAX as usize, items: MAX_RECORDS + 1 };

#[derive(Clone, Debug)]
pub enum Reader {
    Json,
    Avro(Arc<avro::Input>),
    Csv(Arc<csv::Dialect>),
    Lines(Lines),
    Syslog(syslog::Zone),
}

/// How a message arrived, which fills in what its bytes leave out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Receipt {
    pub millis: i64,
    pub sender: Value,
    /// For a record that is read again by itself: the [`Reading::header`] that it had.
    pub header: Option<Span>,
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Json(#[from] json::Error),
    #[error(transparent)]
    Avro(#[from] avro::DatumError),
    #[error(transparent)]
    Csv(#[from] csv::Error),
    #[error(transparent)]
    Syslog(#[from] syslog::Error),
    #[error(transparent)]
    Compression(#[from] DecompressError),
    #[error("the line is longer than {0} bytes")]
    LongLine(usize),
    #[error("reading stopped in the middle of this line")]
    CutLine,
    #[error("the message holds more than {MAX_RECORDS} records")]
    TooManyRecords,
}

/// A [`Reader`] at work on one arena.
pub struct Reading<'a> {
    reader: &'a Reader,
    format: Format<'a>,
    input: Shared,
    /// Of the latest message, if it was not simply one record.
    pub items: Vec<Item>,
    /// What it takes to read the bytes of one of those items again.
    pub header: Option<Span>,
}

enum Format<'a> {
    Json(json::Parser),
    Avro(Box<avro::Datums<'a>>),
    Syslog(Box<syslog::Parser<'a>>),
    Streamed,
}

impl Reader {
    pub const CSV_HEADER: &str = "csv.header";
    pub const AVRO_SCHEMA: &str = "avro.schema";

    /// The attribute that holds a [`Reading::header`].
    pub fn header_attribute(&self) -> Option<&'static str> {
        match self {
            Reader::Csv(_) => Some(Reader::CSV_HEADER),
            Reader::Avro(_) => Some(Reader::AVRO_SCHEMA),
            _ => None,
        }
    }

    pub fn start(&self, arena: &mut Arena) -> Reading<'_> {
        let format = match self {
            Reader::Json => Format::Json(json::Parser::default()),
            Reader::Avro(input) => Format::Avro(Box::new(avro::Datums::new(input, arena))),
            Reader::Syslog(zone) => Format::Syslog(Box::new(syslog::Parser::new(zone, arena))),
            Reader::Csv(_) | Reader::Lines(_) => Format::Streamed,
        };
        Reading { reader: self, format, input: Shared::default(), items: Vec::new(), header: None }
    }

    /// Whether its records can be far larger than their bytes.
    pub fn expands(&self) -> bool {
        matches!(self, Reader::Avro(input) if input.takes_containers())
    }

    /// Makes UTF-8 of text that has a `charset` or a byte order mark, for a [`Stream`]. Other bytes stay as they are.
    pub fn decode(&self, input: impl Read + Send + 'static) -> Box<dyn Read + Send> {
        let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        match self {
            Reader::Avro(_) | Reader::Syslog(_) => Box::new(input),
            _ => Box::new(
                builder
                    .encoding(self.charset())
                    .utf8_passthru(self.charset().is_none())
                    .bom_override(true)
                    .build(input),
            ),
        }
    }

    fn charset(&self) -> Option<&'static Encoding> {
        if let Reader::Csv(dialect) = self { dialect.charset } else { None }
    }
}

impl Reading<'_> {
    /// The message's one record. With `None`, there are none or several, or some have failed: see [`Reading::items`].
    #[inline]
    pub fn read(
        &mut self,
        arena: &mut Arena,
        message: Span,
        receipt: impl FnOnce() -> Receipt,
    ) -> Result<Option<Value>, ReadError> {
        self.items.clear();
        self.header = None;
        let bytes = self.input.bytes(arena, message);
        match &mut self.format {
            Format::Syslog(parser) => return Ok(Some(parser.parse(arena, message, bytes, receipt)?)),
            Format::Avro(datums) => match datums.read(arena, message, bytes, receipt().header, &mut self.items)? {
                avro::Found::Datum(record) => return Ok(Some(record)),
                avro::Found::Container { schema } => self.header = Some(schema),
            },
            Format::Json(parser) => match parser.parse_records(arena, message, bytes, &mut self.items) {
                Ok(()) => {}
                Err(error) => self.salvage_json(arena, message, error)?,
            },
            Format::Streamed => self.read_as_stream(arena, message, receipt().header)?,
        }
        match self.items[..] {
            [Item { outcome: Outcome::Record(record), .. }] => Ok(Some(record)),
            _ if self.items.len() > MAX_RECORDS => Err(ReadError::TooManyRecords),
            _ => Ok(None),
        }
    }

    /// Finds the records around what is broken. If there are none, the message fails whole.
    #[cold]
    fn salvage_json(&mut self, arena: &mut Arena, message: Span, error: json::Error) -> Result<(), ReadError> {
        self.items.clear();
        if !matches!(error, json::Error::TooMany(..)) {
            let text = self.to_utf8(arena, message);
            json::Stream::new(WHOLE_MESSAGE, json::Recovery::NextSibling).read(arena, text, true, &mut self.items);
        }
        if self.items.iter().any(|item| matches!(item.outcome, Outcome::Record(_))) { Ok(()) } else { Err(error)? }
    }

    fn read_as_stream(&mut self, arena: &mut Arena, message: Span, header: Option<Span>) -> Result<(), ReadError> {
        let text = match header.filter(|_| matches!(self.reader, Reader::Csv(_))) {
            Some(header) => arena.adopt([arena.bytes(header), b"\n", arena.bytes(message)].concat().into()),
            None => self.to_utf8(arena, message),
        };
        let mut stream = Stream::new(Some(self.reader), WHOLE_MESSAGE);
        stream.read(arena, text, Sequel::End, &mut self.items);
        self.header = stream.header().map(|header| arena.store(header));
        // A row that was taken for a header must not vanish.
        let is_only_header = matches!(self.reader, Reader::Csv(_)) && !arena.bytes(message).trim_ascii().is_empty();
        if self.items.is_empty() && is_only_header { Err(csv::Error::OnlyHeader)? } else { Ok(()) }
    }

    fn to_utf8(&self, arena: &mut Arena, message: Span) -> Span {
        let marked = Encoding::for_bom(arena.bytes(message)).map(|(charset, _)| charset);
        match marked.or(self.reader.charset()).filter(|charset| *charset != UTF_8) {
            Some(charset) => arena.adopt(charset.decode(arena.bytes(message)).0.into_owned().into()),
            None => message,
        }
    }

    /// The attributes that the reader sets.
    pub fn attribute_names(&self) -> &'static [&'static str] {
        if let Format::Syslog(_) = self.format { &syslog::ATTRIBUTES } else { &[] }
    }

    /// Their values for the message that was read last.
    #[inline]
    pub fn attributes(&self) -> &[Value] {
        if let Format::Syslog(parser) = &self.format { &parser.attributes } else { &[] }
    }
}
