//! Records as rows.

use std::rc::Rc;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use super::header::{MAX_COLUMNS, SEPARATORS};
use super::{Charset, Error};
use crate::scan::until;
use crate::{Arena, Shape, ShapeMap, UnknownFields, Value};

type Names = Vec<Vec<u8>>;

#[derive(Debug)]
pub struct Style {
    pub has_header: bool,
    pub separator: u8,
    pub quote: u8,
    pub quotes_all: bool,
    /// So that a reader with a schema can tell it from null.
    pub quotes_empty_text: bool,
    pub line_break: &'static [u8],
    pub null: String,
    /// Puts a `'` before text that a spreadsheet would run.
    pub guards_formulas: bool,
    /// It must be one that has ASCII in it.
    pub charset: Option<&'static Charset>,
    pub unknown_fields: UnknownFields,
}

impl Default for Style {
    fn default() -> Style {
        Style {
            has_header: true,
            separator: b',',
            quote: b'"',
            quotes_all: false,
            quotes_empty_text: false,
            line_break: b"\n",
            null: String::new(),
            guards_formulas: true,
            charset: None,
            unknown_fields: UnknownFields::Fail,
        }
    }
}

#[derive(Debug)]
pub struct Output {
    style: Style,
    has_given_columns: bool,
    columns: OnceLock<Names>,
}

impl Output {
    /// Without `columns`, a message has those of its own records, and a stream those of its first record.
    pub fn new(style: Style, columns: Option<Vec<String>>) -> Output {
        let columns = columns.map(|names| names.into_iter().map(String::into_bytes).collect::<Names>());
        Output { style, has_given_columns: columns.is_some(), columns: columns.map(OnceLock::from).unwrap_or_default() }
    }

    pub(crate) fn columns(&self) -> Option<&Names> {
        self.columns.get()
    }

    pub(crate) fn header(&self, names: &Names) -> Vec<u8> {
        let (style, mut row) = (&self.style, Vec::new());
        if style.has_header {
            for (place, name) in names.iter().enumerate() {
                row.extend((place > 0).then_some(style.separator));
                style.write_text(name, names.len() == 1, &mut row);
            }
            row.extend_from_slice(style.line_break);
        }
        style.charset.map(|charset| charset.encode(&String::from_utf8_lossy(&row)).0.into_owned()).unwrap_or(row)
    }
}

impl Style {
    #[inline]
    fn write_text(&self, text: &[u8], is_alone: bool, out: &mut Vec<u8>) {
        let is_formula = self.guards_formulas && is_formula(text);
        let needs_quotes = self.quotes_all
            || is_formula
            // With one column, a reader could take any of these for the separator.
            || is_alone && (until(text, SEPARATORS) < text.len() || text.starts_with(b" "))
            || until(text, [self.separator, self.quote, b'\n', b'\r']) < text.len()
            || text == self.null.as_bytes() && (self.quotes_empty_text || !text.is_empty());
        if !needs_quotes {
            return out.extend_from_slice(text);
        }
        out.push(self.quote);
        let guard: &[u8] = if is_formula { b"'" } else { b"" };
        for piece in [guard, text].into_iter().flat_map(|part| part.split_inclusive(|&byte| byte == self.quote)) {
            out.extend_from_slice(piece);
            out.extend(piece.last().filter(|&&last| last == self.quote));
        }
        out.push(self.quote);
    }
}

#[inline]
fn is_formula(text: &[u8]) -> bool {
    match text {
        [b'=' | b'@' | b'\t' | b'\r' | b'\n', ..] => true,
        [b'+' | b'-', rest @ ..] => {
            let is_spelt_in_digits = rest.iter().all(|byte| b"0123456789.eE+-".contains(byte));
            !(is_spelt_in_digits && str::from_utf8(text).is_ok_and(|text| text.parse::<f64>().is_ok()))
        }
        [b' ', ..] => is_formula(text.trim_ascii_start()),
        _ => false,
    }
}

/// For each column, its place among an object's values.
type Places = Result<Rc<[Option<usize>]>, Error>;

/// Use one printer with one arena.
pub(crate) struct Printer<'a> {
    output: &'a Output,
    /// The shapes of the document at hand, and the columns and header that they give.
    document: Option<(Vec<Shape>, Names, Vec<u8>)>,
    places: ShapeMap<Places>,
    text: Vec<u8>,
}

