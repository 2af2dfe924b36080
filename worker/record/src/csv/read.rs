//! Rows as records. A row that breaks fails alone, and reading goes on at the next line.

use std::sync::Arc;

use super::header::{self, Header, Incomplete};
use super::row::{Field, Row, Syntax, break_length, line_length};
use super::typed::Typist;
use super::{Dialect, Error};
use crate::avro::FieldKind;
use crate::stream::{Item, Limits, Outcome, Sequel};
use crate::{Arena, BYTE_ORDER_MARK, ReadError, Shape, Span, Value};

/// Spreadsheets add empty fields to a row. Far beyond that, a stray quote has joined many rows.
const SPARE_FIELDS: usize = 256;

pub(crate) struct Stream {
    dialect: Arc<Dialect>,
    limits: Limits,
    line: u64,
    in_long_line: bool,
    table: Option<Table>,
}

struct Table {
    syntax: Syntax,
    header: Vec<u8>,
    columns: Result<Columns, Error>,
}

struct Columns {
    /// Those of the text come first, and then the schema's fields that take their default.
    list: Vec<Column>,
    count_in_text: usize,
}

struct Column {
    name: Vec<u8>,
    /// Its place in the schema.
    field: Option<(usize, FieldKind)>,
}

impl Stream {
    pub fn new(dialect: Arc<Dialect>, limits: Limits) -> Stream {
        Stream { dialect, limits, line: 1, in_long_line: false, table: None }
    }

    pub fn header(&self) -> Option<&[u8]> {
        self.table.as_ref().map(|table| &*table.header).filter(|header| !header.is_empty())
    }

    pub fn read(&mut self, arena: &mut Arena, piece: Span, sequel: Sequel, items: &mut Vec<Item>) -> usize {
        let (text, most, mut at) = (arena.share(piece), self.limits.record_bytes, 0);
        if self.table.is_none() {
            match header::find(
                &self.dialect,
                &text[..text.len().min(most)],
                sequel != Sequel::More || text.len() >= most,
            ) {
                Err(Incomplete) => return 0,
                Ok(None) => return text.len().min(most),
                Ok(Some(header)) => {
                    at = header.end;
                    if header.has_numbers && text[at..].trim_ascii().is_empty() {
                        let bytes = piece.slice(header.text.clone());
                        items.push(Item { outcome: Outcome::failed(Error::OnlyHeader), bytes, line: self.line });
                    }
                    self.line += count_lines(&text[..at]);
                    self.table = Some(Table::new(&self.dialect, header, &text));
                }
            }
        }
        let table = self.table.as_ref().expect("it has just been found");
        let mut maker = table.columns.as_ref().map(|columns| Maker::new(&self.dialect, table.syntax, columns, arena));
        let (mut fields, is_wide) = (Vec::new(), table.columns.as_ref().is_ok_and(|it| it.count_in_text > 1));
        while at < text.len() && items.len() < self.limits.items {
            let rest = &text[at..text.len().min(at + most)];
            let is_full = rest.len() == most;
            let is_last = sequel == Sequel::End && !is_full;
            let row = if self.in_long_line { Row::Incomplete } else { table.syntax.split(rest, is_last, &mut fields) };
            let (length, outcome) = match row {
                Row::Incomplete if sequel == Sequel::More && !is_full && !self.in_long_line => break,
                Row::Whole(length) if fields.iter().all(Field::is_blank) => (length, None),
                // With one column, spaces are a value.
                Row::Whole(length) if fields.len() == 1 && is_wide && rest[..length].trim_ascii().is_empty() => {
                    (length, None)
                }
                // Files that are joined repeat their header.
                Row::Whole(length) if fields.len() > 1 && table.is_header(&rest[..length]) => (length, None),
                Row::Whole(length) => {
                    let made = maker.as_mut().map_err(|error| Error::clone(error));
                    let made = made.and_then(|maker| maker.make(arena, piece.slice(at..at + length), rest, &fields));
                    (length, Some(made.map_or_else(Outcome::failed, Outcome::Record)))
                }
                broken => {
                    let found = line_length(rest, is_last);
                    if found.is_none() && sequel == Sequel::More && !is_full {
                        break;
                    }
                    let error = match broken {
                        _ if self.in_long_line || found.is_none() && is_full => ReadError::LongLine(most),
                        Row::Broken(error) => error.into(),
                        _ if found.is_none() => ReadError::CutLine,
                        _ => Error::OpenQuote.into(),
                    };
                    self.in_long_line = found.is_none() && is_full;
                    let length = found.unwrap_or(rest.len());
                    (length, (length > 0).then(|| Outcome::failed(error)))
                }
            };
            let bytes = piece.slice(at..at + length);
            items.extend(outcome.map(|outcome| Item { outcome, bytes, line: self.line }));
            let taken = length + break_length(&rest[length..]);
            let may_span_lines = fields.iter().any(|field| field.is_quoted);
            self.line += if may_span_lines { count_lines(&rest[..taken]) } else { u64::from(taken > length) };
            at += taken;
        }
        at
    }
}

fn count_lines(text: &[u8]) -> u64 {
    let is_whole_break = |at: &usize| !text[*at..].starts_with(b"\r\n");
    memchr::memchr2_iter(b'\n', b'\r', text).filter(is_whole_break).count() as u64
}

impl Table {
    fn is_header(&self, row: &[u8]) -> bool {
        row.strip_prefix(BYTE_ORDER_MARK).unwrap_or(row) == self.header
    }

