//! Numbers in the classes that Jolt sees, since some of its functions take only one class.

use weirline_record::{Arena, Value};

use super::text::{text_of, trim_as_java};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::modify) enum Number {
    Int(i32),
    Long(i64),
    /// Beyond 64 bits.
    Big(i128),
    Double(f64),
}

impl Number {
    /// Of a value that is a number.
    pub(super) fn of(arena: &Arena, value: Value) -> Option<Number> {
        match value {
            Value::Int(number) => Some(Number::Int(number)),
            Value::Long(number) => Some(Number::Long(number)),
            Value::Double(number) => Some(Number::Double(number)),
            _ if value.is_number() => Number::parse(&arena.to_text(value)),
            _ => None,
        }
    }

    /// Of a number, or of text that spells one.
    pub(super) fn read(arena: &Arena, value: Value) -> Option<Number> {
        Number::of(arena, value).or_else(|| Number::parse(&text_of(arena, value)?))
    }

    /// In Java's syntax, where only a double may have spaces around it, and a `d` or `f` after it.
    pub fn parse(text: &[u8]) -> Option<Number> {
        if let Ok(whole) = str::from_utf8(text).ok()?.parse() {
            return Some(Number::narrowest(whole));
        }
        let text = str::from_utf8(&text[trim_as_java(text)]).ok()?;
        let digits = match text.strip_prefix(['+', '-']).unwrap_or(text).as_bytes() {
            b"NaN" | b"Infinity" => text,
            [b'0'..=b'9' | b'.', ..] => text.strip_suffix(['d', 'D', 'f', 'F']).unwrap_or(text),
            _ => return None,
        };
        digits.parse().ok().map(Number::Double)
    }

    pub(super) fn narrowest(whole: i128) -> Number {
        i32::try_from(whole).map_or(Number::long(whole), Number::Int)
    }

    pub(super) fn long(whole: i128) -> Number {
        i64::try_from(whole).map_or(Number::Big(whole), Number::Long)
    }

    pub(super) fn to_double(self) -> f64 {
        match self {
            Number::Int(number) => number.into(),
            Number::Long(number) => number as f64,
            Number::Big(number) => number as f64,
            Number::Double(number) => number,
        }
    }

    /// Cuts the fraction off.
    pub(super) fn to_whole(self) -> Option<i128> {
        match self {
            Number::Int(number) => Some(number.into()),
            Number::Long(number) => Some(number.into()),
            Number::Big(number) => Some(number),
            Number::Double(number) => (number.abs() < i128::MAX as f64).then_some(number as i128),
        }
    }

    pub fn to_value(self, arena: &mut Arena) -> Value {
        match self {
            Number::Int(number) => Value::Int(number),
            Number::Long(number) => Value::Long(number),
            Number::Big(number) => Value::Number(arena.store(itoa::Buffer::new().format(number).as_bytes())),
            Number::Double(number) => Value::Double(number),
        }
    }
}

/// An index, a width or a count of digits. Avro may have typed it as a long.
pub(super) fn small_integer(arena: &Arena, value: Value) -> Option<i32> {
    match Number::of(arena, value)? {
        Number::Int(number) => Some(number),
        Number::Long(number) => number.try_into().ok(),
        _ => None,
    }
}
