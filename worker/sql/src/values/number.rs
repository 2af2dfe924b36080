//! Integers, exact decimals and doubles. What fits 64 bits is computed without allocating.

use std::cmp::Ordering;

use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive};
use weirline_record::{Arena, Value};

use super::Workspace;
use crate::error::{Error, Result, fail};

/// On either side of the point.
const MAX_DIGITS: i64 = 1000;
/// Scaling any 64 bits by this much fits 128.
const MAX_SMALL_SCALE: u8 = 18;

#[derive(Clone, Debug)]
pub enum Number {
    Integer(i64),
    /// Unscaled digits and their scale.
    Small(i64, u8),
    Big(Box<BigDecimal>),
    Double(f64),
}

impl Number {
    /// `None` for null and for blank text.
    #[inline]
    pub fn read(arena: &Arena, value: Value) -> Result<Option<Number>> {
        Ok(Some(match value {
            Value::Null => return Ok(None),
            Value::Int(number) => Number::Integer(number.into()),
            Value::Long(number) => Number::Integer(number),
            Value::Double(number) => Number::Double(number),
            // By way of its digits, so that a float 1.1 equals 1.1.
            Value::Float(number) => Number::Double(number.to_string().parse().unwrap_or(f64::NAN)),
            Value::Decimal { unscaled, scale } => Number::scaled(unscaled.into(), scale.into()),
            Value::Number(span) | Value::Text(span) => match arena.bytes(span).trim_ascii() {
                [] => return Ok(None),
                text => Number::parse(text)?.ok_or_else(|| Error::unreadable(arena, value, "a number"))?,
            },
            _ => return Err(Error::unreadable(arena, value, "a number")),
        }))
    }

    #[inline]
    pub fn parse(text: &[u8]) -> Result<Option<Number>> {
        Number::parse_short(text).map_or_else(|| Number::parse_long(text), |number| Ok(Some(number)))
    }

    #[inline]
    fn parse_short(text: &[u8]) -> Option<Number> {
        let (sign, digits) = text.strip_prefix(b"-").map_or((1, text), |digits| (-1, digits));
        if digits.len() > MAX_SMALL_SCALE.into() || !digits.last()?.is_ascii_digit() {
            return None;
        }
        let (mut unscaled, mut scale) = (0, None);
        for (place, &byte) in digits.iter().enumerate() {
            match byte {
                b'0'..=b'9' => unscaled = unscaled * 10 + i64::from(byte - b'0'),
                b'.' if scale.is_none() => scale = Some((digits.len() - place - 1) as u8),
                _ => return None,
            }
        }
        Some(scale.map_or(Number::Integer(sign * unscaled), |scale| Number::Small(sign * unscaled, scale)))
    }

    fn parse_long(text: &[u8]) -> Result<Option<Number>> {
        // Rust's grammar for floats is SQL's, apart from words such as `inf`. BigDecimal's own is looser.
        let is_number = |text: &&str| text.parse::<f64>().is_ok() && text.contains(|c: char| c.is_ascii_digit());
        let Some(text) = str::from_utf8(text).ok().filter(is_number) else { return Ok(None) };
        if let Ok(integer) = text.parse() {
            return Ok(Some(Number::Integer(integer)));
        }
        let decimal = (text.len() as i64 <= 3 * MAX_DIGITS).then(|| text.parse().ok()).flatten();
        Number::exact(decimal.ok_or_else(too_long)?).map(Some)
    }

    #[inline]
    pub(super) fn scaled(unscaled: i128, scale: u32) -> Number {
        match i64::try_from(unscaled) {
            Ok(unscaled) if scale <= MAX_SMALL_SCALE.into() => Number::Small(unscaled, scale as u8),
            _ => Number::Big(Box::new(BigDecimal::new(unscaled.into(), scale.into()))),
        }
    }

    pub(super) fn exact(decimal: BigDecimal) -> Result<Number> {
        let scale = decimal.fractional_digit_count();
        if !(-MAX_DIGITS..=MAX_DIGITS).contains(&scale) || decimal.order_of_magnitude() >= MAX_DIGITS {
            return Err(too_long());
        }
        let decimal = if scale < 0 { decimal.with_scale(0) } else { decimal };
        let small = decimal.as_bigint_and_scale().0.to_i64();
        Ok(small
            .map_or_else(|| Number::Big(Box::new(decimal)), |small| Number::scaled(small.into(), scale.max(0) as u32)))
    }

    pub fn finite(number: f64) -> Result<Number> {
        if !number.is_finite() {
            fail!("the result is not a finite number");
        }
        Ok(Number::Double(number))
    }

    #[inline]
    pub fn store(self, workspace: &mut Workspace) -> Result<Value> {
        Ok(match self {
            Number::Integer(number) => Value::Long(number),
            Number::Small(unscaled, scale) => Value::Decimal { unscaled, scale },
            Number::Double(number) => Value::Double(number),
            Number::Big(decimal) => {
                let text = decimal.to_plain_string();
                workspace.spend(text.len())?;
                Value::Number(workspace.arena.store(text.as_bytes()))
            }
        })
    }

