//! Fills an arena from jiter's tokens.

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use crate::reader::MAX_RECORDS;
use crate::stream::{Item, Outcome};
use crate::value::Source;
use crate::{Arena, BYTE_ORDER_MARK, MAX_DEPTH, Shape, Span, Value};

/// For one message. Tiny values take many times their text in memory.
const MAX_VALUES: usize = 2_000_000;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("invalid JSON at byte {offset}: {cause}")]
    Syntax { cause: String, offset: usize },
    #[error("the JSON ends before its value is complete")]
    Truncated,
    #[error("the JSON ends within an array, so records may be missing")]
    OpenArray,
    #[error("the JSON nests deeper than {MAX_DEPTH} levels")]
    TooDeep,
    #[error("a record must be a JSON object, not {0}")]
    NotARecord(&'static str),
    #[error("the record is larger than {0} bytes")]
    TooLarge(usize),
    #[error("the JSON holds more than {0} {1}")]
    TooMany(usize, &'static str),
}

impl Error {
    pub(super) fn trailing_text(offset: usize) -> Error {
        Error::Syntax { cause: "other text follows the value".into(), offset }
    }
}

impl From<JiterError> for Error {
    #[cold]
    fn from(error: JiterError) -> Error {
        use JsonErrorType::*;
        match error.error_type {
            JiterErrorType::JsonError(
                EofWhileParsingList | EofWhileParsingObject | EofWhileParsingString | EofWhileParsingValue,
            ) => Error::Truncated,
            cause => Error::Syntax { cause: cause.to_string(), offset: error.index },
        }
    }
}

/// Parses a text that holds exactly one value of any kind.
pub fn parse_text(arena: &mut Arena, text: &str) -> Result<Value, Error> {
    parse_bytes(arena, text.as_bytes())
}

/// [`parse_text`], where strings may hold bytes that are not UTF-8.
pub fn parse_bytes(arena: &mut Arena, text: &[u8]) -> Result<Value, Error> {
    let span = arena.store(text);
    parse_value(arena, span)
}

/// [`parse_text`], for text that the arena has. A [`Parser`] is quicker for many.
pub fn parse_value(arena: &mut Arena, text: Span) -> Result<Value, Error> {
    Parser::default().parse_value(arena, text)
}

pub fn is_number(text: &[u8]) -> bool {
    Jiter::new(text).next_number_bytes().is_ok_and(|number| number.len() == text.len())
}

/// Use one parser with one arena.
#[derive(Default)]
pub struct Parser {
    /// The members of the containers that are still open.
    keys: Vec<Span>,
    values: Vec<Value>,
    /// By depth. The next object there most likely has the same keys.
    latest_shapes: Vec<Option<Shape>>,
}

impl Parser {
    pub fn parse_value(&mut self, arena: &mut Arena, span: Span) -> Result<Value, Error> {
        let bytes = arena.share(span);
        let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes);
        let mut walk = self.walk(arena, span.slice(bytes.len() - text.len()..bytes.len()), text);
        let peek = walk.tokens.peek()?;
        let value = walk.value(peek, 0)?;
        walk.tokens.finish()?;
        Ok(value)
    }

    /// Reads a message that holds objects, one after another or in arrays. It stops at any error, and counts no lines.
    pub(crate) fn parse_records(
        &mut self,
        arena: &mut Arena,
        message: Span,
        bytes: &[u8],
        records: &mut Vec<Item>,
    ) -> Result<(), Error> {
        let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
        let message = message.slice(bytes.len() - text.len()..bytes.len());
        let end = text.trim_ascii_end().len();
        let mut walk = self.walk(arena, message, text);
        let mut push = |(record, bytes)| records.push(Item { outcome: Outcome::Record(record), bytes, line: 1 });
        loop {
            match walk.tokens.peek()? {
                Peek::Array => {
                    let mut next = walk.tokens.known_array()?;
                    while let Some(peek) = next {
                        push(walk.record(peek)?);
                        next = walk.tokens.array_step()?;
                    }
                }
                peek => push(walk.record(peek)?),
            }
            if walk.tokens.current_index() >= end {
                return Ok(());
            }
        }
    }

    /// Reads the object at the start of `text`, which is the content of `span`.
    pub(super) fn parse_record(&mut self, arena: &mut Arena, span: Span, text: &[u8]) -> Result<(Value, Span), Error> {
        let mut walk = self.walk(arena, span, text);
        let peek = walk.tokens.peek()?;
        walk.record(peek)
    }

    fn walk<'a>(&'a mut self, arena: &'a mut Arena, span: Span, text: &'a [u8]) -> Walk<'a> {
        self.keys.clear();
        self.values.clear();
        let text = Text { span, bytes: text, next_backslash: Lookahead::default(), next_break: Lookahead::default() };
        Walk { parser: self, arena, tokens: Jiter::new(text.bytes), text, record_count: 0, value_count: 0 }
    }
}

