//! Gives a field's text the type that a schema has for its column.

use std::sync::LazyLock;

use jiff::tz::TimeZone;
use weirline_java::DatePattern;

use super::Dialect;
use crate::avro::{Caster, Conversion, FieldKind, Schema};
use crate::{Arena, Span, TimeUnit, Value, json, time};

/// The spellings beside ISO 8601 that have only one meaning, if their year has four digits.
static PLAIN_DATES: LazyLock<[DatePattern; 5]> = LazyLock::new(|| {
    ["yyyy/M/d", "d.M.yyyy", "d MMM yyyy", "d-MMM-yyyy", "MMM d, yyyy"]
        .map(|date| DatePattern::parse(&format!("{date}[ H:mm[:ss]]")).expect("the pattern is valid"))
});

/// Use one with one arena.
pub(super) struct Typist<'a> {
    dialect: &'a Dialect,
    pub caster: Caster<'a>,
}

impl<'a> Typist<'a> {
    pub fn new(dialect: &'a Dialect, schema: &'a Schema, arena: &mut Arena) -> Typist<'a> {
        Typist { dialect, caster: Caster::new(schema, Conversion::Lenient, arena) }
    }

    pub fn cast(
        &mut self,
        arena: &mut Arena,
        (place, kind): (usize, FieldKind),
        content: Option<Span>,
    ) -> Result<Value, String> {
        let content = content.map(|span| {
            let (whole, text) = (arena.bytes(span), arena.bytes(span).trim_ascii());
            let start = whole.len() - whole.trim_ascii_start().len();
            span.slice(start..start + text.len())
        });
        let Dialect { date_pattern, timestamp_pattern, zone, .. } = self.dialect;
        let value = match (content.filter(|span| !span.is_empty()), kind) {
            (None, _) => Value::Null,
            (Some(text), FieldKind::Date) => read_time(arena.bytes(text), date_pattern, &TimeZone::UTC, "dateFormat")?,
            (Some(text), FieldKind::Timestamp { .. }) if timestamp_pattern.is_none() && is_count(arena.bytes(text)) => {
                Value::Text(text)
            }
            (Some(text), FieldKind::Timestamp { is_local }) => {
                let utc = TimeZone::UTC;
                read_time(arena.bytes(text), timestamp_pattern, if is_local { &utc } else { zone }, "timestampFormat")?
            }
            (Some(text), FieldKind::Container) => json::parse_value(arena, text).map_err(|error| error.to_string())?,
            (Some(text), _) => Value::Text(text),
        };
        self.caster.field(arena, place, value).map_err(|error| error.cause().into())
    }
}

/// Up to 8 digits, or 14, are likelier to be a date or a spreadsheet's days than a count since 1970.
fn is_count(text: &[u8]) -> bool {
    !matches!(text.len(), 1..=8 | 14) && text.strip_prefix(b"-").unwrap_or(text).iter().all(u8::is_ascii_digit)
}

fn read_time(text: &[u8], pattern: &Option<DatePattern>, zone: &TimeZone, setting: &str) -> Result<Value, String> {
    let plain = || {
        let has_year = text.split(|byte| !byte.is_ascii_digit()).any(|number| number.len() == 4);
        PLAIN_DATES.iter().filter(|_| has_year).find_map(|pattern| pattern.read_nanos(text, zone).ok())
    };
    let nanos = match pattern {
        Some(pattern) => pattern.read_nanos(text, zone).map_err(|error| error.to_string())?,
        None => (!text.iter().all(u8::is_ascii_digit))
            .then(|| time::parse_timestamp(text).or_else(plain))
            .flatten()
            .ok_or_else(|| {
                format!("that is no date, or can be read in several ways; `{setting}` names its spelling")
            })?,
    };
    let exact = i64::try_from(nanos).map(|nanos| Value::Timestamp(TimeUnit::Nanos, nanos));
    Ok(exact.unwrap_or(Value::Timestamp(TimeUnit::Micros, (nanos / 1000) as i64)))
}
