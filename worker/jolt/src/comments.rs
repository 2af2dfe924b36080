//! Jolt's JSON reader allows Java's comments.

use bstr::ByteSlice;

/// Turns comments into spaces, so that an error keeps its place. One that never ends is left for the parser to refuse.
pub(crate) fn blank_comments(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut in_string) = (0, false);
    while at < bytes.len() {
        let length = match &bytes[at..] {
            [b'\\', ..] if in_string => 2,
            [b'"', ..] => {
                in_string = !in_string;
                1
            }
            rest @ [b'/', b'/' | b'*', body @ ..] if !in_string => {
                let length = match rest[1] {
                    b'/' => rest.find_byteset("\r\n").unwrap_or(rest.len()),
                    _ => match body.find("*/") {
                        Some(end) => end + 4,
                        None => break,
                    },
                };
                bytes[at..at + length].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
                length
            }
            _ => 1,
        };
        at += length;
    }
    String::from_utf8(bytes).expect("only whole characters are blanked")
}