/// Finds rare bytes with one search for many tokens.
#[derive(Default)]
struct Lookahead {
    /// No such byte lies between the start of the last search and here.
    clear_until: usize,
}

impl Lookahead {
    /// Searching much further would be wasted when the text goes on after the record.
    const WINDOW: usize = 1024;

    /// Where the first such byte in `start..end` is. `start` must not go back from one call to the next.
    #[inline]
    fn find(&mut self, text: &[u8], start: usize, end: usize, search: fn(&[u8]) -> Option<usize>) -> Option<usize> {
        if end > self.clear_until {
            let from = start.max(self.clear_until);
            let window = &text[from..text.len().min(end + Self::WINDOW)];
            self.clear_until = from + search(window).unwrap_or(window.len());
        }
        (self.clear_until < end).then_some(self.clear_until)
    }
}

struct Text<'a> {
    span: Span,
    bytes: &'a [u8],
    next_backslash: Lookahead,
    next_break: Lookahead,
}

impl Text<'_> {
    #[inline]
    fn range_of(&self, token: &[u8]) -> std::ops::Range<usize> {
        let start = token.as_ptr().addr() - self.bytes.as_ptr().addr();
        start..start + token.len()
    }

    /// The content of a string, given what stands between its quotes.
    #[inline]
    fn string(&mut self, arena: &mut Arena, token: &[u8]) -> Result<Span, Error> {
        let range = self.range_of(token);
        match self.next_backslash.find(self.bytes, range.start, range.end, |text| memchr::memchr(b'\\', text)) {
            None => Ok(self.span.slice(range)),
            Some(_) => unescape(arena, &self.bytes[range.start - 1..=range.end]),
        }
    }
}

fn unescape(arena: &mut Arena, quoted: &[u8]) -> Result<Span, Error> {
    if str::from_utf8(quoted).is_ok() {
        return Ok(arena.store(Jiter::new(quoted).next_str()?.as_bytes()));
    }
    // jiter unescapes only UTF-8. No escape spans an invalid byte, so the parts between them go one by one.
    let mut content = Vec::new();
    for chunk in quoted[1..quoted.len() - 1].utf8_chunks() {
        content.extend_from_slice(Jiter::new(format!("\"{}\"", chunk.valid()).as_bytes()).next_str()?.as_bytes());
        content.extend_from_slice(chunk.invalid());
    }
    Ok(arena.store(&content))
}

struct Walk<'a> {
    parser: &'a mut Parser,
    arena: &'a mut Arena,
    tokens: Jiter<'a>,
    text: Text<'a>,
    record_count: usize,
    value_count: usize,
}

