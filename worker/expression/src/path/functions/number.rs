//! Arithmetic. Whole numbers are Java's longs, decimals are exact, and only a float makes the result a float.

use std::num::NonZero;

use bigdecimal::{BigDecimal, RoundingMode, Zero};
use bstr::ByteSlice;
use weirline_record::Value;

use super::Call;
use super::function::{Function, function};
use crate::fields::{Outcome, compare_numbers, fail};
use crate::path::convert::text_of;
use crate::path::evaluate::{Fields, one};

/// Bounds both the digits and the exponent of a number.
const MAX_DIGITS: usize = 1000;
/// Of a quotient that does not end, as in IEEE's decimal128.
const QUOTIENT_DIGITS: NonZero<u64> = NonZero::new(34).unwrap();

pub(super) static FUNCTIONS: &[Function] = &[
    function("toNumber", 1..=1, to_number),
    function("add", 2..=2, |call| calculate(call, Operation::Add)),
    function("subtract", 2..=2, |call| calculate(call, Operation::Subtract)),
    function("multiply", 2..=2, |call| calculate(call, Operation::Multiply)),
    function("divide", 2..=2, |call| calculate(call, Operation::Divide)),
];

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

enum Number {
    Long(i64),
    /// With a scale of zero if it was spelt as a whole number, and otherwise of at least one.
    Exact(BigDecimal),
    Float(f64),
}

impl Number {
    fn read(call: &mut Call, value: Value) -> Outcome<Number> {
        match value {
            Value::Int(number) => return Ok(Number::Long(number.into())),
            Value::Long(number) => return Ok(Number::Long(number)),
            Value::Float(number) => return Ok(Number::Float(number.into())),
            Value::Double(number) => return Ok(Number::Float(number)),
            _ if value.is_container() => return fail(format!("{} is not a number", value.kind())),
            _ => call.run.budget.read(value)?,
        }
        let text = text_of(call.run.arena, value);
        let text = text.to_str_lossy();
        if let Ok(number) = text.parse() {
            return Ok(Number::Long(number));
        }
        if compare_numbers(text.as_bytes(), b"0").is_none() || text.ends_with("Infinity") {
            return fail(format!("`{text:.40}` is not a number"));
        }
        let exact = (text.len() <= MAX_DIGITS).then(|| text.parse::<BigDecimal>().ok()).flatten();
        let Some(exact) = exact.filter(|exact| exact.fractional_digit_count().unsigned_abs() <= MAX_DIGITS as u64)
        else {
            return fail(format!("`{text:.40}` has more than {MAX_DIGITS} digits"));
        };
        let exact = if text.contains(['.', 'e', 'E']) { with_fraction(exact) } else { exact };
        call.run.budget.spend(exact.digits() as usize)?;
        Ok(Number::Exact(exact))
    }

    fn to_float(&self) -> f64 {
        match self {
            Number::Long(number) => *number as f64,
            Number::Exact(number) => number.to_plain_string().parse().unwrap_or(f64::NAN),
            Number::Float(number) => *number,
        }
    }

    fn is_zero(&self) -> bool {
        match self {
            Number::Exact(number) => number.is_zero(),
            _ => self.to_float() == 0.0,
        }
    }

    fn into_exact(self) -> Option<BigDecimal> {
        match self {
            Number::Long(number) => Some(number.into()),
            Number::Exact(number) => Some(number),
            Number::Float(_) => None,
        }
    }

    fn into_value(self, call: &mut Call) -> Outcome<Value> {
        match self {
            Number::Long(number) => Ok(Value::Long(number)),
            Number::Exact(number) => call.store(number.to_plain_string().as_bytes()).map(Value::Number),
            Number::Float(number) => Ok(Value::Double(number)),
        }
    }
}

fn with_fraction(number: BigDecimal) -> BigDecimal {
    if number.fractional_digit_count() < 1 { number.with_scale(1) } else { number }
}

fn operand(call: &mut Call, place: usize) -> Outcome<Value> {
    call.first(place)?.map_or_else(|| fail("an operand selects nothing"), Ok)
}

fn to_number(call: &mut Call) -> Outcome<Fields> {
    let value = operand(call, 0)?;
    one(if value.is_null() || value.is_number() { value } else { Number::read(call, value)?.into_value(call)? })
}

fn calculate(call: &mut Call, operation: Operation) -> Outcome<Fields> {
    let (left, right) = (operand(call, 0)?, operand(call, 1)?);
    if left.is_null() || right.is_null() {
        return Ok(Fields::new());
    }
    let (left, right) = (Number::read(call, left)?, Number::read(call, right)?);
    if operation == Operation::Divide && right.is_zero() {
        return fail("division by zero");
    }
    let result = match (left, right) {
        (Number::Long(left), Number::Long(right)) => Number::Long(operation.of_longs(left, right)),
        (left @ Number::Float(_), right) | (left, right @ Number::Float(_)) => {
            Number::Float(operation.of_floats(left.to_float(), right.to_float()))
        }
        (left, right) => {
            let (left, right) = left.into_exact().zip(right.into_exact()).expect("neither is a float");
            Number::Exact(operation.of_decimals(&left, &right))
        }
    };
    one(result.into_value(call)?)
}

impl Operation {
    fn of_longs(self, left: i64, right: i64) -> i64 {
        match self {
            Operation::Add => left.wrapping_add(right),
            Operation::Subtract => left.wrapping_sub(right),
            Operation::Multiply => left.wrapping_mul(right),
            Operation::Divide => left.wrapping_div(right),
        }
    }

    fn of_floats(self, left: f64, right: f64) -> f64 {
        match self {
            Operation::Add => left + right,
            Operation::Subtract => left - right,
            Operation::Multiply => left * right,
            Operation::Divide => left / right,
        }
    }

    /// The scale is set here, because the library drops it where an operand is zero or one.
    fn of_decimals(self, left: &BigDecimal, right: &BigDecimal) -> BigDecimal {
        let (left_scale, right_scale) = (left.fractional_digit_count(), right.fractional_digit_count());
        match self {
            Operation::Add => (left + right).with_scale(left_scale.max(right_scale)),
            Operation::Subtract => (left - right).with_scale(left_scale.max(right_scale)),
            Operation::Multiply => (left * right).with_scale(left_scale + right_scale),
            Operation::Divide if left_scale == 0 && right_scale == 0 => {
                (left.as_bigint_and_exponent().0 / right.as_bigint_and_exponent().0).into()
            }
            Operation::Divide => {
                let digits = NonZero::new(left.digits()).map_or(QUOTIENT_DIGITS, |digits| digits.max(QUOTIENT_DIGITS));
                let quotient = (left / right).with_precision_round(digits, RoundingMode::HalfEven).normalized();
                quotient.with_scale(quotient.fractional_digit_count().max(left_scale - right_scale).max(1))
            }
        }
    }
}
