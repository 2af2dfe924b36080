//! Arithmetic as in Java: 64-bit integers that wrap, unless one side is a decimal.

use std::cmp::Ordering;
use std::iter::successors;

use super::{Arguments, EvaluationError, Function, Number, Outcome, Value, condition, function};
use crate::text::padding;

pub(super) static FUNCTIONS: &[Function] = &[
    condition("gt", 1..=1, |subject, arguments| compare(subject, arguments, Ordering::is_gt)),
    condition("ge", 1..=1, |subject, arguments| compare(subject, arguments, Ordering::is_ge)),
    condition("lt", 1..=1, |subject, arguments| compare(subject, arguments, Ordering::is_lt)),
    condition("le", 1..=1, |subject, arguments| compare(subject, arguments, Ordering::is_le)),
    function("plus", 1..=1, |subject, arguments| {
        calculate(subject, arguments, |a, b| Some(a.wrapping_add(b)), |a, b| a + b)
    }),
    function("minus", 1..=1, |subject, arguments| {
        calculate(subject, arguments, |a, b| Some(a.wrapping_sub(b)), |a, b| a - b)
    }),
    function("multiply", 1..=1, |subject, arguments| {
        calculate(subject, arguments, |a, b| Some(a.wrapping_mul(b)), |a, b| a * b)
    }),
    function("divide", 1..=1, |subject, arguments| {
        calculate(subject, arguments, |a, b| (b != 0).then(|| a.wrapping_div(b)), |a, b| a / b)
    }),
    function("mod", 1..=1, |subject, arguments| {
        calculate(subject, arguments, |a, b| (b != 0).then(|| a.wrapping_rem(b)), |a, b| a % b)
    }),
    function("toNumber", 0..=0, |subject, _| Ok(subject.whole()?.into())),
    function("toDecimal", 0..=0, |subject, _| Ok(subject.number()?.map(Number::decimal).into())),
    function("toRadix", 1..=2, to_radix),
    function("fromRadix", 1..=1, from_radix),
];

fn compare<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>, holds: fn(Ordering) -> bool) -> Outcome<'a> {
    let ordering = subject.number()?.zip(arguments.get(0)?.number()?).and_then(|sides| match sides {
        (Number::Whole(left), Number::Whole(right)) => Some(left.cmp(&right)),
        (left, right) => left.decimal().partial_cmp(&right.decimal()),
    });
    Ok(ordering.is_some_and(holds).into())
}

fn calculate<'a>(
    subject: Value<'a>,
    arguments: Arguments<'a, '_>,
    whole: fn(i64, i64) -> Option<i64>,
    decimal: fn(f64, f64) -> f64,
) -> Outcome<'a> {
    match subject.number()?.zip(arguments.get(0)?.number()?) {
        Some((Number::Whole(left), Number::Whole(right))) => {
            whole(left, right).map(Value::Whole).ok_or_else(|| EvaluationError::new("division by zero"))
        }
        sides => Ok(sides.map(|(left, right)| decimal(left.decimal(), right.decimal())).into()),
    }
}

fn valid_radix(radix: i64) -> Option<u32> {
    (2..=36).contains(&radix).then_some(radix as u32)
}

/// As in Java, a radix out of range means 10.
fn to_radix<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>) -> Outcome<'a> {
    let Some((number, radix)) = subject.whole()?.zip(arguments.get(0)?.whole()?) else { return Ok(Value::Null) };
    let radix = valid_radix(radix).unwrap_or(10);
    let quotients = successors(Some(number.unsigned_abs()), |rest| Some(rest / u64::from(radix)).filter(|&it| it > 0));
    let digits = quotients.filter_map(|rest| char::from_digit((rest % u64::from(radix)) as u32, radix));
    let mut text: Vec<u8> = digits.map(|digit| digit as u8).chain((number < 0).then_some(b'-')).collect();
    let width = arguments.get(1)?.whole()?.unwrap_or(0);
    text.extend(padding(&text, width.try_into().unwrap_or(0), b"0")?);
    text.reverse();
    Ok(text.into())
}

fn from_radix<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>) -> Outcome<'a> {
    let Some((text, radix)) = subject.into_optional_text().zip(arguments.get(0)?.whole()?) else {
        return Ok(Value::Null);
    };
    let radix = valid_radix(radix).ok_or_else(|| arguments.fault(0, "is not from 2 to 36"))?;
    let text = String::from_utf8_lossy(&text);
    let refuse = |_| EvaluationError(format!("`{text:.80}` is no 64-bit number in base {radix}"));
    i64::from_str_radix(&text, radix).map(Value::Whole).map_err(refuse)
}
