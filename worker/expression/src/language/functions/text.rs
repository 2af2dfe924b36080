//! Text. Lengths and positions count UTF-16 units, as in Java.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;

use super::{Arguments, Function, Outcome, Value, condition, function};

pub(super) static FUNCTIONS: &[Function] = &[
    function("toUpper", 0..=0, |subject, _| Ok(unless_null(subject, <[u8]>::to_uppercase))),
    function("toLower", 0..=0, |subject, _| Ok(unless_null(subject, <[u8]>::to_lowercase))),
    function("trim", 0..=0, |subject, _| Ok(unless_null(subject, |text| text.trim_with(|c| c <= ' ').to_vec()))),
    function("length", 0..=0, |subject, _| Ok(units(&subject.text()).into())),
    function("append", 1..=1, |subject, arguments| Ok([subject.text(), arguments.get(0)?.text()].concat().into())),
    function("prepend", 1..=1, |subject, arguments| Ok([arguments.get(0)?.text(), subject.text()].concat().into())),
    function("replace", 2..=2, |subject, arguments| {
        let (from, to) = (arguments.get(0)?, arguments.get(1)?);
        Ok(unless_null(subject, |text| text.replace(from.text(), to.text())))
    }),
    function("substring", 1..=2, substring),
    function("substringBefore", 1..=1, |subject, arguments| {
        cut(subject, arguments, |text, mark| Some(0..text.find(mark)?))
    }),
    function("substringBeforeLast", 1..=1, |subject, arguments| {
        cut(subject, arguments, |text, mark| Some(0..text.rfind(mark)?))
    }),
    function("substringAfter", 1..=1, |subject, arguments| {
        cut(subject, arguments, |text, mark| Some(text.find(mark)? + mark.len()..text.len()))
    }),
    function("substringAfterLast", 1..=1, |subject, arguments| {
        cut(subject, arguments, |text, mark| Some(text.rfind(mark)? + mark.len()..text.len()))
    }),
    condition("startsWith", 1..=1, |subject, arguments| test(subject, arguments, <[u8]>::starts_with)),
    condition("endsWith", 1..=1, |subject, arguments| test(subject, arguments, <[u8]>::ends_with)),
    condition("contains", 1..=1, |subject, arguments| test(subject, arguments, |text, part| text.contains_str(part))),
    function("indexOf", 1..=1, |subject, arguments| index(subject, arguments, |text, part| text.find(part))),
    function("lastIndexOf", 1..=1, |subject, arguments| index(subject, arguments, |text, part| text.rfind(part))),
];

fn unless_null<'a>(subject: Value<'a>, change: impl FnOnce(&[u8]) -> Vec<u8>) -> Value<'a> {
    if subject.is_null() { subject } else { change(&subject.text()).into() }
}

fn units(text: &[u8]) -> i64 {
    text.chars().map(|character| character.len_utf16() as i64).sum()
}

/// The byte at which the UTF-16 unit `position` starts.
fn byte_offset(text: &[u8], position: i64) -> Option<usize> {
    let mut left = usize::try_from(position).ok()?;
    for (start, _, character) in text.char_indices() {
        if left == 0 {
            return Some(start);
        }
        left = left.saturating_sub(character.len_utf16());
    }
    (left == 0).then_some(text.len())
}

fn slice(text: Cow<[u8]>, range: Range<usize>) -> Value {
    Value::Text(match text {
        Cow::Borrowed(text) => Cow::Borrowed(&text[range]),
        Cow::Owned(text) => Cow::Owned(text[range].to_vec()),
    })
}

/// Out of range gives empty text.
fn substring<'a>(subject: Value<'a>, arguments: Arguments<'a>) -> Outcome<'a> {
    let text = subject.into_text();
    let start = arguments.get(0)?.whole().and_then(|start| byte_offset(&text, start));
    let end = arguments.get(1)?.whole().map_or(Some(text.len()), |end| byte_offset(&text, end));
    let range = start.zip(end).filter(|(start, end)| start <= end).map_or(0..0, |(start, end)| start..end);
    Ok(slice(text, range))
}

/// Where the mark is empty or absent, the whole subject is kept.
fn cut<'a>(
    subject: Value<'a>,
    arguments: Arguments<'a>,
    keep: fn(&[u8], &[u8]) -> Option<Range<usize>>,
) -> Outcome<'a> {
    let (text, mark) = (subject.into_text(), arguments.get(0)?.into_text());
    let range = keep(&text, &mark).filter(|_| !mark.is_empty()).unwrap_or(0..text.len());
    Ok(slice(text, range))
}

fn test<'a>(subject: Value<'a>, arguments: Arguments<'a>, holds: fn(&[u8], &[u8]) -> bool) -> Outcome<'a> {
    let part = arguments.get(0)?;
    Ok((!subject.is_null() && !part.is_null() && holds(&subject.text(), &part.text())).into())
}

fn index<'a>(subject: Value<'a>, arguments: Arguments<'a>, find: fn(&[u8], &[u8]) -> Option<usize>) -> Outcome<'a> {
    let text = subject.text();
    let found = find(&text, &arguments.get(0)?.text()).filter(|_| !subject.is_null());
    Ok(found.map_or(-1, |offset| units(&text[..offset])).into())
}
