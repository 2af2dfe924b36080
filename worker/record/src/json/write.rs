//! Values as one line of JSON.

use crate::{Arena, Value};

pub fn to_string(arena: &Arena, value: Value) -> String {
    let mut out = Vec::new();
    write(arena, value, &mut out);
    String::from_utf8_lossy(&out).into_owned()
}

/// Appends `value`. A container that was parsed from one line is copied as it stood.
pub fn write(arena: &Arena, value: Value, out: &mut Vec<u8>) {
    match value {
        Value::Null => out.extend_from_slice(b"null"),
        Value::Text(span) => write_string(arena.bytes(span), out),
        Value::Object(object) => match arena.source(object.source) {
            Some(text) => out.extend_from_slice(text),
            None => write_list(*b"{}", arena.fields(object), out, |(key, value), out| {
                write_string(key, out);
                out.push(b':');
                write(arena, value, out);
            }),
        },
        Value::Array(array) => match arena.source(array.source) {
            Some(text) => out.extend_from_slice(text),
            None => write_list(*b"[]", arena.items(array).iter(), out, |&item, out| write(arena, item, out)),
        },
        Value::Float(number) if !number.is_finite() => write_quoted(arena, value, out),
        Value::Double(number) if !number.is_finite() => write_quoted(arena, value, out),
        Value::Bytes(_) | Value::Date(_) | Value::Time(..) | Value::Timestamp(..) | Value::LocalTimestamp(..) => {
            write_quoted(arena, value, out);
        }
        _ => arena.write_text(value, out),
    }
}

fn write_list<T>(
    [open, close]: [u8; 2],
    members: impl Iterator<Item = T>,
    out: &mut Vec<u8>,
    write_member: impl Fn(T, &mut Vec<u8>),
) {
    out.push(open);
    for (index, member) in members.enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write_member(member, out);
    }
    out.push(close);
}

/// For values whose text never needs an escape.
fn write_quoted(arena: &Arena, value: Value, out: &mut Vec<u8>) {
    out.push(b'"');
    arena.write_text(value, out);
    out.push(b'"');
}

#[inline]
fn needs_escape(byte: u8) -> bool {
    (byte < 0x20) | (byte == b'"') | (byte == b'\\')
}

#[inline]
fn write_string(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    // With no early exit, this loop is vectorised.
    if text.iter().fold(false, |found, &byte| found | needs_escape(byte)) {
        write_escaped(text, out);
    } else {
        out.extend_from_slice(text);
    }
    out.push(b'"');
}

fn write_escaped(mut text: &[u8], out: &mut Vec<u8>) {
    while let Some(at) = text.iter().position(|&byte| needs_escape(byte)) {
        out.extend_from_slice(&text[..at]);
        match text[at] {
            b'\n' => out.extend_from_slice(b"\\n"),
            b'\r' => out.extend_from_slice(b"\\r"),
            b'\t' => out.extend_from_slice(b"\\t"),
            byte @ (b'"' | b'\\') => out.extend_from_slice(&[b'\\', byte]),
            control => out.extend_from_slice(format!("\\u{control:04x}").as_bytes()),
        }
        text = &text[at + 1..];
    }
    out.extend_from_slice(text);
}
