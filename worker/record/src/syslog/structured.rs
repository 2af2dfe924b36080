//! RFC 5424's structured data: `[id name="value" ...][id ...]`.

use std::borrow::Cow;

use crate::scan;

/// The attribute that holds the structured data as it was written. `NAME.id.parameter` is derived from it.
pub const STRUCTURED_DATA: &str = "syslog.structuredData";

pub(super) enum Part<'a> {
    Element(&'a [u8]),
    /// A name, and its value with the escapes still in it.
    Parameter(&'a [u8], &'a [u8]),
}

/// Visits the parts at the start of `text`, and returns what follows them. `None` if they are malformed.
#[inline(always)]
pub(super) fn walk<'a>(mut text: &'a [u8], mut visit: impl FnMut(Part<'a>)) -> Option<&'a [u8]> {
    let name = |text: &mut &'a [u8]| {
        let length = scan::until(text, *b" =]\"");
        text.split_off(..length).filter(|name| !name.is_empty())
    };
    while let Some(element) = text.strip_prefix(b"[") {
        text = element;
        visit(Part::Element(name(&mut text)?));
        text = loop {
            text = text.trim_ascii_start();
            if let Some(rest) = text.strip_prefix(b"]") {
                break rest;
            }
            let name = name(&mut text)?;
            text = text.strip_prefix(b"=")?.trim_ascii_start().strip_prefix(b"\"")?;
            let mut length = 0;
            loop {
                length += scan::until(text.get(length..)?, *b"\"\\");
                if *text.get(length)? == b'"' {
                    break;
                }
                length += 2;
            }
            visit(Part::Parameter(name, &text[..length]));
            text = &text[length + 1..];
        };
    }
    (text.is_empty() || text.starts_with(b" ")).then_some(text)
}

/// A backslash before anything but `"`, `\` and `]` stays.
#[inline]
pub(super) fn unescape(value: &[u8]) -> Cow<'_, [u8]> {
    if value.iter().all(|&byte| byte != b'\\') {
        return value.into();
    }
    let mut bytes = value.iter().copied().peekable();
    let unescaped = std::iter::from_fn(|| match bytes.next()? {
        b'\\' => bytes.next_if(|next| b"\"\\]".contains(next)).or(Some(b'\\')),
        byte => Some(byte),
    });
    unescaped.collect()
}

/// The last value of the parameter that `path` names as `id.parameter`.
pub fn find_parameter<'a>(structured_data: &'a [u8], path: &[u8]) -> Option<Cow<'a, [u8]>> {
    let (mut wanted, mut found) = (None, None);
    walk(structured_data, |part| match part {
        Part::Element(id) => wanted = path.strip_prefix(id).and_then(|rest| rest.strip_prefix(b".")),
        Part::Parameter(name, value) if wanted == Some(name) => found = Some(value),
        Part::Parameter(..) => {}
    });
    found.map(unescape)
}
