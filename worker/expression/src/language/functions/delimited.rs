//! Lists in text.

use std::collections::HashSet;

use bstr::{ByteSlice, Split};

use super::text::slice;
use super::{Arguments, Fallible, Function, Outcome, Value, function};

pub(super) static FUNCTIONS: &[Function] = &[
    function("getDelimitedField", 1..=5, field),
    function("unique", 1..=1, |subject, arguments| {
        filter(subject, arguments, |items| {
            let mut seen = HashSet::new();
            items.filter(|item| seen.insert(*item)).collect()
        })
    }),
    function("compactDelimitedList", 1..=1, |subject, arguments| {
        filter(subject, arguments, |items| items.filter(|item| !item.is_empty()).collect())
    }),
    function("trimDelimitedList", 1..=1, |subject, arguments| {
        filter(subject, arguments, |items| {
            let mut items: Vec<_> = items.skip_while(|item| item.is_empty()).collect();
            while items.pop_if(|item| item.is_empty()).is_some() {}
            items
        })
    }),
];

type Keep = for<'t> fn(Split<'t, '_>) -> Vec<&'t [u8]>;

fn filter<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>, keep: Keep) -> Outcome<'a> {
    let (text, delimiter) = (subject.into_text(), arguments.get(0)?.into_text());
    if delimiter.is_empty() {
        return Ok(Value::Text(text));
    }
    Ok(keep(text.split_str(&delimiter)).join(&*delimiter).into())
}

fn character(arguments: Arguments, index: usize, default: char) -> Fallible<char> {
    if index >= arguments.count() {
        return Ok(default);
    }
    let text = arguments.text(index)?;
    let only = text.chars().next().filter(|first| first.len_utf8() == text.len());
    only.ok_or_else(|| arguments.fault(index, "is not one character"))
}

fn field<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>) -> Outcome<'a> {
    let text = subject.into_text();
    if text.is_empty() {
        return Ok(Value::Text(text));
    }
    let wanted = arguments.whole(0)?;
    let (delimiter, quote) = (character(arguments, 1, ',')?, character(arguments, 2, '"')?);
    let (escape, strips) = (character(arguments, 3, '\\')?, arguments.get(4)?.is_true());
    if delimiter == quote || delimiter == escape || quote == escape {
        return Err(arguments.fault(1, "and the quote and the escape must all differ"));
    }
    let (mut number, mut range, mut stripped) = (1, 0..text.len(), Vec::new());
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (start, end, next) in text.char_indices() {
        if next == quote && !is_escaped {
            is_quoted = !is_quoted;
        } else if next == delimiter && !is_quoted && !is_escaped {
            if number == wanted {
                range.end = start;
                break;
            }
            (number, range.start) = (number + 1, end);
        } else if strips && number == wanted && next != escape {
            stripped.extend_from_slice(&text[start..end]);
        }
        is_escaped = next == escape && !is_escaped;
    }
    Ok(if strips || number != wanted { stripped.into() } else { slice(range, text) })
}
