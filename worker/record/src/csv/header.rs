//! Finds the header among the first rows, and the separator in it.

use std::cmp::Reverse;
use std::ops::Range;

use super::row::{Row, Syntax, break_length, line_length};
use super::{Dialect, Error};
use crate::{BYTE_ORDER_MARK, Codec};

pub(super) const SEPARATORS: [u8; 4] = *b",;\t|";
const MAX_TITLE_ROWS: usize = 10;
/// Without a blank row below them, more are likelier to be the values of a file with one column.
const MAX_CLOSE_TITLE_ROWS: usize = 3;
pub(super) const MAX_COLUMNS: usize = 20_000;

pub(super) struct Header {
    pub syntax: Syntax,
    /// Empty without a header.
    pub names: Result<Vec<Vec<u8>>, Error>,
    pub has_numbers: bool,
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
    for _ in 0..dialect.skipped_lines.unwrap_or(0) {
        at = search.line_after(at)?;
    }
    if !dialect.has_header {
        let syntax = search.syntax(search.separators[0], dialect.trims.unwrap_or(false));
        return Ok(Some(Header { syntax, has_numbers: false, names: Ok(Vec::new()), text: 0..0, end: at }));
    }
    // Excel's own way to name the separator.
    if let [b's', b'e', b'p', b'=', separator, b'\r' | b'\n', ..] = text[at..] {
        (search.separators, at) = (vec![separator], search.line_after(at)?);
    }
    let Some(first) = search.next_row(at)? else { return Ok(None) };
    let below = if dialect.skipped_lines.is_none() { search.below_titles(&first)? } else { None };
    let (header, doubt) = below.unwrap_or(first);
    let is_binary = Codec::of(text).is_some() || text[header.text.clone()].contains(&0);
    let syntax = Syntax { trims: dialect.trims.unwrap_or(search.is_spaced(&header)), ..header.syntax };
    let (has_numbers, doubt) = (header.has_numbers(), is_binary.then_some(Error::NotText).or(doubt));
    Ok(Some(Header {
        syntax,
        has_numbers,
        names: doubt.map_or(Ok(header.cells), Err),
        text: header.text,
        end: header.end,
    }))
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

    fn is_spaced(&self, row: &Split) -> bool {
        let is_followed = |pair: &[u8]| pair[0] != row.syntax.separator || pair[1] == b' ';
        row.cells.len() > 1 && self.text[row.text.clone()].windows(2).all(is_followed)
    }

    /// Titles are narrower than the header, which must look like one: it has no numbers, and is as wide as the row
    /// below it. Unless a blank row sets them apart, the rows above must not be able to pass for a table themselves.
    fn below_titles(&self, (first, _): &Reading) -> Result<Option<Reading>, Incomplete> {
        let (mut above, mut widest, mut has_gap) = (first.clone(), 0, false);
        for count in 1..=MAX_TITLE_ROWS {
            widest = widest.max(above.filled());
            let Some((row, doubt)) = self.next_row(above.end)? else { break };
            has_gap |= row.text.start > above.end;
            let is_same_table =
                row.cells.len() == above.cells.len() && above.cells.len() > 1 && above.filled() + 1 >= row.filled();
            let is_close_title =
                widest == 1 && count <= MAX_CLOSE_TITLE_ROWS && !is_same_table && !self.is_spaced(&row);
            if row.filled() > widest
                && (has_gap || is_close_title)
                && !row.has_numbers()
                && self.matches_row_below(&row)?
            {
                return Ok(Some((row, doubt)));
            } else if is_same_table && row.filled() > 1 {
                break;
            }
            above = row;
        }
        Ok(None)
    }
}
