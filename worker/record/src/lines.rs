//! Text that is cut at each newline.

use crate::stream::{Item, Limits, Outcome, Sequel};
use crate::{Arena, BYTE_ORDER_MARK, ReadError, Span, Value};

/// As a reader it also drops a byte order mark, the `\r` of a `\r\n`, and empty lines.
#[derive(Clone, Debug)]
pub struct Lines {
    /// The field of a record that holds the line. Without one, a line is a message of bytes.
    pub field: Option<String>,
}

pub(crate) struct Stream {
    /// Without it, lines pass byte for byte.
    reader: Option<Lines>,
    limits: Limits,
    line: u64,
    in_long_line: bool,
}

impl Stream {
    pub fn new(reader: Option<Lines>, limits: Limits) -> Stream {
        Stream { reader, limits, line: 1, in_long_line: false }
    }

    pub fn read(&mut self, arena: &mut Arena, piece: Span, sequel: Sequel, items: &mut Vec<Item>) -> usize {
        let (text, most) = (arena.share(piece), self.limits.record_bytes);
        let field = self.reader.as_ref().and_then(|reader| reader.field.as_ref());
        let shape = field.map(|name| arena.store(name.as_bytes())).and_then(|name| arena.shape(&[name]));
        let mut at = 0;
        while at < text.len() && items.len() < self.limits.items {
            let rest = &text[at..text.len().min(at + most + 1)];
            let newline = memchr::memchr(b'\n', rest);
            let is_too_long = newline.is_none() && rest.len() > most;
            if newline.is_none() && !is_too_long && sequel == Sequel::More {
                break;
            }
            let mut range = at..at + newline.unwrap_or(rest.len().min(most));
            at = range.end + usize::from(newline.is_some());
            let fault = match newline {
                _ if is_too_long || self.in_long_line => Some(ReadError::LongLine(most)),
                None if sequel == Sequel::Cut => Some(ReadError::CutLine),
                _ => None,
            };
            if self.reader.is_some() && fault.is_none() {
                range.start += if self.line == 1 && rest.starts_with(BYTE_ORDER_MARK) { 3 } else { 0 };
                range.end -= usize::from(text[range.clone()].ends_with(b"\r"));
            }
            let bytes = piece.slice(range);
            let outcome = match (fault, shape) {
                (Some(fault), _) => Outcome::failed(fault),
                (None, Some(shape)) => Outcome::Record(Value::Object(arena.object_from(shape, [Value::Text(bytes)]))),
                (None, None) => Outcome::Bytes,
            };
            if self.reader.is_none() || !bytes.is_empty() {
                items.push(Item { outcome, bytes, line: self.line });
            }
            self.in_long_line = is_too_long;
            self.line += u64::from(!is_too_long);
        }
        at
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_whole(text: &'static [u8], sequel: Sequel) -> Vec<bool> {
        let (mut arena, mut items) = (Arena::default(), Vec::new());
        let piece = arena.adopt(text.into());
        Stream::new(None, Limits { record_bytes: 4, items: 5 }).read(&mut arena, piece, sequel, &mut items);
        items.iter().map(|item| matches!(item.outcome, Outcome::Bytes)).collect()
    }

    #[test]
    fn a_last_line_without_its_end_is_whole_only_if_the_input_closed() {
        assert_eq!(are_whole(b"a\nb", Sequel::More), [true]);
        assert_eq!(are_whole(b"a\nb", Sequel::End), [true, true]);
        assert_eq!(are_whole(b"a\nb", Sequel::Cut), [true, false]);
    }

    #[test]
    fn the_limits_hold() {
        assert_eq!(are_whole(&[b'\n'; 20], Sequel::End).len(), 5);
        assert_eq!(are_whole(b"1234\n123456\n1\n", Sequel::End), [true, false, false, true]);
    }
}
