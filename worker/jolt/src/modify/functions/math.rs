//! Arithmetic. Where a whole number would wrap around in Java, it grows.

use std::cmp::Ordering;

use weirline_record::{Arena, Value};

use super::number::small_integer;
use super::{Call, List, Number};

/// Passes over whatever is not a number.
fn numbers<'a>(arena: &'a Arena, list: List<'a>) -> impl Iterator<Item = Number> {
    list.items(arena).iter().filter_map(|&item| Number::read(arena, item))
}

pub(super) fn min(call: &mut Call, list: List) -> Option<Value> {
    extreme(call, list, Ordering::Less)
}

pub(super) fn max(call: &mut Call, list: List) -> Option<Value> {
    extreme(call, list, Ordering::Greater)
}

/// Of equal numbers, a whole one wins.
fn extreme(call: &mut Call, list: List, wanted: Ordering) -> Option<Value> {
    let candidates = list.items(call.arena).iter().filter_map(|&item| Some((Number::read(call.arena, item)?, item)));
    let (number, value) = candidates.reduce(|best, next| match compare(next.0, best.0) {
        Ordering::Equal if matches!((best.0, next.0), (Number::Double(_), _) | (_, Number::Int(_))) => next,
        order if order == wanted => next,
        _ => best,
    })?;
    Some(if value.is_number() { value } else { number.to_value(call.arena) })
}

pub(super) fn compare(a: Number, b: Number) -> Ordering {
    // Adding zero makes -0.0 equal to 0.
    (a.to_double() + 0.0).total_cmp(&(b.to_double() + 0.0)).then_with(|| a.to_whole().cmp(&b.to_whole()))
}

pub(super) fn abs(call: &mut Call, value: Value) -> Option<Value> {
    let number = match value {
        Value::Decimal { scale, unscaled } if unscaled != i64::MIN => {
            return Some(Value::Decimal { scale, unscaled: unscaled.abs() });
        }
        Value::Number(span) => {
            let sign = usize::from(call.arena.bytes(span).starts_with(b"-"));
            return Some(Value::Number(span.slice(sign..span.len())));
        }
        _ => match Number::read(call.arena, value)? {
            Number::Double(number) => Number::Double(number.abs()),
            Number::Int(number) => Number::narrowest(i128::from(number).abs()),
            whole => Number::long(whole.to_whole()?.checked_abs()?),
        },
    };
    Some(number.to_value(call.arena))
}

pub(super) fn to_whole(call: &mut Call, value: Value, class: fn(i128) -> Number) -> Option<Value> {
    Some(class(whole_part(call.arena, value)?).to_value(call.arena))
}

/// A decimal with many digits does not go through a double.
fn whole_part(arena: &Arena, value: Value) -> Option<i128> {
    match Number::read(arena, value)? {
        Number::Double(number) if number.abs() >= 1e14 && !matches!(value, Value::Double(_)) => {
            let mut text = arena.to_text(value).into_owned();
            crate::notation::cut_fraction(&mut text);
            Number::parse(&text)?.to_whole()
        }
        number => number.to_whole(),
    }
}

pub(super) fn whole_sum(call: &mut Call, list: List, class: fn(i128) -> Number) -> Option<Value> {
    let mut terms = list.items(call.arena).iter().filter_map(|&item| whole_part(call.arena, item));
    Some(class(terms.try_fold(0, i128::checked_add)?).to_value(call.arena))
}

pub(super) fn double_sum(call: &mut Call, list: List) -> Option<Value> {
    Some(Value::Double(numbers(call.arena, list).fold(0.0, |sum, number| sum + number.to_double())))
}

pub(super) fn average(call: &mut Call, list: List) -> Option<Value> {
    let (sum, count) =
        numbers(call.arena, list).fold((0.0, 0.0), |(sum, count), next| (sum + next.to_double(), count + 1.0));
    (count > 0.0).then(|| Value::Double(sum / count))
}

fn pair(arena: &Arena, list: List, read: fn(&Arena, Value) -> Option<Number>) -> Option<(Number, Number)> {
    let &[a, b] = list.items(arena) else { return None };
    read(arena, a).zip(read(arena, b))
}

pub(super) fn int_subtract(call: &mut Call, list: List) -> Option<Value> {
    let (Number::Int(a), Number::Int(b)) = pair(call.arena, list, Number::of)? else { return None };
    Some(Number::narrowest(i128::from(a) - i128::from(b)).to_value(call.arena))
}

pub(super) fn long_subtract(call: &mut Call, list: List) -> Option<Value> {
    let (Number::Long(a), Number::Long(b)) = pair(call.arena, list, Number::of)? else { return None };
    Some(Number::long(i128::from(a) - i128::from(b)).to_value(call.arena))
}

pub(super) fn double_subtract(call: &mut Call, list: List) -> Option<Value> {
    let (Number::Double(a), Number::Double(b)) = pair(call.arena, list, Number::of)? else { return None };
    Some(Value::Double(a - b))
}

pub(super) fn divide(call: &mut Call, list: List) -> Option<f64> {
    let (dividend, divisor) = pair(call.arena, list, Number::read)?;
    (divisor.to_double() != 0.0).then(|| dividend.to_double() / divisor.to_double())
}

pub(super) fn divide_and_round(call: &mut Call, digits: Value, list: List) -> Option<Value> {
    let digits = small_integer(call.arena, digits)?;
    let quotient = divide(call, list).filter(|quotient| quotient.is_finite())?;
    Some(Value::Double(round_half_up(quotient.abs(), digits.clamp(-308, 340))?.copysign(quotient) + 0.0))
}

/// Rounds the exact binary value, so 1.005, which is a little less, becomes 1.0.
fn round_half_up(magnitude: f64, digits: i32) -> Option<f64> {
    let unit = 10f64.powi(-digits);
    let Ok(places) = usize::try_from(digits) else { return Some((magnitude / unit).round() * unit) };
    // Formatting takes a tie to the even digit. A tie is an odd multiple of this power of two.
    let is_tie = (magnitude * 2f64.powi(digits + 1)) % 2.0 == 1.0 && magnitude.next_up() - magnitude < unit;
    format!("{:.places$}", if is_tie { magnitude.next_up() } else { magnitude }).parse().ok()
}
