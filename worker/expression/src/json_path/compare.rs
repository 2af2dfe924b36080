//! The operators of a filter.

use std::cmp::Ordering;

use bstr::ByteSlice;
use weirline_java::Regex;
use weirline_record::{Arena, Value};

use super::tree::Operator;
use crate::fields::{Budget, Outcome, compare_numbers, members};
use crate::text::utf16_length;

/// One side of a comparison: a value of the document, or a constant of the path.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub arena: &'a Arena,
    pub value: Value,
}

impl<'a> Side<'a> {
    /// Of a value that JSON spells as a string.
    fn text(self) -> Option<std::borrow::Cow<'a, [u8]>> {
        let has_quotes = !matches!(self.value, Value::Null | Value::Bool(_) | Value::Array(_) | Value::Object(_));
        (has_quotes && !self.value.is_number()).then(|| self.arena.to_text(self.value))
    }

    fn is_array(self) -> bool {
        matches!(self.value, Value::Array(_))
    }

    fn members(self) -> impl ExactSizeIterator<Item = Side<'a>> {
        members(self.arena, self.value).iter().map(move |&value| Side { value, ..self })
    }

    fn compare_as_number(self, other: Side) -> Option<Ordering> {
        compare_numbers(&self.arena.to_text(self.value), &other.arena.to_text(other.value))
    }
}

/// `None` is a path that leads nowhere. It equals nothing, not even null.
pub(super) fn holds(budget: &mut Budget, left: Option<Side>, operator: Operator, right: Option<Side>) -> Outcome<bool> {
    let (Some(left), Some(right)) = (left, right) else {
        return Ok(match operator {
            Operator::NotEqual | Operator::NotSame => true,
            Operator::NotIn => right.is_some_and(Side::is_array),
            _ => false,
        });
    };
    budget.read(left.value)?;
    budget.read(right.value)?;
    Ok(match operator {
        Operator::Equal => equal(budget, left, right)?,
        Operator::NotEqual => !equal(budget, left, right)?,
        Operator::Same => same(budget, left, right)?,
        Operator::NotSame => !same(budget, left, right)?,
        Operator::Ordered(holds) => match left.text().zip(right.text()) {
            Some((left, right)) => holds(left.cmp(&right)),
            None => {
                left.value.is_number() && right.value.is_number() && left.compare_as_number(right).is_some_and(holds)
            }
        },
        Operator::In => right.is_array() && is_among(budget, left, right)?,
        Operator::NotIn => right.is_array() && !is_among(budget, left, right)?,
        Operator::SubsetOf | Operator::AnyOf | Operator::NoneOf if !left.is_array() || !right.is_array() => false,
        Operator::SubsetOf => count_among(budget, left, right)? == left.members().len(),
        Operator::AnyOf => count_among(budget, left, right)? > 0,
        Operator::NoneOf => count_among(budget, left, right)? == 0,
        Operator::Contains => match left.text().zip(right.text()) {
            Some((text, part)) => text.contains_str(part),
            None => left.is_array() && is_among(budget, right, left)?,
        },
        Operator::Size => {
            let length = left.text().map(|text| utf16_length(&text));
            let size = length.or(left.is_array().then(|| left.members().len()));
            let size = size.map(|size| Side { value: Value::Long(size as i64), ..left });
            right.value.is_number() && size.is_some_and(|size| size.compare_as_number(right) == Some(Ordering::Equal))
        }
        Operator::Empty => {
            let size = left.text().map(|text| text.len()).or(left.value.is_container().then(|| left.members().len()));
            size.is_some_and(|size| right.value == Value::Bool(size == 0))
        }
    })
}

/// An array matches if one of its items does. Null and containers count as empty text.
pub(super) fn matches(budget: &mut Budget, subject: Side, regex: &Regex) -> Outcome<bool> {
    let mut matches = |value: Value| -> Outcome<bool> {
        budget.read(value)?;
        Ok(regex.matches(&subject.arena.to_text(if value.is_container() { Value::Null } else { value }))?)
    };
    if subject.is_array() {
        subject.members().try_fold(false, |any, item| Ok(any || matches(item.value)?))
    } else {
        matches(subject.value)
    }
}

/// The left side decides how a number and a text compare: `1 == '1.0'`, but `'1.0' != 1`.
fn equal(budget: &mut Budget, left: Side, right: Side) -> Outcome<bool> {
    budget.read(right.value)?;
    match (left.text(), right.text()) {
        (Some(text), None) if right.value.is_number() => Ok(text == right.arena.to_text(right.value)),
        (None, Some(_)) if left.value.is_number() => Ok(left.compare_as_number(right) == Some(Ordering::Equal)),
        _ => same(budget, left, right),
    }
}

fn same(budget: &mut Budget, left: Side, right: Side) -> Outcome<bool> {
    budget.read(left.value)?;
    if left.members().len() != right.members().len() {
        return Ok(false);
    }
    match (left.value, right.value) {
        (Value::Array(_), Value::Array(_)) => left
            .members()
            .zip(right.members())
            .try_fold(true, |all, (left, right)| Ok(all && same(budget, left, right)?)),
        (Value::Object(ours), Value::Object(theirs)) => left.arena.fields(ours).try_fold(true, |all, (key, value)| {
            let Some(other) = all.then(|| right.arena.field(theirs, key)).flatten() else { return Ok(false) };
            budget.spend(right.members().len())?;
            same(budget, Side { value, ..left }, Side { value: other, ..right })
        }),
        (Value::Null | Value::Bool(_), _) => Ok(left.value == right.value),
        (ours, theirs) if ours.is_number() && theirs.is_number() => {
            budget.read(theirs)?;
            Ok(left.compare_as_number(right) == Some(Ordering::Equal))
        }
        _ => Ok(left.text().is_some_and(|text| Some(text) == right.text())),
    }
}

fn is_among(budget: &mut Budget, wanted: Side, list: Side) -> Outcome<bool> {
    for item in list.members() {
        budget.read(wanted.value)?;
        if equal(budget, wanted, item)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn count_among(budget: &mut Budget, wanted: Side, list: Side) -> Outcome<usize> {
    budget.spend(wanted.members().len())?;
    wanted.members().try_fold(0, |count, item| Ok(count + usize::from(is_among(budget, item, list)?)))
}
