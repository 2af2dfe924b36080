//! Finds the header among the first rows, and the separator in it.

use std::cmp::Reverse;
use std::ops::Range;

use super::row::{Row, Syntax, break_length, line_length};
use super::{Dialect, Error};
use crate::BYTE_ORDER_MARK;

pub(super) const SEPARATORS: [u8; 4] = *b",;\t|";
const MAX_TITLE_ROWS: usize = 10;
pub(super) const MAX_COLUMNS: usize = 20_000;

pub(super) struct Header {
    pub syntax: Syntax,
    /// Empty without a header.
    pub names: Result<Vec<Vec<u8>>, Error>,
    pub text: Range<usize>,
    /// Where the rows begin.
    pub end: usize,
}

/// Only more text can tell.
pub(super) struct Incomplete;

/// A row that is not blank, as one separator splits it.
#[derive(Clone)]
struct Split {
    syntax: Syntax,
    cells: Vec<Vec<u8>>,
    text: Range<usize>,
    end: usize,
}

impl Split {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn has_numbers(&self) -> bool {
        let is_number = |cell: &Vec<u8>| cell.iter().all(|byte| b"0123456789+-.".contains(byte)) && !cell.is_empty();
        self.cells.iter().any(is_number)
    }
}

struct Search<'a> {
    dialect: &'a Dialect,
    text: &'a [u8],
    is_last: bool,
    separators: Vec<u8>,
}

/// `None` if the text has nothing but blank rows.
pub(super) fn find(dialect: &Dialect, text: &[u8], is_last: bool) -> Result<Option<Header>, Incomplete> {
    let separators = dialect.separator.map_or(SEPARATORS.into(), |separator| vec![separator]);
    let mut search = Search { dialect, text, is_last, separators };
    search.line_after(0)?;
    let mut at = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    for _ in 0..dialect.skipped_lines {
        at = search.line_after(at)?;
    }
    if !dialect.has_header {
        let syntax = search.syntax(search.separators[0], dialect.trims.unwrap_or(false));
        return Ok(Some(Header { syntax, names: Ok(Vec::new()), text: 0..0, end: at }));
    }
    // Excel's own way to name the separator.
    if let [b's', b'e', b'p', b'=', separator, b'\r' | b'\n', ..] = text[at..] {
        (search.separators, at) = (vec![separator], search.line_after(at)?);
    }
    let Some(first) = search.next_row(at)? else { return Ok(None) };
    let (header, ambiguity) = search.below_titles(&first)?.unwrap_or(first);
    let line = &text[header.text.clone()];
    let is_spaced =
        header.cells.len() > 1 && line.windows(2).all(|pair| pair[0] != header.syntax.separator || pair[1] == b' ');
    let syntax = Syntax { trims: dialect.trims.unwrap_or(is_spaced), ..header.syntax };
    Ok(Some(Header { syntax, names: ambiguity.map_or(Ok(header.cells), Err), text: header.text, end: header.end }))
}

/// The likeliest reading of a row, and the doubt about it.
type Reading = (Split, Option<Error>);

impl Search<'_> {
    fn syntax(&self, separator: u8, trims: bool) -> Syntax {
        Syntax { separator, quote: self.dialect.quote, escape: self.dialect.escape, trims, max_fields: MAX_COLUMNS }
    }

    fn line_after(&self, at: usize) -> Result<usize, Incomplete> {
        let end = at + line_length(&self.text[at..], self.is_last).ok_or(Incomplete)?;
        Ok(end + break_length(&self.text[end..]))
    }

    /// The start of the next line that has more than spaces and separators.
    fn skip_blank(&self, mut at: usize) -> Result<Option<usize>, Incomplete> {
        loop {
            let end = self.line_after(at)?;
            if self.text[at..end].iter().any(|byte| !byte.is_ascii_whitespace() && !self.separators.contains(byte)) {
                return Ok(Some(at));
            } else if end == at {
                return Ok(None);
            }
            at = end;
        }
    }

    fn split(&self, at: usize, separator: u8) -> Result<Option<Split>, Incomplete> {
        let (syntax, row, mut fields) = (self.syntax(separator, true), &self.text[at..], Vec::new());
        match syntax.split(row, self.is_last, &mut fields) {
            Row::Incomplete => Err(Incomplete),
            Row::Broken(_) => Ok(None),
            Row::Whole(length) => {
                let cells = fields.iter().map(|field| syntax.unescape(row, field)).collect();
                let end = at + length + break_length(&row[length..]);
                Ok(Some(Split { syntax, cells, text: at..at + length, end }))
            }
        }
    }

    fn matches_row_below(&self, row: &Split) -> Result<bool, Incomplete> {
        let Some(at) = self.skip_blank(row.end)? else { return Ok(false) };
        Ok(self.split(at, row.syntax.separator)?.is_some_and(|below| below.cells.len() == row.cells.len()))
    }

    fn next_row(&self, at: usize) -> Result<Option<Reading>, Incomplete> {
        let Some(at) = self.skip_blank(at)? else { return Ok(None) };
        let mut ranked = Vec::new();
        for &separator in &self.separators {
            if let Some(split) = self.split(at, separator)? {
                let is_table = split.cells.len() > 1 && self.matches_row_below(&split)?;
                ranked.push(((is_table, split.cells.len()), split));
            }
        }
        ranked.sort_by_key(|(rank, _)| Reverse(*rank));
        Ok(Some(match &ranked[..] {
            [] => {
                let syntax = self.syntax(self.separators[0], false);
                (Split { syntax, cells: Vec::new(), text: at..at, end: at }, Some(Error::TextAfterQuote))
            }
            [(rank, best), (next_rank, next), ..] if rank == next_rank && best.cells.len() > 1 => {
                let (one, other) = (best.syntax.separator.into(), next.syntax.separator.into());
                (best.clone(), Some(Error::AmbiguousSeparator(one, other)))
            }
            [(_, best), ..] => (best.clone(), None),
        }))
    }

    /// A title has one cell, or is narrower than the header with a blank row before that. The header must then look
    /// like one: it has no numbers, and is as wide as the row below it.
    fn below_titles(&self, (first, _): &Reading) -> Result<Option<Reading>, Incomplete> {
        let (mut above, mut widest, mut has_gap) = (first.clone(), 0, false);
        for _ in 0..MAX_TITLE_ROWS {
            widest = widest.max(above.filled());
            let Some((row, doubt)) = self.next_row(above.end)? else { break };
            has_gap |= row.text.start > above.end;
            if row.filled() > widest
                && (widest == 1 || has_gap)
                && !row.has_numbers()
                && self.matches_row_below(&row)?
            {
                return Ok(Some((row, doubt)));
            } else if widest > 1 && row.cells.len() == above.cells.len() && row.filled() > 1 && row.filled() >= widest {
                break;
            }
            above = row;
        }
        Ok(None)
    }
}