    #[inline]
    pub fn small(&self) -> Option<(i64, u8)> {
        match *self {
            Number::Integer(number) => Some((number, 0)),
            Number::Small(unscaled, scale) => Some((unscaled, scale)),
            _ => None,
        }
    }

    /// A double gives its shortest digits.
    pub fn to_decimal(&self) -> Result<BigDecimal> {
        match self {
            Number::Integer(number) => Ok(BigDecimal::from(*number)),
            Number::Small(unscaled, scale) => Ok(BigDecimal::new((*unscaled).into(), (*scale).into())),
            Number::Big(decimal) => Ok(BigDecimal::clone(decimal)),
            Number::Double(number) => {
                format!("{number:e}").parse().map_err(|_| Error::new(format!("{number} is not an exact number")))
            }
        }
    }

    /// The same number, of a type that divides without truncating.
    pub fn into_exact(self) -> Result<Number> {
        match self {
            Number::Integer(number) => Ok(Number::Small(number, 0)),
            Number::Double(_) => Number::exact(self.to_decimal()?),
            _ => Ok(self),
        }
    }

    pub fn to_double(&self) -> f64 {
        let nearest = |text: String| text.parse().unwrap_or(f64::NAN);
        match *self {
            Number::Integer(number) => number as f64,
            Number::Double(number) => number,
            // Both sides are exact, so the quotient is the nearest double.
            Number::Small(unscaled, scale) if unscaled.unsigned_abs() < 1 << 53 => {
                unscaled as f64 / 10i64.pow(scale.into()) as f64
            }
            Number::Small(unscaled, scale) => nearest(format!("{unscaled}e-{scale}")),
            Number::Big(ref decimal) => nearest(decimal.to_scientific_notation()),
        }
    }

    /// Drops the fraction. `None` if the rest does not fit.
    pub fn to_integer(&self) -> Option<i64> {
        match *self {
            Number::Integer(number) => Some(number),
            Number::Small(unscaled, scale) => Some(unscaled / 10i64.pow(scale.into())),
            Number::Big(ref decimal) => decimal.with_scale(0).into_bigint_and_scale().0.to_i64(),
            Number::Double(number) => number.to_i64(),
        }
    }

    /// NaN is above every other number.
    #[inline]
    pub fn compare(&self, other: &Number) -> Ordering {
        if let Some((a, b, _)) = self.aligned_with(other) {
            return a.cmp(&b);
        }
        if !self.is_double()
            && !other.is_double()
            && let (Ok(a), Ok(b)) = (self.to_decimal(), other.to_decimal())
        {
            return a.cmp(&b);
        }
        let (a, b) = (self.to_double(), other.to_double());
        a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
    }

    pub fn sign(&self) -> Ordering {
        self.compare(&Number::Integer(0))
    }

    pub(super) fn is_double(&self) -> bool {
        matches!(self, Number::Double(_))
    }

    #[inline]
    pub(super) fn aligned_with(&self, other: &Number) -> Option<(i128, i128, u32)> {
        let ((a, a_scale), (b, b_scale)) = (self.small()?, other.small()?);
        let scale = a_scale.max(b_scale);
        let widen = |unscaled: i64, own: u8| i128::from(unscaled) * i128::from(10i64.pow((scale - own).into()));
        Some((widen(a, a_scale), widen(b, b_scale), scale.into()))
    }

    /// To `scale` digits after the point, if it has more. The type stays.
    pub fn round(&self, scale: i64, mode: RoundingMode) -> Result<Number> {
        let scale = scale.clamp(-MAX_DIGITS - 1, MAX_DIGITS);
        if self.small().is_some_and(|(_, own)| i64::from(own) <= scale) {
            return Ok(self.clone());
        }
        let decimal = self.to_decimal()?;
        let scale = scale.min(decimal.fractional_digit_count());
        let rounded = Number::exact(decimal.with_scale_round(scale, mode).with_scale(scale.max(0)))?;
        match self {
            Number::Integer(_) => {
                rounded.to_integer().map(Number::Integer).ok_or_else(|| Error::new("integer overflow"))
            }
            Number::Double(_) => Number::finite(rounded.to_double()),
            _ => Ok(rounded),
        }
    }

    /// With exactly `scale` digits after the point. `None` if that takes more than `precision` in all.
    pub fn fit(&self, precision: u16, scale: u16) -> Result<Option<Number>> {
        if let Some((unscaled, own_scale)) = self.small()
            && let Some(padding) = u32::from(scale).checked_sub(own_scale.into()).filter(|&padding| padding <= 18)
        {
            let unscaled = i128::from(unscaled) * 10i128.pow(padding);
            let fits = unscaled.abs().checked_ilog10().is_none_or(|magnitude| magnitude < precision.into());
            return Ok(fits.then(|| Number::scaled(unscaled, scale.into())));
        }
        let decimal = self.to_decimal()?.with_scale_round(scale.into(), RoundingMode::HalfUp);
        (decimal.digits() <= precision.into()).then(|| Number::exact(decimal)).transpose()
    }
}

fn too_long() -> Error {
    Error::new(format!("a number has more than {MAX_DIGITS} digits before or after its point"))
}
