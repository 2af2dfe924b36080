//! The comparisons of a predicate.

use std::cmp::Ordering;

use weirline_record::{Arena, Value};

use super::tree::Operator;

pub(super) fn holds(arena: &Arena, left: Value, operator: Operator, right: Value) -> bool {
    match operator {
        Operator::Equal => equal(arena, left, right),
        Operator::NotEqual => !equal(arena, left, right),
        Operator::Ordered(holds) => order(arena, left, right).is_some_and(holds),
    }
}

/// Two texts compare as text, so `'007'` is not `'7'`. Text beside a number is read as a number.
fn equal(arena: &Arena, left: Value, right: Value) -> bool {
    match (left, right) {
        (Value::Array(left), Value::Array(right)) => {
            let (left, right) = (arena.items(left), arena.items(right));
            left.len() == right.len() && left.iter().zip(right).all(|(&left, &right)| equal(arena, left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            arena.values(left).len() == arena.values(right).len()
                && (arena.fields(left))
                    .all(|(name, value)| arena.field(right, name).is_some_and(|other| equal(arena, value, other)))
        }
        _ if left.is_null() || right.is_null() => left.is_null() && right.is_null(),
        _ if left.is_number() || right.is_number() => order(arena, left, right).is_some_and(Ordering::is_eq),
        _ => arena.to_text(left) == arena.to_text(right),
    }
}

/// Only numbers, and text that spells them, have an order.
fn order(arena: &Arena, left: Value, right: Value) -> Option<Ordering> {
    let (left, right) = (arena.to_text(left), arena.to_text(right));
    let (left, right) = (str::from_utf8(&left).ok()?, str::from_utf8(&right).ok()?);
    match (left.parse::<i128>(), right.parse::<i128>()) {
        (Ok(left), Ok(right)) => Some(left.cmp(&right)),
        _ => left.parse::<f64>().ok()?.partial_cmp(&right.parse().ok()?),
    }
}
