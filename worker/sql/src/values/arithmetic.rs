use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, RoundingMode, Signed, Zero};

use super::Number;
use crate::error::{Error, Result, fail};

/// Java's `DECIMAL64`, with which Calcite divides.
const QUOTIENT_DIGITS: i64 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Number {
    pub fn apply(&self, operation: Arithmetic, other: &Number) -> Result<Number> {
        use Arithmetic::*;
        if matches!(operation, Divide | Remainder) && other.sign().is_eq() {
            fail!("division by zero");
        }
        if let (&Number::Integer(a), &Number::Integer(b)) = (self, other) {
            let result = match operation {
                Add => a.checked_add(b),
                Subtract => a.checked_sub(b),
                Multiply => a.checked_mul(b),
                Divide => a.checked_div(b),
                Remainder => Some(a.wrapping_rem(b)),
            };
            return result.map(Number::Integer).ok_or_else(|| Error::new("integer overflow"));
        }
        if self.is_double() || other.is_double() {
            let (a, b) = (self.to_double(), other.to_double());
            return Number::finite(match operation {
                Add => a + b,
                Subtract => a - b,
                Multiply => a * b,
                Divide => a / b,
                Remainder => a % b,
            });
        }
        if let Some(result) = self.apply_to_small(operation, other) {
            return Ok(result);
        }
        // BigDecimal's operators drop the scale of a zero or a one.
        let (a, b) = (self.to_decimal()?, other.to_decimal()?);
        let (a_scale, b_scale) = (a.fractional_digit_count(), b.fractional_digit_count());
        let scale = a_scale.max(b_scale);
        Number::exact(match operation {
            Add => (a + b).with_scale(scale),
            Subtract => (a - b).with_scale(scale),
            Multiply => (a * b).with_scale(a_scale + b_scale),
            Divide => divide(a, b),
            Remainder => (a % b).with_scale(scale),
        })
    }

    fn apply_to_small(&self, operation: Arithmetic, other: &Number) -> Option<Number> {
        let ((a, a_scale), (b, b_scale)) = (self.small()?, other.small()?);
        let (a, b) = (i128::from(a), i128::from(b));
        let aligned = |combine: fn(i128, i128) -> i128| {
            self.aligned_with(other).map(|(a, b, scale)| Number::scaled(combine(a, b), scale))
        };
        match operation {
            Arithmetic::Add => aligned(|a, b| a + b),
            Arithmetic::Subtract => aligned(|a, b| a - b),
            Arithmetic::Remainder => aligned(|a, b| a % b),
            Arithmetic::Multiply => Some(Number::scaled(a * b, (a_scale + b_scale).into())),
            // Most divisors in practice are such as 100, and leave a few more digits only.
            Arithmetic::Divide => (0..=4).find_map(|extra: u32| {
                let (dividend, scale) =
                    (a * 10i128.pow(extra), (u32::from(a_scale) + extra).checked_sub(b_scale.into())?);
                let is_short = (dividend / b).abs() < 10i128.pow(QUOTIENT_DIGITS as u32);
                (dividend % b == 0 && is_short).then(|| Number::scaled(dividend / b, scale))
            }),
        }
    }
}

/// To [`QUOTIENT_DIGITS`] digits, but never coarser than the dividend.
fn divide(a: BigDecimal, b: BigDecimal) -> BigDecimal {
    let magnitude = a.order_of_magnitude() - b.order_of_magnitude();
    let ((a, a_scale), (b, b_scale)) = (a.into_bigint_and_scale(), b.into_bigint_and_scale());
    let fine_scale = a_scale.max(QUOTIENT_DIGITS - magnitude) + 1;
    let dividend = a * BigInt::from(10).pow((fine_scale - a_scale + b_scale) as u32);
    let (quotient, remainder) = (&dividend / &b, &dividend % &b);
    // One more digit stands for the remainder, so that what is just over a half is not rounded as a half.
    let fine = BigDecimal::new(quotient * 10 + remainder.signum() * b.signum(), fine_scale + 1);
    let scale = a_scale.max(QUOTIENT_DIGITS - 1 - fine.order_of_magnitude());
    let rounded = fine.with_scale_round(scale, RoundingMode::HalfEven);
    if rounded != fine {
        return rounded;
    }
    let needed_scale = if rounded.is_zero() { 0 } else { rounded.normalized().fractional_digit_count() };
    rounded.with_scale(needed_scale.max(a_scale - b_scale))
}
