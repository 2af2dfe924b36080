//! Truth, null and equality.

use bstr::ByteSlice;

use super::{Arguments, Function, Outcome, Value, condition, function, selector};
use crate::text::trim;

pub(super) static FUNCTIONS: &[Function] = &[
    selector("literal", 1..=1, |_, arguments| match arguments.get(0)? {
        Value::Null => Ok(Value::Text(b"null".into())),
        value => Ok(value),
    })
    .without_subject(),
    condition("isNull", 0..=0, |subject, _| Ok(subject.is_null().into())),
    condition("notNull", 0..=0, |subject, _| Ok((!subject.is_null()).into())),
    condition("isEmpty", 0..=0, |subject, _| Ok(is_blank(&subject).into())),
    condition("equals", 1..=1, |subject, arguments| Ok(equals(&subject, &arguments.get(0)?).into())),
    condition("equalsIgnoreCase", 1..=1, |subject, arguments| {
        let lower = |value: Value| Value::from((!value.is_null()).then(|| value.text().to_lowercase()));
        Ok(equals(&lower(subject), &lower(arguments.get(0)?)).into())
    }),
    condition("in", 1..=usize::MAX, is_among),
    condition("not", 0..=0, |subject, _| Ok((!subject.is_true()).into())),
    // As in NiFi, a null subject leaves the answer to the argument.
    condition("and", 1..=1, |subject, arguments| {
        if subject.is_true() || subject.is_null() { arguments.get(0).map(as_boolean) } else { Ok(false.into()) }
    }),
    condition(
        "or",
        1..=1,
        |subject, arguments| {
            if subject.is_true() { Ok(true.into()) } else { arguments.get(0).map(as_boolean) }
        },
    ),
    selector("ifElse", 2..=2, |subject, arguments| arguments.get(usize::from(!subject.is_true())).map(as_text)),
    selector("replaceNull", 1..=1, |subject, arguments| {
        if subject.is_null() { arguments.get(0) } else { Ok(subject) }.map(as_text)
    }),
    selector("replaceEmpty", 1..=1, |subject, arguments| {
        if is_blank(&subject) { arguments.get(0) } else { Ok(subject) }.map(as_text)
    }),
    function("toString", 0..=0, |subject, _| Ok(as_text(subject))),
];

fn as_text(value: Value) -> Value {
    if value.is_null() { value } else { Value::Text(value.into_text()) }
}

fn as_boolean(value: Value) -> Value {
    if value.is_null() { value } else { value.is_true().into() }
}

fn is_blank(value: &Value) -> bool {
    trim(&value.text()).is_empty()
}

/// Values of different types compare as text, so `'1.0'` is not `1`.
fn equals(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Null, _) | (_, Value::Null) => false,
        (Value::Whole(left), Value::Whole(right)) | (Value::Date(left), Value::Date(right)) => left == right,
        _ => left.text() == right.text(),
    }
}

fn is_among<'a>(subject: Value<'a>, choices: Arguments<'a, '_>) -> Outcome<'a> {
    for choice in choices.iter() {
        if equals(&subject, &choice?) {
            return Ok(true.into());
        }
    }
    Ok(false.into())
}
