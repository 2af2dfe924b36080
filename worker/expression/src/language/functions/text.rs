//! Text. Lengths and positions count UTF-16 units, as in Java.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;

use super::{Arguments, Fallible, Function, Outcome, Reads, Value, condition, function, map_text};
use crate::text::{self, Cut, check_length, utf16_length};

pub(super) static FUNCTIONS: &[Function] = &[
    function("toUpper", 0..=0, |subject, _| map_text(subject, |text| Ok(text.to_uppercase()))),
    // Only `str` knows the final sigma.
    function("toLower", 0..=0, |subject, _| {
        map_text(subject, |text| Ok(text.to_str().map_or_else(|_| text.to_lowercase(), |it| it.to_lowercase().into())))
    }),
    function("trim", 0..=0, |subject, _| Ok(subject.into_optional_text().map(|it| slice(text::trim(&it), it)).into())),
    function("length", 0..=0, |subject, _| Ok(Value::Whole(utf16_length(&subject.text()) as i64))),
    function("append", 1..=1, |subject, arguments| Ok([subject.text(), arguments.get(0)?.text()].concat().into())),
    function("prepend", 1..=1, |subject, arguments| Ok([arguments.get(0)?.text(), subject.text()].concat().into())),
    function("replace", 2..=2, |subject, arguments| {
        map_text(subject, |text| text::replace(text, &arguments.text(0)?, &arguments.text(1)?))
    }),
    function("padLeft", 1..=2, |subject, arguments| {
        map_text(subject, |text| Ok([&padding(text, arguments)?, text].concat()))
    }),
    function("padRight", 1..=2, |subject, arguments| {
        map_text(subject, |text| Ok([text, &padding(text, arguments)?].concat()))
    }),
    function("repeat", 1..=2, repeat).reading(Reads::ChanceWith(2)),
    function("substring", 1..=2, substring),
    function("substringBefore", 1..=1, |subject, arguments| cut(subject, arguments, Cut::Before)),
    function("substringBeforeLast", 1..=1, |subject, arguments| cut(subject, arguments, Cut::BeforeLast)),
    function("substringAfter", 1..=1, |subject, arguments| cut(subject, arguments, Cut::After)),
    function("substringAfterLast", 1..=1, |subject, arguments| cut(subject, arguments, Cut::AfterLast)),
    condition("startsWith", 1..=1, |subject, arguments| test(subject, arguments, <[u8]>::starts_with)),
    condition("endsWith", 1..=1, |subject, arguments| test(subject, arguments, <[u8]>::ends_with)),
    condition("contains", 1..=1, |subject, arguments| test(subject, arguments, |text, part| text.contains_str(part))),
    function("indexOf", 1..=1, |subject, arguments| index(subject, arguments, |text, part| text.find(part))),
    function("lastIndexOf", 1..=1, |subject, arguments| index(subject, arguments, |text, part| text.rfind(part))),
];

pub(super) fn slice(range: Range<usize>, text: Cow<[u8]>) -> Value {
    Value::Text(match text {
        Cow::Borrowed(text) => Cow::Borrowed(&text[range]),
        Cow::Owned(mut text) => {
            text.truncate(range.end);
            text.drain(..range.start);
            Cow::Owned(text)
        }
    })
}

/// NiFi ignores a length that is negative or beyond 32 bits.
fn padding(text: &[u8], arguments: Arguments) -> Fallible<Vec<u8>> {
    let length = arguments.get(0)?.whole()?.filter(|length| (0..=i32::MAX.into()).contains(length)).unwrap_or(0);
    let filler = arguments.get(1)?.into_text();
    text::padding(text, length as usize, if filler.is_empty() { b"_" } else { &filler })
}

fn repeat<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>) -> Outcome<'a> {
    let Some(text) = subject.into_optional_text() else { return Ok(Vec::new().into()) };
    let least = arguments.whole(0)?;
    let most = arguments.get(1)?.whole()?.unwrap_or(least);
    if !(1..=most).contains(&least) {
        return Err(arguments.fault(0, "is below 1 or above the maximum"));
    }
    let count = fastrand::i64(least..=most) as usize;
    check_length(count.saturating_mul(text.len()))?;
    Ok(text.repeat(count).into())
}

/// Out of range gives empty text.
fn substring<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>) -> Outcome<'a> {
    let Some(text) = subject.into_optional_text() else { return Ok(Vec::new().into()) };
    let position = |index| arguments.whole(index).map(|position| usize::try_from(position).ok());
    let range = match arguments.count() {
        1 => position(0)?.and_then(|start| Some(text::byte_offset(&text, start)?..text.len())),
        _ => position(0)?.zip(position(1)?).and_then(|(start, end)| text::substring(&text, start, end)),
    };
    Ok(slice(range.unwrap_or_default(), text))
}

fn cut<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>, cut: Cut) -> Outcome<'a> {
    let text = subject.into_text();
    Ok(slice(cut.range(&text, &arguments.get(0)?.text()), text))
}

fn test<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>, holds: fn(&[u8], &[u8]) -> bool) -> Outcome<'a> {
    let part = arguments.get(0)?;
    Ok((!subject.is_null() && !part.is_null() && holds(&subject.text(), &part.text())).into())
}

fn index<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>, find: fn(&[u8], &[u8]) -> Option<usize>) -> Outcome<'a> {
    let Some(text) = subject.into_optional_text() else { return Ok(Value::Whole(-1)) };
    Ok(find(&text, &arguments.text(0)?).map_or(-1, |offset| utf16_length(&text[..offset]) as i64).into())
}
