//! Truth, null and equality.

use bstr::ByteSlice;

use super::{Arguments, Function, Outcome, Value, condition, function};

pub(super) static FUNCTIONS: &[Function] = &[
    Function { takes_subject: false, ..condition("literal", 1..=1, |_, arguments| arguments.get(0)) },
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
    condition("and", 1..=1, |subject, arguments| Ok((subject.is_true() && arguments.get(0)?.is_true()).into())),
    condition("or", 1..=1, |subject, arguments| Ok((subject.is_true() || arguments.get(0)?.is_true()).into())),
    condition("ifElse", 2..=2, |subject, arguments| arguments.get(usize::from(!subject.is_true())).map(as_text)),
    condition("replaceNull", 1..=1, |subject, arguments| {
        if subject.is_null() { arguments.get(0) } else { Ok(subject) }.map(as_text)
    }),
    condition("replaceEmpty", 1..=1, |subject, arguments| {
        if is_blank(&subject) { arguments.get(0) } else { Ok(subject) }.map(as_text)
    }),
    function("toString", 0..=0, |subject, _| Ok(as_text(subject))),
];

fn as_text(value: Value) -> Value {
    if value.is_null() { value } else { Value::Text(value.into_text()) }
}

fn is_blank(value: &Value) -> bool {
    value.text().trim_ascii().is_empty()
}

/// Values of different types compare as text, so `'1.0'` is not `1`.
fn equals(left: &Value, right: &Value) -> bool {
    !left.is_null() && !right.is_null() && left.text() == right.text()
}

fn is_among<'a>(subject: Value<'a>, choices: Arguments<'a>) -> Outcome<'a> {
    for choice in choices.iter() {
        if equals(&subject, &choice?) {
            return Ok(true.into());
        }
    }
    Ok(false.into())
}
