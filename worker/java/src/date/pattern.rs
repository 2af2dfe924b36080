use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::read::Reader;
use super::resolve::Fields;
use super::write::Moment;
use crate::{Error, excerpt};

const LETTERS: &str = "GuyYDMLdgQqwWEecFaBhKkHmsSAnNVvzOXxZ";
const MAX_PATTERN_BYTES: usize = 1024;
const MAX_NESTING: usize = 8;

/// A pattern such as `yyyy-MM-dd'T'HH:mm:ss.SSSXXX`.
#[derive(Clone, Debug)]
pub struct DatePattern {
    source: String,
    items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub(super) enum Item {
    Literal(char),
    Field(Field),
    /// `[...]` is optional to `DateTimeFormatter` and plain brackets to `SimpleDateFormat`. Either is read.
    Section {
        items: Vec<Item>,
        writes_brackets: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    pub letter: u8,
    pub count: usize,
    /// To be filled with spaces, as `pp` asks.
    pub width: usize,
}

impl Field {
    pub fn is_numeric(self) -> bool {
        match self.letter {
            b'M' | b'Q' | b'e' => self.count < 3,
            letter => !b"GEaBVvzOXxZ".contains(&letter),
        }
    }
}

impl DatePattern {
    pub fn parse(pattern: &str) -> Result<DatePattern, Error> {
        let items = match pattern.len() {
            ..=MAX_PATTERN_BYTES => parse_items(&mut { pattern }, 0),
            _ => Err(format!("it is longer than {MAX_PATTERN_BYTES} bytes")),
        };
        let faulty = |cause| Error(format!("the date pattern {} is faulty: {cause}", excerpt(pattern.as_bytes())));
        Ok(DatePattern { source: pattern.into(), items: items.map_err(faulty)? })
    }

    /// `zone` applies unless the text names its own. What the pattern leaves out is as on 1970-01-01 at midnight, and
    /// text beyond the pattern's end is ignored.
    pub fn read(&self, text: &[u8], zone: &TimeZone) -> Result<Timestamp, Error> {
        let nanos = self.read_nanos(text, zone)?;
        let is_in_range = (Timestamp::MIN.as_nanosecond()..=Timestamp::MAX.as_nanosecond()).contains(&nanos);
        let timestamp = is_in_range.then(|| Timestamp::from_nanosecond(nanos).ok()).flatten();
        timestamp.ok_or_else(|| Error(format!("the date {} is out of range", excerpt(text))))
    }

    /// [`DatePattern::read`] as nanoseconds since 1970, which reach beyond 9999-12-30.
    pub fn read_nanos(&self, text: &[u8], zone: &TimeZone) -> Result<i128, Error> {
        let refuse = |cause| Error(format!("{} {cause} {}", excerpt(text), excerpt(self.source.as_bytes())));
        let (fields, _) = self.scan(text, zone).ok_or_else(|| refuse("does not fit the date pattern"))?;
        let resolved = fields.resolve(1970, zone).ok_or_else(|| refuse("is an impossible date by the pattern"))?;
        Ok(resolved.nanos)
    }

    /// Whether all of `text` is a date that exists. Without a year, February 29th does.
    pub fn is_valid(&self, text: &[u8], zone: &TimeZone) -> bool {
        let whole = self.scan(text, zone).filter(|(_, rest)| rest.is_empty());
        whole.and_then(|(fields, _)| fields.resolve(2000, zone)).is_some_and(|resolved| !resolved.is_skipped)
    }

    pub fn write(&self, timestamp: Timestamp, zone: &TimeZone, out: &mut Vec<u8>) {
        self.write_nanos(timestamp.as_nanosecond(), zone, out);
    }

    pub fn write_nanos(&self, nanos: i128, zone: &TimeZone, out: &mut Vec<u8>) {
        Moment::new(nanos, zone).write(&self.items, out);
    }

    fn scan<'t>(&self, text: &'t [u8], zone: &TimeZone) -> Option<(Fields, &'t [u8])> {
        let mut reader = Reader { rest: text, zone, fields: Fields::default() };
        reader.read(&self.items)?;
        // Sections that all stay out must not turn any text into 1970.
        (reader.rest.len() < text.len()).then_some((reader.fields, reader.rest))
    }
}

/// Up to the end, or to the `]` of the section that is open.
fn parse_items(rest: &mut &str, depth: usize) -> Result<Vec<Item>, String> {
    let (mut items, mut is_quoted, mut width) = (Vec::new(), false, 0);
    while let Some(next) = rest.chars().next() {
        let count = match next {
            '\'' if rest.starts_with("''") => 2,
            _ if next.is_ascii_alphabetic() && !is_quoted => rest.len() - rest.trim_start_matches(next).len(),
            _ => next.len_utf8(),
        };
        *rest = &rest[count..];
        match next {
            '\'' if count == 1 => is_quoted = !is_quoted,
            _ if is_quoted => items.push(Item::Literal(next)),
            '[' if depth == MAX_NESTING => return Err(format!("it nests deeper than {MAX_NESTING} levels")),
            '[' => {
                let writes_brackets = depth == 0 && matches!(items.last(), None | Some(Item::Literal(' ')));
                items.push(Item::Section { items: parse_items(rest, depth + 1)?, writes_brackets });
            }
            ']' if depth > 0 => break,
            'p' => width = count,
            _ if LETTERS.contains(next) => {
                let letter = match next {
                    'L' => b'M',
                    'q' => b'Q',
                    'c' => b'e',
                    // One `u` is the weekday of `SimpleDateFormat`. More are the year of `DateTimeFormatter`.
                    'u' if count > 1 => b'y',
                    _ => next as u8,
                };
                items.push(Item::Field(Field { letter, count, width: std::mem::take(&mut width) }));
            }
            _ if next.is_ascii_alphabetic() => return Err(format!("`{next}` is no pattern letter, and needs quotes")),
            _ => items.push(Item::Literal(next)),
        }
    }
    if is_quoted { Err("a quote is not closed".into()) } else { Ok(items) }
}
