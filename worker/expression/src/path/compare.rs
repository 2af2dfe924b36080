//! The comparisons of a predicate.

use std::cmp::Ordering;

use foldhash::HashMap;
use weirline_record::{Arena, Value};

use super::convert::{epoch_nanos, text_of};
use super::tree::Operator;
use crate::fields::{Budget, Outcome, compare_numbers};

pub(super) fn holds(
    arena: &Arena,
    budget: &mut Budget,
    left: Value,
    operator: Operator,
    right: Value,
) -> Outcome<bool> {
    budget.read_whole(arena, left, 0)?;
    budget.read_whole(arena, right, 0)?;
    Ok(match operator {
        _ if left.is_null() => false,
        Operator::Equal => equal(arena, left, right),
        // As in NiFi, a number is never unequal to something that is not one.
        Operator::NotEqual => left.is_number() == right.is_number() && !equal(arena, left, right),
        Operator::Ordered(holds) => order(arena, left, right).is_some_and(holds),
    })
}

fn equal(arena: &Arena, left: Value, right: Value) -> bool {
    match (left, right) {
        (Value::Array(left), Value::Array(right)) => {
            let (left, right) = (arena.items(left), arena.items(right));
            left.len() == right.len() && left.iter().zip(right).all(|(&left, &right)| equal(arena, left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            let others: HashMap<&[u8], Value> = arena.fields(right).collect();
            arena.values(left).len() == others.len()
                && arena
                    .fields(left)
                    .all(|(name, value)| others.get(name).is_some_and(|&other| equal(arena, value, other)))
        }
        (Value::Null | Value::Bool(_) | Value::Array(_) | Value::Object(_), _)
        | (_, Value::Null | Value::Bool(_) | Value::Array(_) | Value::Object(_)) => left == right,
        (Value::Text(_) | Value::Bytes(_), _) | (_, Value::Text(_) | Value::Bytes(_)) => {
            // NiFi compares a number with text by its spelling, and has dropped the last zero of 1.10 by then.
            let (left_text, right_text) = (arena.to_key(left), arena.to_key(right));
            let are_decimals =
                (left.is_number() || right.is_number()) && left_text.contains(&b'.') && right_text.contains(&b'.');
            left_text == right_text || (are_decimals && order(arena, left, right) == Some(Ordering::Equal))
        }
        _ => order(arena, left, right) == Some(Ordering::Equal),
    }
}

/// Numbers, text that spells them, and dates have an order.
fn order(arena: &Arena, left: Value, right: Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Int(left), Value::Long(right)) => Some(i64::from(left).cmp(&right)),
        (Value::Long(left), Value::Long(right)) => Some(left.cmp(&right)),
        _ if let (Some(left), Some(right)) = (epoch_nanos(left), epoch_nanos(right)) => Some(left.cmp(&right)),
        _ => {
            let (mut left_digits, mut right_digits) = (itoa::Buffer::new(), itoa::Buffer::new());
            compare_numbers(&spell(arena, left, &mut left_digits), &spell(arena, right, &mut right_digits))
        }
    }
}

/// A whole constant beside a number from JSON is the usual comparison, and needs no allocation.
fn spell<'a>(arena: &'a Arena, value: Value, digits: &'a mut itoa::Buffer) -> std::borrow::Cow<'a, [u8]> {
    if let Value::Long(number) = value { digits.format(number).as_bytes().into() } else { text_of(arena, value) }
}
