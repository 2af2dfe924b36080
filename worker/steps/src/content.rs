//! A message's content as bytes, or as JSON, whichever form it has.

use weirline_engine::{Column, Content, Failures, Message, Messages};
use weirline_expression::EvaluationError;
use weirline_record::{Arena, Span, Value, json};

/// Serves one arena.
#[derive(Default)]
pub(crate) struct Contents {
    printer: json::Printer,
    parser: json::Parser,
    text: Vec<u8>,
}

impl Contents {
    /// A record is written as JSON. A tombstone has none.
    #[inline]
    pub fn bytes(&mut self, arena: &mut Arena, content: Content) -> Option<Span> {
        match content {
            Content::Bytes(bytes) => Some(bytes),
            Content::Record(record) => Some(self.print(arena, record)),
            Content::Tombstone => None,
        }
    }

    /// Any JSON value, and not only an object.
    #[inline]
    pub fn json(&mut self, arena: &mut Arena, content: Content) -> Result<Option<Value>, json::Error> {
        match content {
            Content::Bytes(bytes) => self.parser.parse_value(arena, bytes).map(Some),
            Content::Record(record) => Ok(Some(record)),
            Content::Tombstone => Ok(None),
        }
    }

    /// Text has no quotes, and null is empty.
    pub fn text_of(&mut self, arena: &mut Arena, value: Value) -> Span {
        match value {
            Value::Text(text) | Value::Number(text) => text,
            Value::Array(_) | Value::Object(_) => self.print(arena, value),
            _ => {
                self.text.clear();
                arena.write_text(value, &mut self.text);
                arena.store(&self.text)
            }
        }
    }

    /// A part of some JSON as the content of a message.
    pub fn content_of(&mut self, arena: &mut Arena, value: Value) -> Content {
        if let Value::Object(_) = value { Content::Record(value) } else { Content::Bytes(self.text_of(arena, value)) }
    }

    pub fn print(&mut self, arena: &mut Arena, value: Value) -> Span {
        arena.json_source(value).unwrap_or_else(|| {
            self.text.clear();
            self.printer.print(arena, value, &mut self.text);
            arena.store(&self.text)
        })
    }
}

/// What `change` makes of each message. Those for which it returns an error go to `failures`.
#[inline]
pub(crate) fn map_messages<E: ToString>(
    input: &Messages,
    failures: &mut Failures,
    mut change: impl FnMut(Message) -> Result<Message, E>,
) -> Messages {
    let mut list = Vec::with_capacity(input.len());
    for (index, &message) in input.list.iter().enumerate() {
        match change(message) {
            Ok(changed) => list.push(changed),
            Err(reason) => failures.add(index, reason),
        }
    }
    input.derive(list)
}

/// New values for an attribute, row by row. Until a row is set, it has what it had.
pub(crate) struct NewColumn<'a> {
    name: &'a str,
    rows: Vec<Value>,
}

impl<'a> NewColumn<'a> {
    pub fn new(name: &'a str, input: &Messages) -> NewColumn<'a> {
        let rows = match input.attributes.column(name.as_bytes()) {
            Some(old) => (0..input.attributes.rows() as u32).map(|row| *old.get(row)).collect(),
            None => vec![Value::Null; input.attributes.rows()],
        };
        NewColumn { name, rows }
    }

    #[inline]
    pub fn set(&mut self, message: Message, value: Value) {
        self.rows[message.row as usize] = value;
    }

    /// `messages` must have the rows of the input.
    pub fn add_to(self, messages: &mut Messages) {
        messages.attributes.set(self.name, Column::PerRow(self.rows.into()));
    }
}

pub(crate) fn in_setting(kind: &str, name: impl std::fmt::Display) -> impl FnOnce(EvaluationError) -> String {
    move |error| format!("the {kind} `{name}`: {error}")
}
