//! Converts a scalar to an Avro type, and encodes it.

use std::borrow::Cow;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use num_bigint::BigInt;

use super::DatumError;
use super::schema::{DURATION_FIELDS, Size, Type};
use crate::decimal::{self, Misfit};
use crate::time::{self, NANOS_PER_DAY};
use crate::{Arena, Value};

/// Which values a type takes beside its own. None of them ever changes a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// Only text for what JSON has no other way to spell: base64 for bytes, and ISO 8601 for times.
    Strict,
    /// Also text that is a number or a boolean, and any scalar as text.
    Lenient,
    /// From another schema: text and bytes are each other, and an unknown symbol becomes the enum's default.
    Evolution,
    /// A schema's own default, which has one character per byte.
    Default,
}

pub(super) struct Scalars {
    conversion: Conversion,
    unscaled: String,
}

impl Scalars {
    pub fn new(conversion: Conversion) -> Scalars {
        Scalars { conversion, unscaled: String::new() }
    }

    pub fn write(&mut self, arena: &Arena, of: &Type, value: Value, out: &mut Vec<u8>) -> Result<(), DatumError> {
        let text = || arena.to_text(value);
        let (is_strict, evolves) = (self.conversion == Conversion::Strict, self.conversion == Conversion::Evolution);
        let is_numeric = value.is_number() || matches!(value, Value::Text(_)) && !is_strict;
        match (of, value) {
            (Type::Null, Value::Null) => {}
            (Type::Duration, Value::Object(object)) => {
                for name in DURATION_FIELDS {
                    let count = arena
                        .field(object, name.as_bytes())
                        .ok_or_else(|| mismatch("months, days and millis", value))?;
                    out.extend(u32::try_from(self.integer(arena, count)?).map_err(|_| out_of_range())?.to_le_bytes());
                }
            }
            (_, Value::Null | Value::Array(_) | Value::Object(_)) => return Err(mismatch(name(of), value)),
            (Type::String, Value::Bytes(bytes)) if evolves => write_prefixed(arena.bytes(bytes), out),
            (Type::String, _) if !is_strict => write_prefixed(&text(), out),
            (Type::Uuid, Value::Text(_)) => {
                let uuid =
                    uuid::Uuid::try_parse_ascii(&text()).map_err(|_| DatumError::new("the text is not a UUID"))?;
                out.extend(uuid.as_bytes());
            }
            (Type::Long, Value::Time(_, ticks) | Value::Timestamp(_, ticks) | Value::LocalTimestamp(_, ticks))
                if evolves =>
            {
                write_long(ticks, out);
            }
            (Type::Int, Value::Time(_, ticks)) if evolves => write_long(narrow(ticks)?, out),
            (Type::Int | Type::Long, Value::Date(days)) if evolves => write_long(days.into(), out),
            (Type::Double, Value::Float(number)) if evolves => out.extend(f64::from(number).to_le_bytes()),
            (Type::Boolean, Value::Bool(flag)) => out.push(flag.into()),
            (Type::Boolean, Value::Text(_)) if !is_strict => {
                out.push(parse::<bool>(&text().to_ascii_lowercase()).ok_or_else(|| mismatch(name(of), value))?.into());
            }
            (Type::Int, _) if is_numeric => write_long(narrow(self.integer(arena, value)?)?, out),
            (Type::Long, _) if is_numeric => write_long(self.integer(arena, value)?, out),
            (Type::Float, Value::Float(number)) => out.extend(number.to_le_bytes()),
            (Type::Float, _) if is_numeric => out.extend(floating::<f32>(&text())?.to_le_bytes()),
            (Type::Double, Value::Double(number)) => out.extend(number.to_le_bytes()),
            (Type::Double, _) if is_numeric => out.extend(floating::<f64>(&text())?.to_le_bytes()),
            (Type::Bytes(size), Value::Bytes(bytes)) => write_sized(arena.bytes(bytes), *size, out)?,
            (Type::Bytes(size), Value::Text(_)) => write_sized(&self.decode_bytes(&text())?, *size, out)?,
            (Type::Decimal { size, .. }, Value::Text(_)) if self.conversion == Conversion::Default => {
                write_sized(&self.decode_bytes(&text())?, *size, out)?;
            }
            (Type::Decimal { size, precision, scale }, _) if is_numeric => {
                self.write_decimal(&text(), *size, *precision, *scale, out)?;
            }
            (Type::Enum { symbols, default }, Value::Text(symbol)) => {
                let index = symbols.iter().position(|known| known.as_bytes() == arena.bytes(symbol));
                let index = index.or(default.filter(|_| evolves));
                let unknown = || DatumError::new(format!("the text is none of {}", symbols.join(", ")));
                write_long(index.ok_or_else(unknown)? as i64, out);
            }
            (Type::Date, _) => write_long(narrow(self.ticks(arena, of, NANOS_PER_DAY, value)?)?, out),
            (Type::Time(unit) | Type::Timestamp(unit) | Type::LocalTimestamp(unit), _) => {
                write_long(self.ticks(arena, of, unit.nanos(), value)?, out);
            }
            _ => return Err(mismatch(name(of), value)),
        }
        Ok(())
    }

