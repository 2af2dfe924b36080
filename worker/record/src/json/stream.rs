//! Records from JSON text that arrives in pieces: lines, concatenated or pretty-printed objects, or arrays of them.

use super::parse::{Error, Parser};
use crate::stream::{Item, Limits, Outcome};
use crate::{Arena, BYTE_ORDER_MARK, Span};

/// Where reading goes on when the text breaks. All from the start of that value to there fails.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Recovery {
    /// But as `NextSibling` for an object that is indented over several lines.
    NextLine,
    /// At the next line that opens an object with the same indentation, so that no inner object is taken for a record.
    NextSibling,
}

pub(crate) struct Stream {
    limits: Limits,
    recovery: Recovery,
    line: u64,
    /// The white space so far on this line, if it has had nothing else.
    indent: Option<usize>,
    in_array: bool,
    /// Outside an array, or after a failure, which may have taken the end of the array along.
    may_open_array: bool,
    /// The rest of the line belongs to a failure that was too long to hold at once.
    in_failed_line: bool,
}

impl Stream {
    pub fn new(limits: Limits, recovery: Recovery) -> Stream {
        Stream {
            limits,
            recovery,
            line: 1,
            indent: Some(0),
            in_array: false,
            may_open_array: true,
            in_failed_line: false,
        }
    }

    pub fn read(&mut self, arena: &mut Arena, piece: Span, is_last: bool, items: &mut Vec<Item>) -> usize {
        let bytes = arena.share(piece);
        let mut parser = Parser::default();
        let mut at = 0;
        loop {
            if !self.in_failed_line {
                at += self.skip_separators(&bytes[at..]);
            }
            if items.len() >= self.limits.items {
                return at;
            } else if at == bytes.len() {
                if is_last && self.in_array && !std::mem::replace(&mut self.may_open_array, true) {
                    self.emit(Outcome::failed(Error::OpenArray), piece.slice(at..at), b"", items);
                }
                return at;
            }
            let end = bytes.len().min(at + self.limits.record_bytes);
            let (rest, span) = (&bytes[at..end], piece.slice(at..end));
            let is_full = rest.len() == self.limits.record_bytes;
            let may_grow = !is_last && !is_full;

            let parsed = if self.in_failed_line {
                Err(Error::TooLarge(self.limits.record_bytes))
            } else {
                parser.parse_record(arena, span, rest)
            };
            let error = match parsed {
                Ok((_, text)) if text.len() == rest.len() && may_grow => return at,
                Ok((record, text)) if self.may_follow_record(rest.get(text.len())) => {
                    at += self.emit(Outcome::Record(record), text, rest, items);
                    continue;
                }
                Ok((_, text)) => Error::trailing_text(text.len()),
                Err(Error::Truncated) if may_grow => return at,
                Err(Error::Truncated) if is_full => Error::TooLarge(self.limits.record_bytes),
                Err(error) => error,
            };

            let next_line = memchr::memchr(b'\n', rest);
            let line = &rest[..next_line.unwrap_or(rest.len())];
            if let Some(length) = item_length(line).filter(|_| self.in_array && !self.in_failed_line) {
                at += self.emit(Outcome::failed(error), span.slice(0..length), rest, items);
                continue;
            }
            let line_end = match self.recovery {
                Recovery::NextLine if self.in_failed_line || line.trim_ascii_end() != b"{" => next_line,
                _ => next_sibling(self.indent.unwrap_or(0), rest).or(next_line.filter(|_| is_full)),
            };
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
                self.emit(Outcome::failed(error), span.slice(0..length), rest, items);
            }
            (self.in_failed_line, self.may_open_array) = (line_end.is_none(), true);
            at += length;
        }
    }

    /// Returns the item's length. `text` starts with it.
    #[inline]
    fn emit(&mut self, outcome: Outcome, bytes: Span, text: &[u8], items: &mut Vec<Item>) -> usize {
        items.push(Item { outcome, bytes, line: self.line });
        self.indent = None;
        self.line += memchr::memchr_iter(b'\n', &text[..bytes.len()]).count() as u64;
        bytes.len()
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
                b'\n' => (self.line, self.indent) = (self.line + 1, Some(0)),
                b' ' | b'\t' => self.indent = self.indent.map(|width| width + 1),
                b'\r' => {}
                b',' if self.in_array => {}
                b']' if self.in_array => (self.in_array, self.may_open_array) = (false, true),
                // An array of anything else, such as "[INFO] ...", is left whole to fail as a line.
                b'[' if self.may_open_array
                    && matches!(text[at + 1..].iter().find(|byte| !b" \t\r\n".contains(byte)), Some(b'{' | b']')) =>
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

/// Where an item of an array ends, if it does on this line, whatever is wrong within it.
fn item_length(line: &[u8]) -> Option<usize> {
    let (mut depth, mut in_string, mut bytes) = (0usize, false, line.iter().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => _ = bytes.next(),
            (b',' | b']', false) if depth == 0 => return Some(at),
            (b'{' | b'[', false) => depth += 1,
            (b'}' | b']', false) => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

fn next_sibling(indent: usize, text: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'\n', text).find(|at| {
        let Some((margin, rest)) = text[at + 1..].split_at_checked(indent) else { return false };
        margin.iter().all(|byte| b" \t".contains(byte)) && matches!(rest, [b'{', ..] | [b'[', b'{', ..])
    })
}
