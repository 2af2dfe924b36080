//! The functions that say yes or no.

use bstr::ByteSlice;
use weirline_java::Regex;
use weirline_record::Value;

use super::Call;
use super::function::{Function, filter, setting};
use crate::fields::Outcome;
use crate::path::evaluate::Fields;

pub(super) static FUNCTIONS: &[Function] = &[
    filter("contains", 2..=2, |call| compare(call, |text, part| text.contains_str(part))),
    filter("startsWith", 2..=2, |call| compare(call, <[u8]>::starts_with)),
    filter("endsWith", 2..=2, |call| compare(call, <[u8]>::ends_with)),
    filter("matchesRegex", 2..=2, |call| search(call, Regex::matches)).with(&[setting::<Regex, 1>]),
    filter("containsRegex", 2..=2, |call| search(call, Regex::finds)).with(&[setting::<Regex, 1>]),
    filter("isEmpty", 1..=1, |call| lacks(call, <[u8]>::is_empty)),
    filter("isBlank", 1..=1, |call| lacks(call, |text| text.trim().is_empty())),
    filter("not", 1..=1, |call| call.map(|_, value| Ok(Value::Bool(value != Value::Bool(true))))),
];

fn compare(call: &mut Call, holds: fn(&[u8], &[u8]) -> bool) -> Outcome<Fields> {
    let part = call.text(1)?;
    call.map(|call, value| {
        let Some(part) = part.filter(|_| !value.is_null()) else { return Ok(Value::Bool(false)) };
        let (text, part) = (call.span(value)?, call.reread(part)?);
        Ok(Value::Bool(holds(call.bytes(text), call.bytes(part))))
    })
}

fn search(call: &mut Call, holds: fn(&Regex, &[u8]) -> Result<bool, weirline_java::Error>) -> Outcome<Fields> {
    let regex = call.setting::<Regex>(1)?;
    call.map(|call, value| {
        let Some(regex) = regex.as_ref().filter(|_| !value.is_null()) else { return Ok(Value::Bool(false)) };
        let text = call.span(value)?;
        Ok(Value::Bool(holds(regex, call.bytes(text))?))
    })
}

fn lacks(call: &mut Call, holds: fn(&[u8]) -> bool) -> Outcome<Fields> {
    call.map(|call, value| {
        call.run.budget.read(value)?;
        Ok(Value::Bool(match value {
            Value::Text(text) | Value::Bytes(text) => holds(call.bytes(text)),
            _ => value.is_null(),
        }))
    })
}
