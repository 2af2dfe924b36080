//! Values as plain text, for cells, keys and attributes.

use std::borrow::Cow;
use std::fmt::LowerExp;
use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::{Arena, Value, decimal, json, time};

impl Arena {
    /// Appends `value` as JSON spells it, but with no quotes or escapes around a scalar. Null appends nothing.
    #[inline(always)]
    pub fn write_text(&self, value: Value, out: &mut Vec<u8>) {
        match value {
            Value::Text(span) | Value::Number(span) => out.extend_from_slice(self.bytes(span)),
            _ => self.write_converted(value, out),
        }
    }

    fn write_converted(&self, value: Value, out: &mut Vec<u8>) {
        match value {
            Value::Null => {}
            Value::Text(_) | Value::Number(_) => self.write_text(value, out),
            Value::Bool(flag) => out.extend_from_slice(if flag { b"true" } else { b"false" }),
            Value::Int(number) => write_integer(number.into(), out),
            Value::Long(number) => write_integer(number, out),
            Value::Float(number) => write_as_java(number, out),
            Value::Double(number) => write_as_java(number, out),
            Value::Decimal { unscaled, scale } => {
                decimal::write(itoa::Buffer::new().format(unscaled), scale.into(), out);
            }
            Value::Bytes(span) => out.extend_from_slice(STANDARD.encode(self.bytes(span)).as_bytes()),
            Value::Date(days) => time::write_date(days, out),
            Value::Time(unit, ticks) => time::write_time(ticks, unit, out),
            Value::Timestamp(unit, ticks) => time::write_timestamp(ticks, unit, Some(b'Z'), out),
            Value::LocalTimestamp(unit, ticks) => time::write_timestamp(ticks, unit, None, out),
            Value::Array(_) | Value::Object(_) => json::write(self, value, out),
        }
    }

    /// [`Arena::write_text`], without a copy where the arena has the text already.
    #[inline]
    pub fn to_text(&self, value: Value) -> Cow<'_, [u8]> {
        match value {
            Value::Text(span) | Value::Number(span) => Cow::Borrowed(self.bytes(span)),
            _ => {
                let mut text = Vec::new();
                self.write_converted(value, &mut text);
                Cow::Owned(text)
            }
        }
    }

    /// [`Arena::to_text`], except that bytes stay as they are.
    #[inline]
    pub fn to_key(&self, value: Value) -> Cow<'_, [u8]> {
        match value {
            Value::Bytes(span) => Cow::Borrowed(self.bytes(span)),
            _ => self.to_text(value),
        }
    }
}

#[inline]
pub(crate) fn write_integer(number: i64, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Appends `number` as Java's `Double.toString` spells it: `3.0`, `0.001`, `1.0E7`.
pub fn write_double(number: f64, out: &mut Vec<u8>) {
    write_as_java(number, out);
}

fn write_as_java<F: Copy + Into<f64> + LowerExp + std::fmt::Debug>(number: F, out: &mut Vec<u8>) {
    let wide: f64 = number.into();
    let written = if wide.is_infinite() {
        write!(out, "{}Infinity", if wide < 0.0 { "-" } else { "" })
    } else if wide.is_nan() || wide == 0.0 || (1e-3..1e7).contains(&wide.abs()) {
        write!(out, "{number:?}")
    } else {
        let scientific = format!("{number:e}");
        let (digits, exponent) = scientific.split_once('e').expect("this format always has an exponent");
        write!(out, "{digits}{}E{exponent}", if digits.contains('.') { "" } else { ".0" })
    };
    written.expect("a vector takes every write");
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::TimeUnit;

    #[test]
    fn scalars_are_spelt_as_java_spells_them() {
        let cases = [
            (Value::Double(3.0), "3.0"),
            (Value::Double(0.001), "0.001"),
            (Value::Double(1e7), "1.0E7"),
            (Value::Double(-1.25e-4), "-1.25E-4"),
            (Value::Double(f64::NEG_INFINITY), "-Infinity"),
            (Value::Float(1.1), "1.1"),
            (Value::Decimal { unscaled: 110, scale: 2 }, "1.10"),
            (Value::Decimal { unscaled: -5, scale: 3 }, "-0.005"),
            (Value::Decimal { unscaled: 42, scale: 0 }, "42"),
            (Value::Date(-1), "1969-12-31"),
            (Value::Time(TimeUnit::Millis, 3_723_004), "01:02:03.004"),
            (Value::Timestamp(TimeUnit::Millis, 1_700_000_000_000), "2023-11-14T22:13:20Z"),
            (Value::Timestamp(TimeUnit::Millis, -1), "1969-12-31T23:59:59.999Z"),
            (Value::Timestamp(TimeUnit::Micros, 1_700_000_000_120_000), "2023-11-14T22:13:20.120Z"),
            (Value::Timestamp(TimeUnit::Micros, 1_700_000_000_123_456), "2023-11-14T22:13:20.123456Z"),
            (Value::LocalTimestamp(TimeUnit::Nanos, 1), "1970-01-01T00:00:00.000000001"),
            (Value::Timestamp(TimeUnit::Millis, 253_402_300_799_999), "9999-12-31T23:59:59.999Z"),
            (Value::Timestamp(TimeUnit::Millis, i64::MAX), "9223372036854775807"),
        ];
        for (value, expected) in cases {
            assert_eq!(Arena::default().to_text(value), expected.as_bytes(), "{expected}");
        }
    }
}
