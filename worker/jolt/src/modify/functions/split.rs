//! `split`, whose separator is a regular expression of Java's.

use foldhash::HashMap;
use weirline_java::Regex;
use weirline_record::Value;

use super::text::{slice, text_of};
use super::{Call, List, Rest};
use crate::TransformError;
use crate::budget::VALUE_BYTES;

/// Separators may come from the data.
const KEPT_SEPARATORS: usize = 64;

/// `None` for one that is not a regular expression.
pub(super) type Separators = HashMap<Vec<u8>, Option<Regex>>;

pub(super) fn split(call: &mut Call, arguments: &[Value]) -> Option<Value> {
    let (separator, rest) = List::of(arguments).split_first(call.arena)?;
    let regex = compile(&mut call.workspace.separators, &text_of(call.arena, separator)?)?;
    match rest {
        Rest::Single(value) => split_one(call, &regex, value),
        Rest::List(list) => Some(call.map(list, |call, item| split_one(call, &regex, item))),
    }
}

fn compile(known: &mut Separators, separator: &[u8]) -> Option<Regex> {
    if let Some(regex) = known.get(separator) {
        return regex.clone();
    }
    if known.len() == KEPT_SEPARATORS {
        known.clear();
    }
    let regex = str::from_utf8(separator).ok().and_then(|pattern| Regex::parse(pattern).ok());
    known.insert(separator.to_vec(), regex.clone());
    regex
}

fn split_one(call: &mut Call, regex: &Regex, value: Value) -> Option<Value> {
    let text = text_of(call.arena, value).filter(|_| call.workspace.failure.is_none())?;
    let pieces =
        regex.split(&text).map_err(|error| call.workspace.failure = Some(TransformError::Split(error))).ok()?;
    call.budget.spend(pieces.len() * VALUE_BYTES)?;
    // A piece that is not empty is a part of `text`.
    let start = |piece: &[u8]| piece.first().and_then(|first| text.element_offset(first)).unwrap_or(0);
    let ranges: Vec<_> = pieces.iter().map(|piece| start(piece)..start(piece) + piece.len()).collect();
    let whole = 0..text.len();
    let text = slice(call.arena, value, whole);
    let pieces: Vec<Value> = ranges.into_iter().map(|range| slice(call.arena, text, range)).collect();
    Some(call.array(&pieces))
}