    fn integer(&mut self, arena: &Arena, value: Value) -> Result<i64, DatumError> {
        let text = match value {
            Value::Int(number) => return Ok(number.into()),
            Value::Long(number) => return Ok(number),
            _ => arena.to_text(value),
        };
        if let Some(number) = parse(&text) {
            return Ok(number);
        }
        match decimal::rescale(&text, 0, 19, &mut self.unscaled) {
            Ok(()) => self.unscaled.parse().map_err(|_| out_of_range()),
            Err(Misfit::NotANumber) => Err(not_a_number()),
            Err(Misfit::TooFine) => Err(DatumError::new("expected a whole number, found a fraction")),
            Err(Misfit::TooLarge) => Err(out_of_range()),
        }
    }

    /// A date, time or timestamp as a count of the type's unit. A plain number is taken to be that count.
    fn ticks(&mut self, arena: &Arena, of: &Type, nanos_per_tick: i64, value: Value) -> Result<i64, DatumError> {
        let is_time = matches!(of, Type::Time(_));
        let nanos = match value {
            _ if value.is_number() => return self.integer(arena, value),
            Value::Time(unit, ticks) if is_time => i128::from(ticks) * i128::from(unit.nanos()),
            Value::Timestamp(unit, ticks) | Value::LocalTimestamp(unit, ticks) if !is_time => {
                i128::from(ticks) * i128::from(unit.nanos())
            }
            Value::Date(days) if !is_time => i128::from(days) * i128::from(NANOS_PER_DAY),
            Value::Text(text) => {
                let text = arena.bytes(text);
                if let Some(count) = parse(text) {
                    return Ok(count);
                }
                let parsed = if is_time { time::parse_time(text) } else { time::parse_timestamp(text) };
                parsed.ok_or_else(|| DatumError::new(format!("the text is not {} in ISO 8601", name(of))))?
            }
            _ => return Err(mismatch(name(of), value)),
        };
        if nanos % i128::from(nanos_per_tick) != 0 {
            return Err(DatumError::new("the time is more precise than its type"));
        }
        i64::try_from(nanos / i128::from(nanos_per_tick)).map_err(|_| out_of_range())
    }

