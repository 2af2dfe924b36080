//! How comparisons and functions read a value of another kind than they need.

use std::borrow::Cow;

use bstr::ByteSlice;
use weirline_record::{Arena, TimeUnit, Value};

pub(super) const NANOS_PER_MILLI: i128 = 1_000_000;
const NANOS_PER_DAY: i128 = 86_400_000 * NANOS_PER_MILLI;

/// Since 1970, for a date, a time or a timestamp.
pub(super) fn epoch_nanos(value: Value) -> Option<i128> {
    match value {
        Value::Date(days) => Some(i128::from(days) * NANOS_PER_DAY),
        Value::Time(unit, ticks) | Value::Timestamp(unit, ticks) | Value::LocalTimestamp(unit, ticks) => {
            let tick = match unit {
                TimeUnit::Millis => NANOS_PER_MILLI,
                TimeUnit::Micros => 1_000,
                TimeUnit::Nanos => 1,
            };
            Some(i128::from(ticks) * tick)
        }
        _ => None,
    }
}

/// As in NiFi, bytes are taken as they are, and a date as its milliseconds since 1970.
pub(super) fn text_of(arena: &Arena, value: Value) -> Cow<'_, [u8]> {
    match epoch_nanos(value) {
        Some(nanos) => Cow::Owned(nanos.div_euclid(NANOS_PER_MILLI).to_string().into_bytes()),
        None if value.is_null() => Cow::Borrowed(b"null"),
        None if value.is_container() => Cow::Owned(compact_json(arena, value)),
        None => arena.to_key(value),
    }
}

/// A number loses its fraction. Text must spell a whole number.
pub(super) fn whole_of(arena: &Arena, value: Value) -> Option<i64> {
    match value {
        Value::Long(number) => Some(number),
        _ if value.is_container() => None,
        _ => {
            let text = text_of(arena, value);
            let text = text.to_str().ok()?;
            let truncated = || text.parse::<f64>().ok().filter(|_| value.is_number()).map(|number| number as i64);
            text.parse().ok().or_else(truncated)
        }
    }
}

/// The writer copies a parsed container with its white space, which must not show in a result.
pub(super) fn compact_json(arena: &Arena, value: Value) -> Vec<u8> {
    let (mut json, mut is_quoted, mut is_escaped) = (Vec::new(), false, false);
    weirline_record::json::write(arena, value, &mut json);
    json.retain(|&byte| {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_quoted || !byte.is_ascii_whitespace()
    });
    json
}
