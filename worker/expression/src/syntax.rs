//! What the parsers of both languages share.

use std::ops::RangeInclusive;

use winnow::ascii::multispace0;
use winnow::combinator::{alt, delimited, preceded, repeat};
use winnow::error::ParserError;
use winnow::stream::{Stateful, Stream};
use winnow::token::{any, none_of};
use winnow::{Parser, error::ErrMode};

/// Parsing and evaluating recurse, so nesting needs a bound.
const MAX_NESTING: usize = 64;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause} at character {position}")]
pub struct SyntaxError {
    cause: String,
    /// Counted from 1.
    position: usize,
}

/// The text that is left, and how deeply the parser has nested.
pub(crate) type Input<'a> = Stateful<&'a str, usize>;
pub(crate) type Parsed<T> = Result<T, ErrMode<Fault>>;

#[derive(Debug)]
pub(crate) struct Fault {
    cause: String,
    bytes_left: usize,
}

impl ParserError<Input<'_>> for Fault {
    type Inner = Self;

    fn from_input(input: &Input<'_>) -> Fault {
        Fault { cause: "unexpected text".into(), bytes_left: input.eof_offset() }
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

/// Ends the parse with an error at the start of `input`.
pub(crate) fn refuse<T>(input: &Input, cause: impl Into<String>) -> Parsed<T> {
    Err(ErrMode::Cut(Fault { cause: cause.into(), bytes_left: input.eof_offset() }))
}

/// Makes it an error, rather than a reason to try something else, if `parser` does not match.
pub(crate) fn expect<'a, T>(
    what: &'static str,
    mut parser: impl Parser<Input<'a>, T, ErrMode<Fault>>,
) -> impl Parser<Input<'a>, T, ErrMode<Fault>> {
    move |input: &mut Input<'a>| {
        let start = *input;
        match parser.parse_next(input) {
            Err(ErrMode::Backtrack(_)) => refuse(&start, format!("expected {what}")),
            other => other,
        }
    }
}

pub(crate) fn nested<'a, T>(input: &mut Input<'a>, parse: impl FnOnce(&mut Input<'a>) -> Parsed<T>) -> Parsed<T> {
    if input.state == MAX_NESTING {
        return refuse(input, format!("nested deeper than {MAX_NESTING} levels"));
    }
    input.state += 1;
    let parsed = parse(input);
    input.state -= 1;
    parsed
}

pub(crate) fn parse_all<'a, T>(text: &'a str, parser: fn(&mut Input<'a>) -> Parsed<T>) -> Result<T, SyntaxError> {
    parser.map(|parsed| parsed).parse(Input { input: text, state: 0 }).map_err(|error| {
        let Fault { cause, bytes_left } = error.into_inner();
        let before = text.get(..text.len().saturating_sub(bytes_left)).unwrap_or(text);
        SyntaxError { cause, position: before.chars().count() + 1 }
    })
}

pub(crate) fn padded<'a, T>(
    parser: impl Parser<Input<'a>, T, ErrMode<Fault>>,
) -> impl Parser<Input<'a>, T, ErrMode<Fault>> {
    delimited(multispace0, parser, multispace0)
}

/// Text in single or double quotes. A backslash that starts no known escape is kept, so `'\d'` needs no doubling.
pub(crate) fn quoted(input: &mut Input) -> Parsed<String> {
    let quote = alt(('\'', '"')).parse_next(input)?;
    let escape = any.map(|escaped| match escaped {
        'n' => "\n".to_string(),
        'r' => "\r".to_string(),
        't' => "\t".to_string(),
        '\\' | '\'' | '"' => escaped.to_string(),
        other => format!("\\{other}"),
    });
    let piece = alt((preceded('\\', escape), none_of(quote).map(String::from)));
    let pieces: Vec<String> = repeat(0.., piece).parse_next(input)?;
    expect("a closing quote", quote).parse_next(input)?;
    Ok(pieces.concat())
}

/// Refuses a call with the wrong count of arguments.
pub(crate) fn check_arity(at: &Input, name: &str, arity: &RangeInclusive<usize>, given: usize) -> Parsed<()> {
    let wanted = match (*arity.start(), *arity.end()) {
        _ if arity.contains(&given) => return Ok(()),
        (1, 1) => "1 argument".to_string(),
        (least, usize::MAX) => format!("{least} or more arguments"),
        (least, most) if least == most => format!("{least} arguments"),
        (least, most) => format!("{least} to {most} arguments"),
    };
    refuse(at, format!("`{name}` takes {wanted}, not {given},"))
}

/// A clause such as `` (did you mean `equals`?)`` with the known name nearest to `name`, or nothing if none is near.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let name = name.to_lowercase();
    let distance = |other: &str| strsim::damerau_levenshtein(&name, &other.to_lowercase());
    let nearest = known.into_iter().min_by_key(|other| distance(other));
    let is_near = |other: &&str| distance(other) <= name.len().max(other.len()).div_ceil(3);
    nearest.filter(is_near).map(|other| format!(" (did you mean `{other}`?)")).unwrap_or_default()
}