    fn write_decimal(
        &mut self,
        text: &[u8],
        size: Size,
        precision: usize,
        scale: usize,
        out: &mut Vec<u8>,
    ) -> Result<(), DatumError> {
        decimal::rescale(text, scale, precision, &mut self.unscaled).map_err(|misfit| match misfit {
            Misfit::NotANumber => not_a_number(),
            Misfit::TooFine => DatumError::new(format!("the number has more than {scale} decimal places")),
            Misfit::TooLarge => DatumError::new(format!("the number has more than {precision} digits")),
        })?;
        let small =
            self.unscaled.parse::<i64>().map(|number| (number.to_be_bytes(), (number ^ number >> 63).leading_zeros()));
        let bytes = match &small {
            // One of the leading bits must stay, as the sign.
            Ok((bytes, sign_bits)) => Cow::Borrowed(&bytes[(*sign_bits as usize - 1) / 8..]),
            Err(_) => Cow::Owned(self.unscaled.parse::<BigInt>().map_err(|_| not_a_number())?.to_signed_bytes_be()),
        };
        match size {
            Size::Prefixed => write_prefixed(&bytes, out),
            Size::Fixed(length) => {
                let padding = length.checked_sub(bytes.len()).ok_or_else(out_of_range)?;
                out.resize(out.len() + padding, if self.unscaled.starts_with('-') { 0xff } else { 0 });
                out.extend_from_slice(&bytes);
            }
        }
        Ok(())
    }

    fn decode_bytes(&self, text: &[u8]) -> Result<Vec<u8>, DatumError> {
        match self.conversion {
            Conversion::Evolution => Ok(text.into()),
            Conversion::Strict | Conversion::Lenient => {
                STANDARD.decode(text).map_err(|_| DatumError::new("the text is not base64"))
            }
            Conversion::Default => (String::from_utf8_lossy(text).chars())
                .map(|character| u8::try_from(character).map_err(|_| out_of_range()))
                .collect(),
        }
    }
}

fn parse<T: FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.parse().ok()
}

fn floating<F: FromStr + Copy + Into<f64>>(text: &[u8]) -> Result<F, DatumError> {
    let number: F = parse(text).ok_or_else(not_a_number)?;
    if number.into().is_infinite() && text.iter().any(u8::is_ascii_digit) {
        return Err(out_of_range());
    }
    // A fraction is always rounded, but a whole number may be an id.
    if text.len() > 7 && parse::<i128>(text).is_some_and(|whole| number.into() as i128 != whole) {
        return Err(DatumError::new("the whole number has more digits than its type can hold"));
    }
    Ok(number)
}

fn narrow(number: i64) -> Result<i64, DatumError> {
    i32::try_from(number).map(i64::from).map_err(|_| out_of_range())
}

#[inline]
pub(super) fn write_long(number: i64, out: &mut Vec<u8>) {
    let mut zigzag = (number << 1 ^ number >> 63) as u64;
    while zigzag >= 0x80 {
        out.push(zigzag as u8 | 0x80);
        zigzag >>= 7;
    }
    out.push(zigzag as u8);
}

#[inline]
pub(super) fn write_prefixed(bytes: &[u8], out: &mut Vec<u8>) {
    write_long(bytes.len() as i64, out);
    out.extend_from_slice(bytes);
}

fn write_sized(bytes: &[u8], size: Size, out: &mut Vec<u8>) -> Result<(), DatumError> {
    match size {
        Size::Prefixed => write_prefixed(bytes, out),
        Size::Fixed(length) if length == bytes.len() => out.extend_from_slice(bytes),
        Size::Fixed(length) => return Err(DatumError::new(format!("expected {length} bytes, found {}", bytes.len()))),
    }
    Ok(())
}

pub(super) fn mismatch(expected: &str, found: Value) -> DatumError {
    DatumError::new(format!("expected {expected}, found {}", found.kind()))
}

fn not_a_number() -> DatumError {
    DatumError::new("the text is not a number")
}

fn out_of_range() -> DatumError {
    DatumError::new("the value is too large for its type")
}

fn name(of: &Type) -> &'static str {
    match of {
        Type::Null => "null",
        Type::Boolean => "a boolean",
        Type::Int | Type::Long => "a whole number",
        Type::Float | Type::Double | Type::Decimal { .. } => "a number",
        Type::String | Type::Enum { .. } | Type::Uuid => "text",
        Type::Bytes(_) => "bytes",
        Type::Date => "a date",
        Type::Time(_) => "a time",
        Type::Timestamp(_) | Type::LocalTimestamp(_) => "a timestamp",
        Type::Array(_) => "an array",
        Type::Map(_) | Type::Record(_) | Type::Duration => "an object",
        Type::Union(_) => "one of several types",
    }
}
