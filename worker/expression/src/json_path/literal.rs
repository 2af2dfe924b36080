//! The constants in filters and calls. They are JSON, but text may have single quotes, or inside brackets none.

use weirline_record::{Arena, Value};
use winnow::Parser;
use winnow::ascii::multispace0;
use winnow::combinator::{alt, opt};
use winnow::token::take_while;

use crate::fields::compare_numbers;
use crate::syntax::{Input, Parsed, expect, nested, padded, quoted, refuse};

/// It has an arena of its own, so a comparison copies nothing.
#[derive(Clone, Debug)]
pub(super) struct Literal {
    pub arena: Arena,
    pub value: Value,
}

pub(super) fn literal(input: &mut Input) -> Parsed<Literal> {
    let (start, mut arena) = (*input, Arena::default());
    match value(input, &mut arena)? {
        Value::Text(_) if !start.starts_with(['\'', '"']) => refuse(&start, "expected a path, a number or quoted text"),
        value => Ok(Literal { arena, value }),
    }
}

fn value(input: &mut Input, arena: &mut Arena) -> Parsed<Value> {
    if opt('[').parse_next(input)?.is_some() {
        let items = list(input, ']', |input| value(input, arena))?;
        return Ok(Value::Array(arena.array(&items)));
    }
    if opt('{').parse_next(input)?.is_some() {
        let entries = list(input, '}', |input| {
            let key = expect("a key", alt((quoted, word.map(String::from)))).parse_next(input)?;
            expect("`:`", padded(':')).parse_next(input)?;
            Ok((arena.store(key.as_bytes()), value(input, arena)?))
        })?;
        let (keys, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        return Ok(Value::Object(arena.object(&keys, &values)));
    }
    if let Some(text) = opt(quoted).parse_next(input)? {
        return Ok(arena.text(text));
    }
    Ok(match expect("a value", word).parse_next(input)? {
        "null" => Value::Null,
        "true" => Value::Bool(true),
        "false" => Value::Bool(false),
        word if compare_numbers(word.as_bytes(), b"0").is_some() => Value::Number(arena.store(word.as_bytes())),
        word => arena.text(word),
    })
}

fn word<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    take_while(1.., |next: char| next.is_alphanumeric() || "+-._".contains(next)).parse_next(input)
}

/// What follows an opening bracket: items between commas, and then `close`.
pub(super) fn list<'a, T>(
    input: &mut Input<'a>,
    close: char,
    mut item: impl FnMut(&mut Input<'a>) -> Parsed<T>,
) -> Parsed<Vec<T>> {
    nested(input, |input| {
        let mut items = Vec::new();
        while opt((multispace0, close)).parse_next(input)?.is_none() {
            if !items.is_empty() {
                expect("`,` or a closing bracket", padded(',')).parse_next(input)?;
            }
            multispace0(input)?;
            items.push(item(input)?);
        }
        Ok(items)
    })
}