    fn new(dialect: &Dialect, header: Header, text: &[u8]) -> Table {
        let names = header.names.map(|names| match dialect.has_header {
            true => names,
            false => dialect.columns.iter().map(|name| name.clone().into_bytes()).collect(),
        });
        let columns = names.and_then(|names| Columns::new(dialect, names));
        let max_fields = columns.as_ref().map_or(0, |columns| columns.count_in_text) + SPARE_FIELDS;
        Table { syntax: Syntax { max_fields, ..header.syntax }, header: text[header.text].into(), columns }
    }
}

impl Columns {
    fn new(dialect: &Dialect, mut names: Vec<Vec<u8>>) -> Result<Columns, Error> {
        while names.pop_if(|name| name.is_empty()).is_some() {}
        let fields = dialect.schema.as_ref().map(|schema| schema.fields()).unwrap_or_default();
        let column = |(place, name): (usize, Vec<u8>)| {
            let exact = fields.iter().position(|field| field.name.as_bytes() == name);
            match exact.or_else(|| fields.iter().position(|field| field.is_called(&name))) {
                Some(at) => Column { name: fields[at].name.clone().into(), field: Some((at, fields[at].kind())) },
                None if name.is_empty() => Column { name: format!("column{}", place + 1).into(), field: None },
                None => Column { name, field: None },
            }
        };
        let mut list: Vec<Column> = names.into_iter().enumerate().map(column).collect();
        let (count_in_text, mut seen) = (list.len(), foldhash::HashSet::default());
        if let Some(repeated) = list.iter().find(|column| !seen.insert(column.name.clone())) {
            return Err(Error::RepeatedColumn(String::from_utf8_lossy(&repeated.name).into()));
        }
        if dialect.has_header && dialect.schema.is_some() && list.iter().all(|column| column.field.is_none()) {
            return Err(Error::ForeignHeader);
        }
        for (at, field) in fields.iter().enumerate().filter(|(_, field)| !seen.contains(field.name.as_bytes())) {
            if field.default.is_none() {
                return Err(Error::MissingColumn(field.name.clone()));
            }
            list.push(Column { name: field.name.clone().into(), field: Some((at, field.kind())) });
        }
        Ok(Columns { list, count_in_text })
    }
}

/// Makes records in one arena.
struct Maker<'a> {
    dialect: &'a Dialect,
    syntax: Syntax,
    columns: &'a Columns,
    shape: Shape,
    typist: Option<Typist<'a>>,
    values: Vec<Value>,
}

impl<'a> Maker<'a> {
    fn new(dialect: &'a Dialect, syntax: Syntax, columns: &'a Columns, arena: &mut Arena) -> Maker<'a> {
        let names: Vec<Span> = columns.list.iter().map(|column| arena.store(&column.name)).collect();
        let shape = arena.shape(&names).expect("the names are distinct");
        let typist = dialect.schema.as_ref().map(|schema| Typist::new(dialect, schema, arena));
        Maker { dialect, syntax, columns, shape, typist, values: Vec::new() }
    }

    fn typist(&mut self) -> &mut Typist<'a> {
        self.typist.as_mut().expect("a typed column has a schema")
    }

    fn make(&mut self, arena: &mut Arena, row: Span, text: &[u8], fields: &[Field]) -> Result<Value, Error> {
        let Columns { list, count_in_text } = self.columns;
        let Some((fields, _)) =
            fields.split_at_checked(*count_in_text).filter(|(_, extra)| extra.iter().all(Field::is_blank))
        else {
            let names = list[..*count_in_text].iter().map(|column| String::from_utf8_lossy(&column.name));
            let names = names.take(20).collect::<Vec<_>>().join(", ");
            return Err(Error::FieldCount { found: fields.len(), expected: *count_in_text, names });
        };
        // That is what the decoder has put for bytes which the charset lacks.
        if self.dialect.charset.is_some() && memchr::memmem::find(&text[..row.len()], "\u{fffd}".as_bytes()).is_some() {
            return Err(Error::NotText);
        }
        self.values.clear();
        let null = self.dialect.null.as_ref().map(String::as_bytes);
        for (field, column) in fields.iter().zip(list) {
            let content = match field.has_escapes {
                true => arena.store(&self.syntax.unescape(text, field)),
                false => row.slice(field.range.clone()),
            };
            let is_null = null.is_some_and(|null| !field.is_quoted && text[field.range.clone()] == *null);
            let value = match column.field {
                None if is_null => Value::Null,
                None => Value::Text(content),
                Some((_, FieldKind::Text { is_nullable })) if !(is_null || is_nullable && field.is_blank()) => {
                    Value::Text(content)
                }
                Some(typed) => self.typist().cast(arena, typed, (!is_null).then_some(content)).map_err(|cause| {
                    let [column, text] = [&column.name, arena.bytes(content)].map(String::from_utf8_lossy);
                    Error::Value { column: column.into(), text: text.into(), cause }
                })?,
            };
            self.values.push(value);
        }
        for column in &list[*count_in_text..] {
            let default = column.field.and_then(|(at, _)| self.typist().caster.default(arena, at));
            self.values
                .push(default.ok_or_else(|| Error::MissingColumn(String::from_utf8_lossy(&column.name).into()))?);
        }
        Ok(Value::Object(arena.object_of_shape(self.shape, &self.values)))
    }
}
