//! Turns records into bytes.
//!
//! A document, such as a file, is a head, then bodies of items, and then a tail. Items are written apart from the rest,
//! so that many threads can work on one document.

use std::borrow::Cow;
use std::sync::Arc;

use crate::{Arena, Lines, Value, avro, csv, json};

#[derive(Clone, Debug)]
pub enum Writer {
    Json { is_array: bool, is_pretty: bool },
    Avro(Arc<avro::Output>),
    Csv(Arc<csv::Output>),
    Lines(Lines),
}

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error(transparent)]
    Avro(#[from] avro::DatumError),
    #[error(transparent)]
    Csv(#[from] csv::Error),
    #[error("the record has no field `{0}` to write as its line")]
    NoLine(String),
    #[error("the message is a tombstone, which has no record to write")]
    NoRecord,
}

impl Writer {
    pub const JSON: Writer = Writer::Json { is_array: false, is_pretty: false };

    pub fn start(&self) -> Writing<'_> {
        let format = match self {
            Writer::Json { is_pretty: true, .. } => Format::PrettyJson,
            Writer::Json { .. } | Writer::Lines(Lines { field: None }) => Format::Json(Box::default()),
            Writer::Lines(Lines { field: Some(field) }) => Format::Field(field),
            Writer::Avro(output) => Format::Avro(output.start()),
            Writer::Csv(output) => Format::Csv(csv::Printer::new(output)),
        };
        Writing { writer: self, format }
    }

    /// If not, it takes bytes as they are.
    pub fn needs_records(&self) -> bool {
        !matches!(self, Writer::Lines(Lines { field: None }))
    }

    /// Whether nothing tells its records apart, so that a message can hold only one.
    pub fn is_bare(&self) -> bool {
        matches!(self, Writer::Avro(output) if output.container().is_none())
    }

    /// Whether the next item decides the columns of all, so that it must be the first in order.
    pub fn awaits_first_item(&self) -> bool {
        matches!(self, Writer::Csv(output) if output.columns().is_none())
    }

    pub fn media_type(&self) -> &'static str {
        match self {
            Writer::Json { .. } => "application/json",
            Writer::Avro(_) => "application/avro-binary",
            Writer::Csv(_) => "text/csv",
            Writer::Lines(_) => "text/plain",
        }
    }

    pub fn head(&self) -> Vec<u8> {
        match self {
            Writer::Json { is_array: true, .. } => b"[".into(),
            Writer::Csv(output) => output.columns().map(|columns| output.header(columns)).unwrap_or_default(),
            Writer::Avro(output) => output.container().map(avro::Container::head).unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    /// `items` holds `count` of them, which is at least one.
    pub fn body<'b>(&self, items: &'b [u8], count: usize, is_first: bool) -> Cow<'b, [u8]> {
        match self {
            Writer::Json { is_array: true, .. } if is_first => items.strip_prefix(b",").unwrap_or(items).into(),
            Writer::Avro(output) if let Some(container) = output.container() => container.block(items, count).into(),
            _ => items.into(),
        }
    }

    pub fn tail(&self) -> &'static [u8] {
        if let Writer::Json { is_array: true, .. } = self { b"\n]\n" } else { b"" }
    }

    /// Whether an item is simply a message and a newline.
    pub fn is_line_by_line(&self) -> bool {
        matches!(self, Writer::Json { is_array: false, .. } | Writer::Lines(_))
    }
}

/// A [`Writer`] at work on one arena. A write that fails leaves `out` as it was.
pub struct Writing<'a> {
    writer: &'a Writer,
    format: Format<'a>,
}

enum Format<'a> {
    Json(Box<json::Printer>),
    PrettyJson,
    Field(&'a str),
    Avro(avro::Framed<'a>),
    Csv(csv::Printer<'a>),
}

impl Writing<'_> {
    #[inline]
    pub fn write_item(&mut self, arena: &Arena, record: Value, out: &mut Vec<u8>) -> Result<(), WriteError> {
        if let Writer::Json { is_array: true, .. } = self.writer {
            out.extend_from_slice(b",\n");
        }
        self.write_bare(arena, record, out)?;
        out.extend(self.writer.is_line_by_line().then_some(b'\n'));
        Ok(())
    }

    /// An item that is no record.
    #[inline]
    pub fn write_line(&mut self, line: &[u8], out: &mut Vec<u8>) -> Result<(), WriteError> {
        if !self.writer.is_line_by_line() {
            return Err(WriteError::NoRecord);
        }
        out.extend_from_slice(line);
        out.push(b'\n');
        Ok(())
    }

    /// A whole document of one record.
    #[inline]
    pub fn write_message(&mut self, arena: &Arena, record: Value, out: &mut Vec<u8>) -> Result<(), WriteError> {
        if self.writer.is_line_by_line() || self.writer.is_bare() {
            return self.write_bare(arena, record, out);
        }
        self.write_document(arena, &[record], out).pop().map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Returns the records that it had to leave out, by their place. If that is all of them, it writes nothing.
    pub fn write_document(&mut self, arena: &Arena, records: &[Value], out: &mut Vec<u8>) -> Vec<(usize, WriteError)> {
        let head = match &mut self.format {
            Format::Csv(printer) => printer.start_document(arena, records),
            _ => self.writer.head(),
        };
        let (mut items, mut left_out) = (Vec::new(), Vec::new());
        for (place, &record) in records.iter().enumerate() {
            left_out.extend(self.write_item(arena, record, &mut items).err().map(|error| (place, error)));
        }
        if left_out.len() < records.len() {
            let (body, tail) = (self.writer.body(&items, records.len() - left_out.len(), true), self.writer.tail());
            [&head, &*body, tail].into_iter().for_each(|part| out.extend_from_slice(part));
            // A sink that ends each message with a newline would otherwise make an empty line.
            if !matches!(self.writer, Writer::Avro(_)) {
                out.pop();
                out.pop_if(|last| *last == b'\r' && matches!(self.writer, Writer::Csv(_)));
            }
        }
        left_out
    }

    #[inline]
    fn write_bare(&mut self, arena: &Arena, record: Value, out: &mut Vec<u8>) -> Result<(), WriteError> {
        match &mut self.format {
            Format::Json(printer) => printer.print(arena, record, out),
            Format::PrettyJson => json::write_pretty(arena, record, out),
            Format::Avro(framed) => framed.write(arena, record, out)?,
            Format::Csv(printer) => printer.print(arena, record, out)?,
            Format::Field(name) => {
                let line = record.as_object().and_then(|record| arena.field(record, name.as_bytes()));
                out.extend_from_slice(&arena.to_key(line.ok_or_else(|| WriteError::NoLine(name.to_string()))?));
            }
        }
        Ok(())
    }
}
