//! Finds the next frame of a stream: by a delimiter, or by a count of octets as in RFC 6587.

use std::ops::Range;

use weirline_crds::Framing;

/// What stands at the start of some bytes. Each position counts from there.
pub(crate) enum Cut {
    Message {
        body: Range<usize>,
        end: usize,
    },
    /// Framing that holds no message.
    Nothing {
        end: usize,
    },
    /// `start` is as much of the message as the limit allows. The frame ends at `end`, or else at the next delimiter.
    Oversized {
        start: Range<usize>,
        end: Option<usize>,
    },
    Incomplete,
    /// The start of the next frame cannot be known.
    Broken(&'static str),
}

#[inline]
pub(crate) fn find(text: &[u8], delimiter: &[u8]) -> Option<usize> {
    match delimiter {
        [byte] => memchr::memchr(*byte, text),
        _ => memchr::memmem::find(text, delimiter),
    }
}

/// A number of up to nine digits, and its length. `Err` tells whether more input could still make it one.
#[inline]
pub(crate) fn count(text: &[u8]) -> Result<(usize, usize), bool> {
    match text.iter().take(10).position(|byte| !byte.is_ascii_digit()) {
        Some(0) => Err(false),
        Some(length) => {
            Ok((text[..length].iter().fold(0, |count, digit| count * 10 + usize::from(digit - b'0')), length))
        }
        None => Err(text.len() < 10),
    }
}

/// A frame whose header gives the body's place, and which has `trailer` more bytes after it.
pub(crate) fn counted(text: &[u8], body: Range<usize>, trailer: usize, max_bytes: usize) -> Cut {
    let (end, limit) = (body.end + trailer, body.start + max_bytes);
    match body.len() {
        length if length > max_bytes && text.len() >= limit => {
            Cut::Oversized { start: body.start..limit, end: Some(end) }
        }
        _ if text.len() < end => Cut::Incomplete,
        0 => Cut::Nothing { end },
        _ => Cut::Message { body, end },
    }
}

/// Whether `text` starts with a count of octets. `None` if that is not yet known.
#[inline]
pub(crate) fn is_counted(text: &[u8], framing: Framing) -> Option<bool> {
    match framing {
        Framing::Delimiter => Some(false),
        Framing::OctetCount => Some(true),
        // A line may start with a number too, but not with a number and a priority.
        Framing::Detect => match count(text) {
            Ok((_, length)) if text[length] == b' ' => text.get(length + 1).map(|&next| next == b'<'),
            Ok(_) | Err(false) => Some(false),
            Err(true) => None,
        },
    }
}

/// The first `searched` bytes are known to hold no delimiter.
#[inline(always)]
pub(crate) fn cut(text: &[u8], framing: Framing, delimiter: &[u8], searched: usize, max_bytes: usize) -> Cut {
    match is_counted(text, framing) {
        None => Cut::Incomplete,
        // Some senders put a newline after each frame.
        Some(true) if text[0].is_ascii_whitespace() => Cut::Nothing { end: 1 },
        Some(true) => match count(text) {
            Ok((bytes, length)) if text[length] == b' ' => counted(text, length + 1..length + 1 + bytes, 0, max_bytes),
            Err(true) => Cut::Incomplete,
            _ => Cut::Broken("expected a count of octets and a space"),
        },
        Some(false) => {
            let window = &text[..text.len().min(max_bytes + delimiter.len())];
            let from = searched.min(window.len()).saturating_sub(delimiter.len());
            match find(&window[from..], delimiter).map(|found| from + found) {
                Some(length) if matches!(&text[..length], b"" | b"\r") => {
                    Cut::Nothing { end: length + delimiter.len() }
                }
                Some(length) => Cut::Message { body: 0..length, end: length + delimiter.len() },
                None if window.len() == max_bytes + delimiter.len() => {
                    Cut::Oversized { start: 0..max_bytes, end: None }
                }
                None => Cut::Incomplete,
            }
        }
    }
}