impl Walk<'_> {
    fn record(&mut self, peek: Peek) -> Result<(Value, Span), Error> {
        self.record_count += 1;
        if self.record_count > MAX_RECORDS {
            return Err(Error::TooMany(MAX_RECORDS, "records"));
        }
        let start = self.tokens.current_index();
        match self.value(peek, 0)? {
            record @ Value::Object(_) => Ok((record, self.text.span.slice(start..self.tokens.current_index()))),
            other => Err(Error::NotARecord(other.kind())),
        }
    }

    #[inline(always)]
    fn value(&mut self, peek: Peek, depth: usize) -> Result<Value, Error> {
        self.value_count += 1;
        Ok(match peek {
            _ if self.value_count > MAX_VALUES => return Err(Error::TooMany(MAX_VALUES, "values")),
            Peek::String => Value::Text(self.text.string(self.arena, self.tokens.known_bytes()?)?),
            Peek::Object | Peek::Array if depth == MAX_DEPTH => return Err(Error::TooDeep),
            Peek::Object => self.object(depth)?,
            Peek::Array => self.array(depth)?,
            Peek::Null => self.tokens.known_null().map(|()| Value::Null)?,
            Peek::True | Peek::False => Value::Bool(self.tokens.known_bool(peek)?),
            _ if peek.is_num() => {
                let range = self.text.range_of(self.tokens.known_number_bytes(peek)?);
                Value::Number(self.text.span.slice(range))
            }
            _ => return Err(Error::Syntax { cause: "expected a value".into(), offset: self.tokens.current_index() }),
        })
    }

    fn object(&mut self, depth: usize) -> Result<Value, Error> {
        let (start, first_key, first_value) =
            (self.tokens.current_index(), self.parser.keys.len(), self.parser.values.len());
        let next_break = self.next_break(start);
        let mut next = self.tokens.next_object_bytes()?;
        while let Some(key) = next {
            self.parser.keys.push(self.text.string(self.arena, key)?);
            let peek = self.tokens.peek()?;
            let value = self.value(peek, depth + 1)?;
            self.parser.values.push(value);
            next = self.tokens.next_key_bytes()?;
        }
        let source = self.source(start, next_break);

        let Parser { keys, values, latest_shapes } = self.parser;
        if latest_shapes.len() <= depth {
            latest_shapes.resize(depth + 1, None);
        }
        let mut object = match latest_shapes[depth].filter(|&shape| self.arena.has_keys(shape, &keys[first_key..])) {
            Some(shape) => self.arena.object_of_shape(shape, &values[first_value..]),
            None => self.arena.object(&keys[first_key..], &values[first_value..]),
        };
        latest_shapes[depth] = Some(object.shape);
        object.source = source;
        keys.truncate(first_key);
        values.truncate(first_value);
        Ok(Value::Object(object))
    }

    fn array(&mut self, depth: usize) -> Result<Value, Error> {
        let (start, first_value) = (self.tokens.current_index(), self.parser.values.len());
        let next_break = self.next_break(start);
        let mut next = self.tokens.known_array()?;
        while let Some(peek) = next {
            let item = self.value(peek, depth + 1)?;
            self.parser.values.push(item);
            next = self.tokens.array_step()?;
        }
        let mut array = self.arena.array(&self.parser.values[first_value..]);
        array.source = self.source(start, next_break);
        self.parser.values.truncate(first_value);
        Ok(Value::Array(array))
    }

    /// A position before which no line break follows `start`.
    fn next_break(&mut self, start: usize) -> usize {
        self.text.next_break.find(self.text.bytes, start, start + 1, find_line_break);
        self.text.next_break.clear_until
    }

    /// Writers give one line per record, so they cannot copy text that spans lines.
    fn source(&mut self, start: usize, clear_until: usize) -> Source {
        let end = self.tokens.current_index();
        if end > clear_until && find_line_break(&self.text.bytes[clear_until..end]).is_some() {
            return Source::NONE;
        }
        self.arena.remember_source(self.text.span.slice(start..end))
    }
}

fn find_line_break(text: &[u8]) -> Option<usize> {
    memchr::memchr2(b'\n', b'\r', text)
}
