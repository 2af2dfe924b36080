//! Records from JSON text that arrives in pieces: lines, concatenated or pretty-printed objects, or arrays of them.

use super::parse::{BYTE_ORDER_MARK, Error, Parser};
use crate::{Arena, Span, Value};

/// A record, or the text that failed to be one.
#[derive(Debug)]
pub struct Item {
    pub record: Result<Value, Error>,
    pub text: Span,
    /// Where it began, counted from 1.
    pub line: u64,
}

/// Where the text breaks, the line on which that value began fails, and reading goes on at the next line.
/// Where the pieces end makes no difference to the items.
pub struct Stream {
    max_record_bytes: usize,
    max_items: usize,
    line: u64,
    in_array: bool,
    /// Outside an array, or after a failure, which may have taken the end of the array along.
    may_open_array: bool,
    /// The rest of the line belongs to a failure that was too long to hold at once.
    in_failed_line: bool,
}

impl Stream {
    /// One read gives `max_items` at most.
    pub fn new(max_record_bytes: usize, max_items: usize) -> Stream {
        Stream { max_record_bytes, max_items, line: 1, in_array: false, may_open_array: true, in_failed_line: false }
    }

    /// Reads what it can of `piece`, and returns how many bytes that took. The next piece must begin with the rest.
    pub fn read(&mut self, arena: &mut Arena, piece: Span, is_last: bool, mut emit: impl FnMut(Item)) -> usize {
        let bytes = arena.share(piece);
        let mut parser = Parser::default();
        let (mut at, mut count) = (0, 0);
        loop {
            if !self.in_failed_line {
                at += self.skip_separators(&bytes[at..]);
            }
            if at == bytes.len() || count == self.max_items {
                return at;
            }
            let end = bytes.len().min(at + self.max_record_bytes);
            let (rest, span) = (&bytes[at..end], piece.slice(at..end));
            let is_full = rest.len() == self.max_record_bytes;
            let may_grow = !is_last && !is_full;

            let parsed = if self.in_failed_line {
                Err(Error::TooLarge(self.max_record_bytes))
            } else {
                parser.parse_record(arena, span, rest)
            };
            let error = match parsed {
                Ok((_, text)) if text.len() == rest.len() && may_grow => return at,
                Ok((record, text)) if self.may_follow_record(rest.get(text.len())) => {
                    emit(Item { record: Ok(record), text, line: self.line });
                    self.line += memchr::memchr_iter(b'\n', &rest[..text.len()]).count() as u64;
                    (at, count) = (at + text.len(), count + 1);
                    continue;
                }
                Ok((_, text)) => Error::trailing_text(text.len()),
                Err(Error::Truncated) if may_grow => return at,
                Err(Error::Truncated) if is_full => Error::TooLarge(self.max_record_bytes),
                Err(error) => error,
            };

            let line_end = memchr::memchr(b'\n', rest);
            if line_end.is_none() && may_grow {
                return at;
            }
            let length = line_end.unwrap_or(rest.len());
            let error = match error {
                // What stands on later lines is not this line's fault.
                Error::Syntax { offset, .. } if offset >= length => Error::Truncated,
                error => error,
            };
            if length > 0 {
                emit(Item { record: Err(error), text: span.slice(0..length), line: self.line });
                count += 1;
            }
            (self.in_failed_line, self.may_open_array) = (line_end.is_none(), true);
            at += length;
        }
    }

    fn may_follow_record(&self, next: Option<&u8>) -> bool {
        match next {
            Some(b',' | b']') => self.in_array,
            Some(next) => next.is_ascii_whitespace() || b"{[".contains(next),
            None => true,
        }
    }

    fn skip_separators(&mut self, text: &[u8]) -> usize {
        let mut at = 0;
        while let Some(&byte) = text.get(at) {
            match byte {
                b'\n' => self.line += 1,
                b' ' | b'\t' | b'\r' => {}
                b',' if self.in_array => {}
                b']' if self.in_array => (self.in_array, self.may_open_array) = (false, true),
                // An array of anything else, such as "[INFO] ...", is left whole to fail as a line.
                b'[' if self.may_open_array
                    && matches!(text[at + 1..].trim_ascii_start().first(), Some(b'{' | b']')) =>
                {
                    (self.in_array, self.may_open_array) = (true, false);
                }
                _ if text[at..].starts_with(BYTE_ORDER_MARK) => at += BYTE_ORDER_MARK.len() - 1,
                _ => break,
            }
            at += 1;
        }
        at
    }
}
