//! The functions that cut, change and join text.

use bstr::ByteSlice;
use weirline_java::Regex;
use weirline_record::{Span, Value};

use super::Call;
use super::function::{Function, MANY, function, setting};
use crate::fields::Outcome;
use crate::path::convert::text_of;
use crate::path::evaluate::{Fields, one};
use crate::text::{self, Cut, MAX_TEXT_BYTES};

pub(super) static FUNCTIONS: &[Function] = &[
    function("substring", 3..=3, substring),
    function("substringBefore", 2..=2, |call| cut(call, Cut::Before)),
    function("substringBeforeLast", 2..=2, |call| cut(call, Cut::BeforeLast)),
    function("substringAfter", 2..=2, |call| cut(call, Cut::After)),
    function("substringAfterLast", 2..=2, |call| cut(call, Cut::AfterLast)),
    function("replace", 3..=3, replace),
    function("replaceRegex", 3..=3, replace_regex).with(&[setting::<Regex, 1>]),
    function("toUpperCase", 1..=1, |call| change(call, |call, text| call.store(&call.bytes(text).to_uppercase()))),
    function("toLowerCase", 1..=1, |call| change(call, |call, text| call.store(&call.bytes(text).to_lowercase()))),
    function("trim", 1..=1, |call| change(call, |call, text| Ok(text.slice(text::trim(call.bytes(text)))))),
    function("padLeft", 2..=3, |call| pad(call, |text, padding| [padding, text].concat())),
    function("padRight", 2..=3, |call| pad(call, |text, padding| [text, padding].concat())),
    function("concat", 1..=MANY, concat),
    function("join", 2..=MANY, join),
];

/// A negative position counts from the end, where -1 is after the last character.
fn substring(call: &mut Call) -> Outcome<Fields> {
    let ends = call.whole(1)?.zip(call.whole(2)?);
    call.map_present(|call, value| {
        let whole = call.span(value)?;
        let length = text::utf16_length(call.bytes(whole));
        let place =
            |position: i64| usize::try_from(if position < 0 { length as i64 + 1 + position } else { position }).ok();
        let range =
            ends.and_then(|(start, end)| text::substring(call.bytes(whole), place(start)?, place(end)?.min(length)));
        Ok(Value::Text(whole.slice(range.unwrap_or_default())))
    })
}

fn cut(call: &mut Call, cut: Cut) -> Outcome<Fields> {
    let mark = call.text(1)?.unwrap_or_default();
    call.map_present(|call, value| {
        if mark.is_empty() {
            return Ok(value);
        }
        let (whole, mark) = (call.span(value)?, call.reread(mark)?);
        let kept = cut.range(call.bytes(whole), call.bytes(mark));
        Ok(if kept.len() == whole.len() { value } else { Value::Text(whole.slice(kept)) })
    })
}

fn replace(call: &mut Call) -> Outcome<Fields> {
    let pair = call.text(1)?.zip(call.text(2)?);
    call.map_present(|call, value| {
        let Some((from, to)) = pair else { return Ok(value) };
        let (whole, from) = (call.span(value)?, call.reread(from)?);
        call.make_text(&text::replace(call.bytes(whole), call.bytes(from), call.bytes(to))?)
    })
}

fn replace_regex(call: &mut Call) -> Outcome<Fields> {
    let pair = call.setting::<Regex>(1)?.zip(call.text(2)?);
    call.map_present(|call, value| {
        let Some((regex, replacement)) = &pair else { return Ok(value) };
        let (whole, replacement, mut replaced) = (call.span(value)?, call.reread(*replacement)?, Vec::new());
        let (whole, replacement) = (call.bytes(whole), call.bytes(replacement));
        regex.replace_within(whole, replacement, usize::MAX, MAX_TEXT_BYTES, &mut replaced)?;
        call.make_text(&replaced)
    })
}

/// A null gives empty text.
fn change(call: &mut Call, change: fn(&mut Call, Span) -> Outcome<Span>) -> Outcome<Fields> {
    call.map(|call, value| {
        let text = if value.is_null() { call.store(b"")? } else { call.span(value)? };
        change(call, text).map(Value::Text)
    })
}

fn pad(call: &mut Call, join: fn(&[u8], &[u8]) -> Vec<u8>) -> Outcome<Fields> {
    let (length, filler) = (call.whole(1)?, call.text(2)?.filter(|filler| !filler.is_empty()));
    call.map(|call, value| {
        let Some(length) = length else { return call.make_text(b"") };
        if value.is_null() {
            return Ok(value);
        }
        let (whole, filler) = (call.span(value)?, filler.map(|filler| call.reread(filler)).transpose()?);
        let filler = filler.map_or(&b"_"[..], |filler| call.bytes(filler));
        let padding = text::padding(call.bytes(whole), length.max(0) as usize, filler)?;
        call.make_text(&join(call.bytes(whole), &padding))
    })
}

fn concat(call: &mut Call) -> Outcome<Fields> {
    let mut joined = Vec::new();
    for value in call.values_from(0)? {
        append(call, value, &mut joined)?;
    }
    one(call.make_text(&joined)?)
}

/// Arrays are taken apart, at any depth.
fn join(call: &mut Call) -> Outcome<Fields> {
    let (separator, mut waiting) = (call.text(0)?, call.values_from(1)?);
    waiting.reverse();
    let (mut joined, mut is_first) = (Vec::new(), true);
    while let Some(value) = waiting.pop() {
        if let Value::Array(array) = value {
            call.run.budget.spend(call.run.arena.items(array).len())?;
            waiting.extend(call.run.arena.items(array).iter().rev().copied());
            continue;
        }
        if let Some(separator) = separator.filter(|_| !is_first) {
            joined.extend_from_slice(call.bytes(separator));
        }
        append(call, value, &mut joined)?;
        is_first = false;
    }
    one(call.make_text(&joined)?)
}

fn append(call: &mut Call, value: Value, out: &mut Vec<u8>) -> Outcome<()> {
    call.run.budget.read_whole(call.run.arena, value, 0)?;
    out.extend_from_slice(&text_of(call.run.arena, value));
    call.run.budget.check_length(out.len())
}
