//! The small syntax inside keys, output paths and look-ups.

use winnow::ascii::dec_uint;
use winnow::combinator::{alt, delimited, opt, preceded, repeat, separated, terminated};
use winnow::token::{any, none_of};
use winnow::{Parser, Result as Parsed};

use crate::SpecError;
use crate::stars::Stars;
use crate::tree::Key;

/// `&(level, group)`: a key that was matched `level` steps up, or what its `group`th `*` took.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reference {
    pub level: usize,
    pub group: usize,
}

/// `@(level, path)`: a value of the input.
#[derive(Clone, Debug)]
pub(crate) struct Lookup {
    pub level: usize,
    pub path: Vec<Segment>,
}

#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Literal(u8),
    Reference(Reference),
}

#[derive(Clone, Debug)]
pub(crate) enum Name {
    Composed(Vec<Piece>),
    Lookup(Lookup),
}

#[derive(Clone, Debug)]
pub(crate) enum Segment {
    Key(Name),
    Index(Name),
    /// `[#level]`: how many keys have matched so far, that many steps up.
    MatchCount(usize),
    /// `[]`
    Append,
}

/// A key of the spec.
#[derive(Debug)]
pub(crate) enum Pattern {
    Literal(Key),
    /// A key with `&` in it.
    Composed(Vec<Piece>),
    Stars(Stars),
    /// `@` or `@(...)`
    Lookup(Lookup),
    /// `$`: takes a key as the value.
    MatchedKey(Reference),
    /// `#text`: takes that text as the value.
    Constant(Key),
}

pub(crate) fn parse_pattern(key: &[u8]) -> Result<Pattern, SpecError> {
    let literal = || repeat::<_, _, Key, _, _>(0.., character(b"*&@$["));
    let whole = |parser| terminated(parser, winnow::combinator::eof);
    let constant = alt((delimited(b'(', repeat(1.., character(b")")), b')'), repeat(1.., character(b""))));
    let stars = separated(1.., literal(), b'*').map(|mut parts: Vec<Key>| match parts.len() {
        1 => Pattern::Literal(parts.remove(0)),
        _ => Pattern::Stars(Stars::new(parts)),
    });
    alt((
        lookup.map(Pattern::Lookup),
        b'@'.map(|_| Pattern::Lookup(Lookup { level: 0, path: Vec::new() })),
        preceded(b'$', reference).map(Pattern::MatchedKey),
        preceded(b'#', constant).map(Pattern::Constant),
        whole(stars),
        pieces(b"*&@$[").map(Pattern::Composed),
    ))
    .parse(key)
    .map_err(|error| unexpected("key", key, error.offset()))
}

/// Empty text is the root of the output.
pub(crate) fn parse_output_path(text: &[u8]) -> Result<Vec<Segment>, SpecError> {
    if text.trim_ascii().is_empty() {
        return Ok(Vec::new());
    }
    (|input: &mut &[u8]| path(input, false))
        .parse(text)
        .map_err(|error| unexpected("output path", text, error.offset()))
}

pub(crate) fn parse_lookup(text: &[u8]) -> Result<Lookup, SpecError> {
    lookup.parse(text).map_err(|error| unexpected("look-up", text, error.offset()))
}

/// As a key, Jolt takes a number's whole part.
pub(crate) fn cut_fraction(number: &mut Key) {
    if !number.iter().any(|byte| b"eE".contains(byte)) {
        number.truncate(number.iter().position(|&byte| byte == b'.').unwrap_or(number.len()));
    }
}

fn unexpected(what: &str, text: &[u8], offset: usize) -> SpecError {
    let (text, rest) = (String::from_utf8_lossy(text), String::from_utf8_lossy(&text[offset..]));
    SpecError::new(format!("the {what} `{text}` is not valid from `{rest}` on"))
}

/// Any byte but those in `special`, unless a backslash stands before it.
fn character<'a>(special: &'static [u8]) -> impl Parser<&'a [u8], u8, winnow::error::ContextError> {
    alt((preceded(b'\\', any), none_of(move |byte| special.contains(&byte))))
}

fn pieces<'a>(special: &'static [u8]) -> impl Parser<&'a [u8], Vec<Piece>, winnow::error::ContextError> {
    repeat(1.., alt((preceded(b'&', reference).map(Piece::Reference), character(special).map(Piece::Literal))))
}

fn number(input: &mut &[u8]) -> Parsed<usize> {
    delimited(winnow::ascii::space0, dec_uint, winnow::ascii::space0).parse_next(input)
}

/// What follows `&` or `$`: nothing, `1`, `(1)` or `(1,2)`.
fn reference(input: &mut &[u8]) -> Parsed<Reference> {
    let pair = delimited(b'(', (number, opt(preceded(b',', number))), b')');
    let (level, group) = opt(alt((pair, dec_uint.map(|level| (level, None))))).parse_next(input)?.unwrap_or((0, None));
    Ok(Reference { level, group: group.unwrap_or(0) })
}

/// `@(2,a.b)`, `@(2)`, `@(a.b)`, or the same without the parentheses.
fn lookup(input: &mut &[u8]) -> Parsed<Lookup> {
    preceded(b'@', alt((delimited(b'(', lookup_body, b')'), lookup_body))).parse_next(input)
}

fn lookup_body(input: &mut &[u8]) -> Parsed<Lookup> {
    let inner = |input: &mut &[u8]| path(input, true);
    alt((
        (number, opt(preceded(b',', opt(inner)))).map(|(level, path)| (level, path.flatten().unwrap_or_default())),
        inner.map(|path| (0, path)),
    ))
    .map(|(level, path)| Lookup { level, path })
    .parse_next(input)
}

fn path(input: &mut &[u8], in_lookup: bool) -> Parsed<Vec<Segment>> {
    let special: &'static [u8] = if in_lookup { b".[]*$@&)" } else { b".[]*$@&" };
    let outer_lookup = move |input: &mut &[u8]| {
        if in_lookup {
            return winnow::combinator::fail(input);
        }
        // In an output path, a lookup without parentheses ends at the next dot.
        let short = pieces(special).map(|name| Lookup { level: 0, path: vec![Segment::Key(Name::Composed(name))] });
        let level = dec_uint.map(|level| Lookup { level, path: Vec::new() });
        preceded(b'@', alt((delimited(b'(', lookup_body, b')'), level, short))).map(Name::Lookup).parse_next(input)
    };
    let digits = winnow::ascii::digit1.map(|digits: &[u8]| digits.iter().copied().map(Piece::Literal).collect());
    let position = alt((digits, preceded(b'&', reference).map(|found| vec![Piece::Reference(found)])));
    let index = alt((
        preceded(b'#', reference).map(|found| Segment::MatchCount(found.level)),
        alt((outer_lookup, position.map(Name::Composed))).map(Segment::Index),
    ));
    let brackets =
        delimited(b'[', opt(index), b']').verify_map(move |index| index.or((!in_lookup).then_some(Segment::Append)));
    let name = alt((outer_lookup, pieces(special).map(Name::Composed))).map(Segment::Key);
    let part = (opt(name), repeat(0.., brackets))
        .map(|(name, indexes): (_, Vec<Segment>)| name.into_iter().chain(indexes).collect::<Vec<_>>())
        .verify(|segments: &Vec<Segment>| !segments.is_empty());
    separated(1.., part, b'.').map(|parts: Vec<Vec<Segment>>| parts.concat()).parse_next(input)
}
