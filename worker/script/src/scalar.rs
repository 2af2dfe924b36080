//! Which numbers a script may have as doubles, and how a copied value gets its spelling and type back.

use std::str::FromStr;

use bigdecimal::BigDecimal;
use foldhash::HashMap;
use weirline_record::{Arena, Span, Value};

/// 2^53. From here on, a double may be another whole number rounded.
pub(crate) const FIRST_UNSAFE_INTEGER: f64 = (1u64 << 53) as f64;
/// A double keeps every number of this many digits.
const DOUBLE_DIGITS: usize = 15;
/// Longer text is not worth comparing with a double.
const LONGEST_SPELLING: usize = 400;

/// `None` if something would be lost.
pub(crate) fn to_double(arena: &Arena, value: Value) -> Option<f64> {
    let number = match value {
        Value::Int(number) => number.into(),
        Value::Long(number) => number as f64,
        Value::Double(number) => number,
        Value::Float(number) if !number.is_finite() => number.into(),
        _ if value.is_number() => return parse_double(str::from_utf8(&arena.to_text(value)).ok()?),
        _ => return None,
    };
    (number.abs() < FIRST_UNSAFE_INTEGER || !number.is_finite()).then_some(number)
}

/// The double whose shortest spelling is the same number as `text`.
pub(crate) fn parse_double(text: &str) -> Option<f64> {
    let number = text.parse::<f64>().ok().filter(|number| number.abs() < FIRST_UNSAFE_INTEGER)?;
    let is_short = text.len() <= DOUBLE_DIGITS && !text.contains(['e', 'E']);
    let normalized =
        |text: &str| BigDecimal::from_str(text).ok().map(|decimal| decimal.normalized().into_bigint_and_exponent());
    let is_same = || text.len() <= LONGEST_SPELLING && normalized(text) == normalized(&format!("{number:e}"));
    (is_short || is_same()).then_some(number)
}

/// The values that were read and that Luau holds in a plainer form: `1.10` as 1.1, a timestamp as text.
#[derive(Default)]
pub(crate) struct Origins {
    numbers: HashMap<u64, (Value, Option<Span>)>,
    texts: HashMap<Vec<u8>, Value>,
}

impl Origins {
    pub fn clear(&mut self) {
        self.numbers.clear();
        self.texts.clear();
    }

    /// Whether that took a new entry.
    pub fn note_number(&mut self, arena: &Arena, number: f64, value: Value, key: Option<Span>) -> bool {
        let is_plain = match value {
            Value::Int(_) | Value::Long(_) => true,
            Value::Number(span) => arena.bytes(span).iter().all(u8::is_ascii_digit),
            _ => false,
        };
        !is_plain && self.numbers.insert(number.to_bits(), (value, key)).is_none()
    }

    pub fn note_text(&mut self, text: Vec<u8>, value: Value) -> bool {
        self.texts.insert(text, value).is_none()
    }

    /// A count may equal a `0.00` by chance, so a whole number is taken for a copy only under the same key.
    pub fn of_number(&self, arena: &Arena, number: f64, key: Option<&[u8]>) -> Option<Value> {
        let &(value, read_under) = self.numbers.get(&number.to_bits())?;
        (number.fract() != 0.0 || read_under.map(|key| arena.bytes(key)) == key).then_some(value)
    }

    pub fn of_text(&self, text: &[u8]) -> Option<Value> {
        self.texts.get(text).copied()
    }
}
