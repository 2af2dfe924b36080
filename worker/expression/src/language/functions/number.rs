//! Arithmetic as in Java: 64-bit integers that wrap, unless one side is a decimal.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use super::{Arguments, Function, Outcome, Value, condition, function, generator};
use crate::EvaluationError;

static NEXT_INT: AtomicI64 = AtomicI64::new(0);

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
    function("toNumber", 0..=0, |subject, _| Ok(subject.whole().into())),
    function("toDecimal", 0..=0, |subject, _| Ok(subject.decimal().into())),
    generator("nextInt", |_, _| Ok(NEXT_INT.fetch_add(1, Relaxed).into())),
];

fn compare<'a>(subject: Value<'a>, arguments: Arguments<'a>, holds: fn(Ordering) -> bool) -> Outcome<'a> {
    let ordering = match (subject.number(), arguments.get(0)?.number()) {
        (Value::Whole(left), Value::Whole(right)) => Some(left.cmp(&right)),
        (left, right) => left.decimal().zip(right.decimal()).and_then(|(left, right)| left.partial_cmp(&right)),
    };
    Ok(ordering.is_some_and(holds).into())
}

fn calculate<'a>(
    subject: Value<'a>,
    arguments: Arguments<'a>,
    whole: fn(i64, i64) -> Option<i64>,
    decimal: fn(f64, f64) -> f64,
) -> Outcome<'a> {
    match (subject.number(), arguments.get(0)?.number()) {
        (Value::Whole(left), Value::Whole(right)) => {
            whole(left, right).map(Value::Whole).ok_or_else(|| EvaluationError("division by zero".into()))
        }
        (left, right) => Ok(left.decimal().zip(right.decimal()).map(|(left, right)| decimal(left, right)).into()),
    }
}
