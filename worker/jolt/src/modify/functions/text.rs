//! Functions of text. Lengths and positions count UTF-16 units, as in Java.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use weirline_record::{Arena, Value, write_double};

use super::number::small_integer;
use super::{Call, List, Number};

const MAX_PADDED_WIDTH: usize = 500;
/// A double keeps every number of this many digits.
const DOUBLE_DIGITS: usize = 15;

pub(super) fn is_text(value: Value) -> bool {
    !(matches!(value, Value::Null | Value::Bool(_)) || value.is_number() || value.is_container())
}

pub(super) fn text_of(arena: &Arena, value: Value) -> Option<Cow<'_, [u8]>> {
    is_text(value).then(|| arena.to_text(value))
}

pub(super) fn length(text: &[u8]) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(char::len_utf16).sum() }
}

pub(super) fn trim_as_java(text: &[u8]) -> Range<usize> {
    let end = text.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1);
    text[..end].iter().position(|&byte| byte > b' ').unwrap_or(0)..end
}

/// Shares the bytes where the arena has them.
pub(super) fn slice(arena: &mut Arena, value: Value, range: Range<usize>) -> Value {
    if let Value::Text(span) = value {
        return Value::Text(span.slice(range));
    }
    let text = arena.to_text(value).into_owned();
    arena.text(&text[range])
}

/// As Java's `toString`: `[1, 2]`, `{a=1}`, `null`, and `1.1` for JSON's `1.10`.
fn write_as_java(arena: &Arena, value: Value, out: &mut Vec<u8>) {
    let separate = |index: usize, out: &mut Vec<u8>| out.extend_from_slice(if index == 0 { b"" } else { b", " });
    match value {
        Value::Null => out.extend_from_slice(b"null"),
        Value::Array(array) => {
            out.push(b'[');
            for (index, &item) in arena.items(array).iter().enumerate() {
                separate(index, out);
                write_as_java(arena, item, out);
            }
            out.push(b']');
        }
        Value::Object(object) => {
            out.push(b'{');
            for (index, (key, member)) in arena.fields(object).enumerate() {
                separate(index, out);
                out.extend_from_slice(key);
                out.push(b'=');
                write_as_java(arena, member, out);
            }
            out.push(b'}');
        }
        Value::Number(span) => match Number::of(arena, value) {
            Some(Number::Double(number)) if is_held(arena.bytes(span), number) => write_double(number, out),
            _ => arena.write_text(value, out),
        },
        _ => arena.write_text(value, out),
    }
}

/// Whether `number` has lost nothing of `spelling`.
pub(super) fn is_held(spelling: &[u8], number: f64) -> bool {
    let mantissa = spelling.split(|byte| b"eE".contains(byte)).next().unwrap_or_default();
    let significant = mantissa.trim_with(|character| !matches!(character, '1'..='9'));
    significant.is_empty()
        || (number.is_normal() && significant.iter().filter(|&&byte| byte != b'.').count() <= DOUBLE_DIGITS)
}

pub(super) fn to_lower(call: &mut Call, value: Value) -> Option<Value> {
    call.make_text(|arena, out| {
        let text = text_of(arena, value)?;
        match str::from_utf8(&text) {
            // Only this knows the sigma at the end of a word.
            Ok(text) if !text.is_ascii() => out.extend_from_slice(text.to_lowercase().as_bytes()),
            _ => text.to_lowercase_into(out),
        }
        Some(())
    })
}

pub(super) fn to_upper(call: &mut Call, value: Value) -> Option<Value> {
    call.make_text(|arena, out| text_of(arena, value).map(|text| text.to_uppercase_into(out)))
}

pub(super) fn trim(call: &mut Call, value: Value) -> Option<Value> {
    let text = text_of(call.arena, value)?;
    let range = trim_as_java(&text);
    Some(if range.len() == text.len() { value } else { slice(call.arena, value, range) })
}

pub(super) fn to_string(call: &mut Call, value: Value) -> Option<Value> {
    if let Value::Text(_) = value {
        return Some(value);
    }
    call.make_text(|arena, out| {
        write_as_java(arena, value, out);
        Some(())
    })
}

pub(super) fn to_boolean(call: &mut Call, value: Value) -> Option<Value> {
    match value {
        Value::Bool(_) => Some(value),
        Value::Text(span) if call.arena.bytes(span).eq_ignore_ascii_case(b"true") => Some(Value::Bool(true)),
        Value::Text(span) if call.arena.bytes(span).eq_ignore_ascii_case(b"false") => Some(Value::Bool(false)),
        _ => None,
    }
}

pub(super) fn concat(call: &mut Call, list: List) -> Option<Value> {
    call.make_text(|arena, out| {
        list.items(arena).iter().filter(|item| !item.is_null()).for_each(|&item| write_as_java(arena, item, out));
        Some(())
    })
}

/// Null and empty items are left out. If the last is one, Jolt ends with a separator.
pub(super) fn join(call: &mut Call, separator: Value, list: List) -> Option<Value> {
    call.budget.spend(text_of(call.arena, separator)?.len().saturating_mul(list.items(call.arena).len()))?;
    call.make_text(|arena, out| {
        let items = list.items(arena);
        for (index, &item) in items.iter().enumerate().filter(|(_, item)| !item.is_null()) {
            let start = out.len();
            write_as_java(arena, item, out);
            if out.len() > start && index + 1 < items.len() {
                arena.write_text(separator, out);
            }
        }
        Some(())
    })
}

pub(super) fn substring(call: &mut Call, list: List) -> Option<Value> {
    let &[value, start, end] = list.items(call.arena) else { return None };
    let text = text_of(call.arena, value)?;
    let position = |value| usize::try_from(small_integer(call.arena, value)?).ok();
    let (start, end) = (position(start)?, position(end)?);
    if start >= end || end > length(&text) {
        return None;
    }
    let range = byte_offset(&text, start)..byte_offset(&text, end);
    Some(slice(call.arena, value, range))
}

/// A position inside a character moves to its end.
fn byte_offset(text: &[u8], position: usize) -> usize {
    let mut units = 0;
    for (offset, _, character) in text.char_indices() {
        if units >= position {
            return offset;
        }
        units += character.len_utf16();
    }
    text.len()
}

pub(super) enum Side {
    Left,
    Right,
}

pub(super) fn pad(call: &mut Call, source: Value, list: List, side: Side) -> Option<Value> {
    call.make_text(|arena, out| {
        let &[width, filler, ..] = list.items(arena) else { return None };
        let width = usize::try_from(small_integer(arena, width)?)
            .ok()
            .filter(|width| (1..=MAX_PADDED_WIDTH).contains(width))?;
        let (text, filler) = (text_of(arena, source)?, text_of(arena, filler).filter(|filler| length(filler) == 1)?);
        let padding = std::iter::repeat_n(&*filler, width.saturating_sub(length(&text))).flatten();
        match side {
            Side::Left => out.extend(padding.chain(&*text)),
            Side::Right => out.extend(text.iter().chain(padding)),
        }
        Some(())
    })
}
