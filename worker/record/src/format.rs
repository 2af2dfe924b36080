//! The choice of format, as sources and sinks see it.

use std::sync::Arc;

use crate::arena::Shared;
use crate::{Arena, Span, Value, avro, json, syslog};

/// Turns the bytes of a message into records.
#[derive(Clone, Debug)]
pub enum Reader {
    Json,
    Avro(Arc<avro::Schema>),
    Syslog(syslog::Zone),
}

/// How a message arrived, which fills in what a syslog line leaves out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Receipt {
    pub millis: i64,
    pub sender: Value,
}

/// A [`Reader`] at work on one arena.
pub struct Reading<'a> {
    format: Format<'a>,
    input: Shared,
}

enum Format<'a> {
    Json(json::Parser),
    Avro(avro::Decoder<'a>),
    Syslog(Box<syslog::Parser<'a>>),
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Json(#[from] json::Error),
    #[error(transparent)]
    Avro(#[from] avro::DatumError),
    #[error(transparent)]
    Syslog(#[from] syslog::Error),
}

impl Reader {
    pub fn start(&self, arena: &mut Arena) -> Reading<'_> {
        let format = match self {
            Reader::Json => Format::Json(json::Parser::default()),
            Reader::Avro(schema) => Format::Avro(avro::Decoder::new(schema, arena)),
            Reader::Syslog(zone) => Format::Syslog(Box::new(syslog::Parser::new(zone, arena))),
        };
        Reading { format, input: Shared::default() }
    }
}

impl Reading<'_> {
    /// Replaces `records` with those of `message`, each with the bytes that it was read from.
    #[inline]
    pub fn read(
        &mut self,
        arena: &mut Arena,
        message: Span,
        receipt: impl FnOnce() -> Receipt,
        records: &mut Vec<(Value, Span)>,
    ) -> Result<(), ReadError> {
        records.clear();
        let bytes = self.input.bytes(arena, message);
        match &mut self.format {
            Format::Json(parser) => parser.parse_records(arena, message, bytes, records)?,
            Format::Avro(decoder) => records.push((decoder.decode(arena, message, bytes)?, message)),
            Format::Syslog(parser) => records.push((parser.parse(arena, message, bytes, receipt)?, message)),
        }
        Ok(())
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

/// Turns a record into the bytes of a message.
#[derive(Clone, Debug)]
pub enum Writer {
    Json,
    Avro(Arc<avro::Schema>, avro::UnknownFields),
}

/// A [`Writer`] at work on one arena.
pub enum Writing<'a> {
    Json(Box<json::Printer>),
    Avro(avro::Encoder<'a>),
}

impl Writer {
    pub fn start(&self) -> Writing<'_> {
        match self {
            Writer::Json => Writing::Json(Box::default()),
            Writer::Avro(schema, unknown_fields) => Writing::Avro(avro::Encoder::new(schema, *unknown_fields)),
        }
    }
}

impl Writing<'_> {
    /// Appends `record` to `out`, or leaves `out` as it was.
    #[inline]
    pub fn write(&mut self, arena: &Arena, record: Value, out: &mut Vec<u8>) -> Result<(), avro::DatumError> {
        match self {
            Writing::Json(printer) => printer.print(arena, record, out),
            Writing::Avro(encoder) => encoder.encode(arena, record, out)?,
        }
        Ok(())
    }
}
