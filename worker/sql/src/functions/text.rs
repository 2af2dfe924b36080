//! Positions count characters from 1. Bytes that are not UTF-8 pass through.

use bstr::ByteSlice;
use weirline_record::Value;

use super::{Function, function, or_null};
use crate::error::{Result, fail};
use crate::values::{Workspace, read_integer, read_text};

pub static FUNCTIONS: &[Function] = &[
    function("UPPER", 1..=1, |workspace, arguments| rewrite(workspace, arguments[0], <[u8]>::to_uppercase)),
    function("LOWER", 1..=1, |workspace, arguments| rewrite(workspace, arguments[0], <[u8]>::to_lowercase)),
    function("INITCAP", 1..=1, |workspace, arguments| rewrite(workspace, arguments[0], capitalize)),
    function("CHAR_LENGTH", 1..=1, |workspace, arguments| measure(workspace, arguments[0], length)),
    function("CHARACTER_LENGTH", 1..=1, |workspace, arguments| measure(workspace, arguments[0], length)),
    function("OCTET_LENGTH", 1..=1, |workspace, arguments| measure(workspace, arguments[0], |text| text.len() as i64)),
    function("ASCII", 1..=1, |workspace, arguments| {
        measure(workspace, arguments[0], |text| text.chars().next().map_or(0, |first| first as i64))
    }),
    function("SUBSTRING", 2..=3, substring),
    function("POSITION", 2..=3, position),
    function("OVERLAY", 3..=4, overlay),
    function("REPLACE", 3..=3, replace),
    // No call can be spelt with these names. `TRIM` has a syntax of its own.
    function("TRIM BOTH", 2..=2, |workspace, arguments| trim(workspace, arguments, true, true)),
    function("TRIM LEADING", 2..=2, |workspace, arguments| trim(workspace, arguments, true, false)),
    function("TRIM TRAILING", 2..=2, |workspace, arguments| trim(workspace, arguments, false, true)),
];

fn rewrite(workspace: &mut Workspace, value: Value, change: fn(&[u8]) -> Vec<u8>) -> Result<Value> {
    let span = read_text(workspace, value)?;
    workspace.check_room(span.len())?;
    workspace.text(&change(workspace.arena.bytes(span)))
}

fn measure(workspace: &mut Workspace, value: Value, count: fn(&[u8]) -> i64) -> Result<Value> {
    let span = read_text(workspace, value)?;
    Ok(Value::Long(count(workspace.arena.bytes(span))))
}

fn length(text: &[u8]) -> i64 {
    (if text.is_ascii() { text.len() } else { text.chars().count() }) as i64
}

/// Where the character at `position` starts, or else the nearer end.
fn offset(text: &[u8], position: i64) -> usize {
    let skipped = position.saturating_sub(1).max(0) as usize;
    text.char_indices().nth(skipped).map_or(text.len(), |(start, ..)| start)
}

fn capitalize(text: &[u8]) -> Vec<u8> {
    let (mut result, mut is_in_word) = (Vec::with_capacity(text.len()), false);
    for (start, end, character) in text.char_indices() {
        match is_in_word {
            true => text[start..end].to_lowercase_into(&mut result),
            false => text[start..end].to_uppercase_into(&mut result),
        }
        is_in_word = character.is_alphanumeric();
    }
    result
}

fn substring(workspace: &mut Workspace, arguments: &[Value]) -> Result<Value> {
    let span = read_text(workspace, arguments[0])?;
    let (arena, text) = (&*workspace.arena, workspace.arena.bytes(span));
    let start = or_null!(read_integer(arena, arguments[1]));
    let end = match arguments.get(2) {
        None => text.len(),
        Some(&count) => match or_null!(read_integer(arena, count)) {
            ..0 => fail!("SUBSTRING has a negative length"),
            count => offset(text, start.saturating_add(count)),
        },
    };
    Ok(Value::Text(span.slice(offset(text, start)..end)))
}

fn position(workspace: &mut Workspace, arguments: &[Value]) -> Result<Value> {
    let (sought, span) = (read_text(workspace, arguments[0])?, read_text(workspace, arguments[1])?);
    let (arena, text) = (&*workspace.arena, workspace.arena.bytes(span));
    let start = match or_null!(read_integer(arena, arguments.get(2).copied().unwrap_or(Value::Int(1)))) {
        ..1 => fail!("POSITION must start from 1 or later"),
        start => offset(text, start),
    };
    Ok(Value::Long(text[start..].find(arena.bytes(sought)).map_or(0, |found| length(&text[..start + found]) + 1)))
}

fn overlay(workspace: &mut Workspace, arguments: &[Value]) -> Result<Value> {
    let (span, patch) = (read_text(workspace, arguments[0])?, read_text(workspace, arguments[1])?);
    let (arena, text, patch) = (&*workspace.arena, workspace.arena.bytes(span), workspace.arena.bytes(patch));
    let start = or_null!(read_integer(arena, arguments[2]));
    let count = or_null!(read_integer(arena, arguments.get(3).copied().unwrap_or(Value::Long(length(patch)))));
    if start < 1 || count < 0 {
        fail!("OVERLAY must start from 1 or later, and its length cannot be negative");
    }
    workspace.text(&[&text[..offset(text, start)], patch, &text[offset(text, start.saturating_add(count))..]].concat())
}

fn replace(workspace: &mut Workspace, arguments: &[Value]) -> Result<Value> {
    let span = read_text(workspace, arguments[0])?;
    let (sought, replacement) = (read_text(workspace, arguments[1])?, read_text(workspace, arguments[2])?);
    let [text, sought, replacement] = [span, sought, replacement].map(|span| workspace.arena.bytes(span));
    // Empty text is found between any two characters, but not within one.
    let is_boundary = |&at: &usize| !sought.is_empty() || text.get(at).is_none_or(|byte| byte & 0xc0 != 0x80);
    let (mut result, mut copied) = (Vec::new(), 0);
    for at in text.find_iter(sought).filter(is_boundary) {
        result.extend_from_slice(&text[copied..at]);
        result.extend_from_slice(replacement);
        copied = at + sought.len();
        workspace.check_room(result.len())?;
    }
    result.extend_from_slice(&text[copied..]);
    workspace.text(&result)
}

fn trim(workspace: &mut Workspace, arguments: &[Value], trims_start: bool, trims_end: bool) -> Result<Value> {
    let (span, padding) = (read_text(workspace, arguments[0])?, read_text(workspace, arguments[1])?);
    let (text, padding) = (workspace.arena.bytes(span), workspace.arena.bytes(padding));
    if length(padding) != 1 {
        fail!("TRIM removes exactly one kind of character");
    }
    let mut kept = 0..text.len();
    while trims_start && text[kept.clone()].starts_with(padding) {
        kept.start += padding.len();
    }
    while trims_end && text[kept.clone()].ends_with(padding) {
        kept.end -= padding.len();
    }
    Ok(Value::Text(span.slice(kept)))
}
