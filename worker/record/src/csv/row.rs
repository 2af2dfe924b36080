//! Finds the fields of one row.

use std::ops::Range;

use super::Error;
use crate::scan::until;

#[derive(Clone, Copy, Debug)]
pub(super) struct Syntax {
    pub separator: u8,
    pub quote: u8,
    pub escape: Option<u8>,
    pub trims: bool,
    pub max_fields: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    /// Without its quotes.
    pub range: Range<usize>,
    pub is_quoted: bool,
    pub has_escapes: bool,
}

impl Field {
    pub fn is_blank(&self) -> bool {
        self.range.is_empty() && !self.is_quoted
    }
}

pub(super) enum Row {
    /// Its length, without the line break.
    Whole(usize),
    /// More text could change it.
    Incomplete,
    Broken(Error),
}

/// The length of the line break at the start of `text`.
pub(super) fn break_length(text: &[u8]) -> usize {
    if text.starts_with(b"\r\n") { 2 } else { text.len().min(1) }
}

/// The length of the first line, if its break is there whole.
pub(super) fn line_length(text: &[u8], is_last: bool) -> Option<usize> {
    let length = until(text, [b'\n', b'\r']);
    (is_last || !matches!(text[length..], [] | [b'\r'])).then_some(length)
}

impl Syntax {
    /// Replaces `fields` with those of the row at the start of `text`.
    #[inline]
    pub fn split(self, text: &[u8], is_last: bool, fields: &mut Vec<Field>) -> Row {
        fields.clear();
        let mut at = 0;
        loop {
            at = self.skip_padding(text, at);
            let (field, end) = match text.get(at) == Some(&self.quote) {
                false => self.plain(text, at),
                true => match self.quoted(text, at + 1) {
                    Some(found) => found,
                    None if is_last => return Row::Broken(Error::OpenQuote),
                    None => return Row::Incomplete,
                },
            };
            fields.push(field);
            match text[end..] {
                [] | [b'\r'] if !is_last => return Row::Incomplete,
                [] | [b'\n' | b'\r', ..] => return Row::Whole(end),
                [next, ..] if next != self.separator => return Row::Broken(Error::TextAfterQuote),
                _ if fields.len() == self.max_fields => return Row::Broken(Error::TooManyFields(self.max_fields)),
                _ => at = end + 1,
            }
        }
    }

    fn is_padding(self, byte: u8) -> bool {
        self.trims && matches!(byte, b' ' | b'\t') && byte != self.separator
    }

    #[inline]
    fn skip_padding(self, text: &[u8], at: usize) -> usize {
        at + text[at..].iter().take_while(|&&byte| self.is_padding(byte)).count()
    }

    #[inline]
    fn plain(self, text: &[u8], start: usize) -> (Field, usize) {
        let (mut end, mut has_escapes) = (start, false);
        loop {
            end += until(&text[end..], [self.separator, b'\n', b'\r', self.escape.unwrap_or(b'\n')]);
            if self.escape.is_none() || text.get(end).copied() != self.escape {
                let padding = text[start..end].iter().rev().take_while(|&&byte| self.is_padding(byte)).count();
                return (Field { range: start..end - padding, is_quoted: false, has_escapes }, end);
            }
            (end, has_escapes) = (text.len().min(end + 2), true);
        }
    }

    fn quoted(self, text: &[u8], start: usize) -> Option<(Field, usize)> {
        let (mut end, mut has_escapes) = (start, false);
        loop {
            end += until(text.get(end..)?, [self.quote, self.escape.unwrap_or(self.quote)]);
            if *text.get(end)? == self.quote && text.get(end + 1) != Some(&self.quote) {
                let field = Field { range: start..end, is_quoted: true, has_escapes };
                return Some((field, self.skip_padding(text, end + 1)));
            }
            (end, has_escapes) = (end + 2, true);
        }
    }

    pub fn unescape(self, text: &[u8], field: &Field) -> Vec<u8> {
        let (mut bytes, mut content) = (text[field.range.clone()].iter().copied(), Vec::new());
        while let Some(byte) = bytes.next() {
            match (field.is_quoted && byte == self.quote || Some(byte) == self.escape).then(|| bytes.next()).flatten() {
                None => content.push(byte),
                Some(b'n') => content.push(b'\n'),
                Some(b'r') => content.push(b'\r'),
                Some(b't') => content.push(b'\t'),
                // As in a Windows path, this escapes nothing.
                Some(next) if next.is_ascii_alphanumeric() => content.extend([byte, next]),
                Some(next) => content.push(next),
            }
        }
        content
    }
}
