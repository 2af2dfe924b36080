use std::borrow::Cow;

/// What an expression computes with. Attributes are text, and each function converts as it needs.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Whole(i64),
    Decimal(f64),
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
            Value::Text(text) => text.trim_ascii().eq_ignore_ascii_case(b"true"),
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

    /// `Whole` or `Decimal`, or `Null` for what is not a number.
    pub(super) fn number(&self) -> Value<'static> {
        match self {
            Value::Whole(number) => Value::Whole(*number),
            Value::Decimal(number) => Value::Decimal(*number),
            Value::Text(text) => str::from_utf8(text.trim_ascii()).ok().and_then(parse_number).into(),
            Value::Null | Value::Bool(_) => Value::Null,
        }
    }

    /// A fraction is cut off.
    pub(super) fn whole(&self) -> Option<i64> {
        match self.number() {
            Value::Whole(number) => Some(number),
            Value::Decimal(number) => Some(number as i64),
            _ => None,
        }
    }

    pub(super) fn decimal(&self) -> Option<f64> {
        match self.number() {
            Value::Whole(number) => Some(number as f64),
            Value::Decimal(number) => Some(number),
            _ => None,
        }
    }
}

pub(super) fn parse_number(text: &str) -> Option<Value<'static>> {
    let magnitude = text.strip_prefix(['-', '+']).unwrap_or(text);
    if let Some(hex) = magnitude.strip_prefix("0x").or(magnitude.strip_prefix("0X")) {
        let sign = if text.starts_with('-') { -1 } else { 1 };
        let whole = i64::from_str_radix(hex, 16).ok().map(|number| Value::Whole(number.wrapping_mul(sign)));
        return whole.or_else(|| Some(Value::Decimal(parse_hex_decimal(hex)? * sign as f64)));
    }
    // Rust would also read "inf" and "nan", in any case.
    if !magnitude.starts_with(|first: char| first.is_ascii_digit() || first == '.')
        && !["NaN", "Infinity"].contains(&magnitude)
    {
        return None;
    }
    text.parse().map(Value::Whole).or_else(|_| text.parse().map(Value::Decimal)).ok()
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