impl<'a> Printer<'a> {
    pub fn new(output: &'a Output) -> Printer<'a> {
        Printer { output, document: None, places: ShapeMap::default(), text: Vec::new() }
    }

    /// Returns the header.
    pub fn start_document(&mut self, arena: &Arena, records: &[Value]) -> Vec<u8> {
        let given = self.output.columns().filter(|_| self.output.has_given_columns);
        let objects = records.iter().filter_map(|record| record.as_object()).filter(|_| given.is_none());
        let mut shapes: Vec<Shape> = objects.map(|object| object.shape()).collect();
        shapes.dedup();
        if self.document.as_ref().is_none_or(|(known, ..)| *known != shapes) {
            let names = given.cloned().unwrap_or_else(|| names_of(arena, &shapes));
            let header = self.output.header(&names);
            (self.document, self.places) = (Some((shapes, names, header)), ShapeMap::default());
        }
        self.document.as_ref().map(|(.., header)| header.clone()).unwrap_or_default()
    }

    pub fn print(&mut self, arena: &Arena, record: Value, out: &mut Vec<u8>) -> Result<(), Error> {
        let (Output { style, columns, .. }, start) = (self.output, out.len());
        let object = record.as_object().ok_or(Error::NotARecord(record.kind()))?;
        if arena.values(object).is_empty() && !self.output.has_given_columns {
            return Err(Error::NotARecord("an empty one"));
        }
        let places = self.places.get_or_insert_with(object.shape(), || {
            let of_stream = || columns.get_or_init(|| names_of(arena, &[object.shape()]));
            let names = self.document.as_ref().map_or_else(of_stream, |(_, names, _)| names);
            let is_spelt =
                |charset: &&'static Charset| names.iter().all(|name| !charset.encode(&String::from_utf8_lossy(name)).2);
            if let Some(charset) = style.charset.filter(|charset| style.has_header && !is_spelt(charset)) {
                return Err(Error::Unspellable(charset.name()));
            }
            find_places(arena, names, object.shape(), style.unknown_fields)
        });
        let (places, values) = (places.clone()?, arena.values(object));
        for (column, place) in places.iter().enumerate() {
            out.extend((column > 0).then_some(style.separator));
            match place.map_or(Value::Null, |place| values[place]) {
                Value::Null => out.extend_from_slice(style.null.as_bytes()),
                Value::Text(text) | Value::Number(text) => style.write_text(arena.bytes(text), places.len() == 1, out),
                other => {
                    self.text.clear();
                    arena.write_text(other, &mut self.text);
                    style.write_text(&self.text, places.len() == 1, out);
                }
            }
        }
        // Readers skip a row that has only separators.
        if out.len() - start < places.len() {
            out.splice(start..start, [style.quote; 2]);
        }
        out.extend_from_slice(style.line_break);
        if let Some(charset) = style.charset.filter(|_| !out[start..].is_ascii()) {
            let row = out.split_off(start);
            match str::from_utf8(&row).map(|row| charset.encode(row)) {
                Ok((encoded, _, false)) => out.extend_from_slice(&encoded),
                _ => return Err(Error::Unspellable(charset.name())),
            }
        }
        Ok(())
    }
}

/// Beyond the most that a spreadsheet or our reader takes, a record's further fields fail it.
fn names_of(arena: &Arena, shapes: &[Shape]) -> Names {
    let (keys, mut seen) = (shapes.iter().flat_map(|&shape| arena.keys(shape)), HashSet::default());
    let distinct = keys.map(|&key| arena.bytes(key)).filter(|key| seen.insert(*key));
    distinct.take(MAX_COLUMNS).map(Vec::from).collect()
}

fn find_places(arena: &Arena, names: &Names, shape: Shape, unknown_fields: UnknownFields) -> Places {
    let mut keys: HashMap<&[u8], usize> = arena.keys(shape).iter().map(|&key| arena.bytes(key)).zip(0..).collect();
    let places = names.iter().map(|name| keys.remove(&**name)).collect();
    match keys.into_iter().min_by_key(|(_, place)| *place).filter(|_| unknown_fields == UnknownFields::Fail) {
        Some((unknown, _)) => Err(Error::UnknownField(String::from_utf8_lossy(unknown).into())),
        None => Ok(places),
    }
}
