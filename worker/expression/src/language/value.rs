use std::borrow::Cow;

use super::time;
use crate::EvaluationError;
use crate::text::trim;

/// What an expression computes with. Attributes are text, and each function converts as it needs.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Whole(i64),
    Decimal(f64),
    /// Milliseconds since 1970.
    Date(i64),
    /// Nanoseconds since 1970.
    Instant(i128),
    /// Usually UTF-8. Other bytes pass through unchanged.
    Text(Cow<'a, [u8]>),
}

impl<'a> Value<'a> {
    /// Null is empty.
    pub fn text(&self) -> Cow<'_, [u8]> {
        self.borrowed().into_text()
    }

    pub fn into_text(self) -> Cow<'a, [u8]> {
        match self {
            Value::Text(text) => text,
            Value::Null => Cow::Borrowed(b""),
            Value::Bool(flag) => Cow::Borrowed(if flag { b"true" } else { b"false" }),
            Value::Whole(number) => number.to_string().into_bytes().into(),
            Value::Date(millis) => time::date_text(millis).into(),
            Value::Instant(nanos) => time::instant_text(nanos).into(),
            Value::Decimal(number) => {
                let mut text = Vec::new();
                weirline_record::write_double(number, &mut text);
                text.into()
            }
        }
    }

    pub fn is_true(&self) -> bool {
        match self {
            Value::Bool(flag) => *flag,
            Value::Text(text) => text[trim(text)].eq_ignore_ascii_case(b"true"),
            _ => false,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    pub(super) fn borrowed(&self) -> Value<'_> {
        match self {
            Value::Text(text) => Value::Text(Cow::Borrowed(text)),
            other => other.clone(),
        }
    }

    pub(super) fn into_owned(self) -> Value<'static> {
        match self {
            Value::Text(text) => text.into_owned().into(),
            Value::Null => Value::Null,
            Value::Bool(flag) => Value::Bool(flag),
            Value::Whole(number) => Value::Whole(number),
            Value::Decimal(number) => Value::Decimal(number),
            Value::Date(millis) => Value::Date(millis),
            Value::Instant(nanos) => Value::Instant(nanos),
        }
    }

    /// `None` for null.
    pub(super) fn into_optional_text(self) -> Option<Cow<'a, [u8]>> {
        (!self.is_null()).then(|| self.into_text())
    }

    /// Zero for what is not text.
    pub(super) fn text_bytes(&self) -> usize {
        if let Value::Text(text) = self { text.len() } else { 0 }
    }

    /// A date or an instant counts milliseconds.
    pub(super) fn number(&self) -> Result<Option<Number>, EvaluationError> {
        Ok(match self {
            Value::Whole(number) | Value::Date(number) => Some(Number::Whole(*number)),
            Value::Decimal(number) => Some(Number::Decimal(*number)),
            Value::Instant(nanos) => Some(Number::Whole(time::millis(*nanos)?)),
            Value::Text(text) => return str::from_utf8(&text[trim(text)]).map_or(Ok(None), parse_number),
            Value::Null | Value::Bool(_) => None,
        })
    }

    pub(super) fn whole(&self) -> Result<Option<i64>, EvaluationError> {
        Ok(self.number()?.map(Number::whole))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Number {
    Whole(i64),
    Decimal(f64),
}

impl Number {
    /// A fraction is cut off.
    pub fn whole(self) -> i64 {
        match self {
            Number::Whole(number) => number,
            Number::Decimal(number) => number as i64,
        }
    }

    pub fn decimal(self) -> f64 {
        match self {
            Number::Whole(number) => number as f64,
            Number::Decimal(number) => number,
        }
    }
}

/// As in NiFi, a decimal needs a digit after its point: `1.` and `1e3` are not numbers.
pub(super) fn parse_number(text: &str) -> Result<Option<Number>, EvaluationError> {
    let magnitude = text.strip_prefix(['-', '+']).unwrap_or(text);
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let hex = magnitude.strip_prefix("0x").or(magnitude.strip_prefix("0X"));
    let (digits, radix) = hex.map_or((magnitude, 10), |hex| (hex, 16));
    if !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix)) {
        let whole = i128::from_str_radix(digits, radix).ok().and_then(|number| (number * sign).try_into().ok());
        let too_large = || EvaluationError(format!("the number {text:.40} does not fit in 64 bits"));
        return whole.map(|whole| Some(Number::Whole(whole))).ok_or_else(too_large);
    }
    let has_fraction = digits.split_once('.').is_some_and(|(_, after)| after.starts_with(|c: char| c.is_ascii_digit()));
    let decimal = match hex {
        Some(hex) => parse_hex_decimal(hex).map(|number| number * sign as f64),
        None if has_fraction || ["NaN", "Infinity"].contains(&magnitude) => text.parse().ok(),
        None => None,
    };
    Ok(decimal.map(Number::Decimal))
}

/// Java's `F.1p2`: hexadecimal digits, times a power of two.
fn parse_hex_decimal(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    Some(mantissa as f64 * (exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64).exp2())
}

impl From<bool> for Value<'_> {
    fn from(flag: bool) -> Self {
        Value::Bool(flag)
    }
}

impl From<i64> for Value<'_> {
    fn from(number: i64) -> Self {
        Value::Whole(number)
    }
}

impl From<f64> for Value<'_> {
    fn from(number: f64) -> Self {
        Value::Decimal(number)
    }
}

impl From<Number> for Value<'_> {
    fn from(number: Number) -> Self {
        match number {
            Number::Whole(number) => Value::Whole(number),
            Number::Decimal(number) => Value::Decimal(number),
        }
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

impl From<Vec<u8>> for Value<'_> {
    fn from(text: Vec<u8>) -> Self {
        Value::Text(text.into())
    }
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Value::Null, Into::into)
    }
}
