//! `COMPILES` says whether constant regexes and the like are compiled now, or each time that they are used.

use bstr::ByteSlice;
use winnow::Parser;
use winnow::ascii::{alphanumeric1, multispace1, till_line_ending};
use winnow::combinator::{alt, opt, peek, preceded, repeat};
use winnow::token::{rest, take_while};

use super::functions::{self, Body, Function, Quantifier, Yields};
use super::tree::{Call, Many, Term};
use super::value::{Value, parse_number};
use crate::syntax::{Input, Parsed, check_arity, did_you_mean, expect, nested, quoted, refuse};

fn literal(text: String) -> Term {
    Term::Literal(text.into())
}

/// Text with expressions in it. Directly before an expression, `$$` stands for `$`.
pub(super) fn template<const COMPILES: bool>(input: &mut Input) -> Parsed<Term> {
    let (mut parts, mut text) = (Vec::new(), String::new());
    let bytes_after_last_brace = input.rsplit('}').next().map_or(0, str::len);
    while input.len() > bytes_after_last_brace {
        text += take_while(0.., |character| character != '$').parse_next(input)?;
        let dollars: &str = take_while(0.., '$').parse_next(input)?;
        if !input.starts_with('{') || input.len() <= bytes_after_last_brace {
            text += dollars;
            continue;
        }
        text += &dollars[..dollars.len() / 2];
        if dollars.len() % 2 == 1 {
            if !text.is_empty() {
                parts.push(literal(std::mem::take(&mut text)));
            }
            parts.push(braced::<COMPILES>(input)?);
        }
    }
    text += rest.parse_next(input)?;
    if parts.is_empty() || !text.is_empty() {
        parts.push(literal(text));
    }
    Ok(if parts.len() == 1 { parts.remove(0) } else { Term::Joined(parts) })
}

/// White space and comments.
fn gap(input: &mut Input) -> Parsed<()> {
    repeat(0.., alt((multispace1, preceded('#', till_line_ending)))).parse_next(input)
}

fn braced<const COMPILES: bool>(input: &mut Input) -> Parsed<Term> {
    ('{', gap).parse_next(input)?;
    nested(input, |input| {
        let mut calls = Vec::new();
        let subject = if opt(peek((alphanumeric1, gap, '('))).parse_next(input)?.is_some() {
            calls.push(call::<COMPILES>(input, false)?);
            Term::Literal(Value::Null)
        } else {
            let bare = take_while(1.., |next: char| !next.is_whitespace() && !"${}()[],:;/*'\"|".contains(next));
            let bare = bare.map(|name: &str| literal(name.into()));
            let name = alt((preceded('$', braced::<COMPILES>), quoted_template::<COMPILES>, bare));
            Term::Attribute(Box::new(expect("an attribute's name", name).parse_next(input)?))
        };
        while opt((gap, ':', gap)).parse_next(input)?.is_some() {
            if let Some(Call { function: Function { name, body: Body::Reduce(_), .. }, .. }) = calls.last() {
                return refuse(input, format!("nothing may follow `{name}`: wrap it in `literal(${{...}})` to go on,"));
            }
            calls.push(call::<COMPILES>(input, true)?);
        }
        gap(input)?;
        let end = *input;
        expect("`:` or `}`", '}').parse_next(input)?;
        chain(&end, subject, calls)
    })
}

fn chain(end: &Input, subject: Term, mut calls: Vec<Call>) -> Parsed<Term> {
    let (Some(first), Some(last)) = (calls.first(), calls.last()) else { return Ok(subject) };
    let (first, last) = (first.function, last.function);
    let Body::Spread(spread, quantifier) = first.body else { return Ok(Term::Chain(Box::new(subject), calls)) };
    match (quantifier, last.body) {
        _ if last.yields == Yields::Boolean => {}
        (Quantifier::All, Body::Reduce(_)) => {}
        (Quantifier::All, _) => return refuse(end, format!("`{}` must end in a test, `join` or `count`", first.name)),
        (Quantifier::Any, _) => return refuse(end, format!("`{}` must end in a test", first.name)),
    }
    Ok(Term::Many(Box::new(Many { source: calls.remove(0), spread, quantifier, calls })))
}

fn call<const COMPILES: bool>(input: &mut Input, has_subject: bool) -> Parsed<Call> {
    let start = *input;
    let name = expect("a function", alphanumeric1).parse_next(input)?;
    let function = find_function(name, has_subject).or_else(|cause| refuse(&start, cause))?;
    (gap, expect("`(`", '('), gap).parse_next(input)?;
    let mut arguments = Vec::new();
    let mut is_closed = opt(')').parse_next(input)?.is_some();
    while !is_closed {
        gap(input)?;
        let place = *input;
        arguments.push(match (argument::<COMPILES>(input)?, function.compiler(arguments.len())) {
            (Term::Literal(value), Some(compile)) if COMPILES && !value.is_null() => {
                Term::Compiled(compile(&value.text().to_str_lossy()).or_else(|error| refuse(&place, error.0))?)
            }
            (term, _) => term,
        });
        is_closed = preceded(gap, expect("`,` or `)`", alt((',', ')')))).parse_next(input)? == ')';
    }
    check_arity(&start, name, &function.arity, arguments.len())?;
    Ok(Call { function, arguments })
}

fn find_function(name: &str, has_subject: bool) -> Result<&'static Function, String> {
    // This bounds the message, and the search for a hint.
    let name = &name[..name.len().min(40)];
    let named = functions::all().filter(|function| function.name == name);
    match named.max_by_key(|function| function.takes_subject == has_subject) {
        Some(function) if function.takes_subject == has_subject => Ok(function),
        Some(_) if has_subject => Err(format!("`{name}` must come first, as it takes no subject,")),
        Some(_) => Err(format!("`{name}` needs a subject, as in `${{name:{name}(...)}}`,")),
        None if name == "getStateValue" => Err(format!("`{name}` is not supported, as no step keeps state,")),
        None => Err(format!("unknown function `{name}`{}", did_you_mean(name, functions::all().map(|it| it.name)))),
    }
}

fn argument<const COMPILES: bool>(input: &mut Input) -> Parsed<Term> {
    let word = take_while(1.., |next: char| next.is_ascii_alphanumeric() || "+-.".contains(next));
    let constant = word.verify_map(constant).map(Term::Literal);
    let any_form = alt((preceded('$', braced::<COMPILES>), quoted_template::<COMPILES>, constant));
    expect("quoted text, a number or `${...}`", any_form).parse_next(input)
}

fn constant(word: &str) -> Option<Value<'static>> {
    match word {
        "null" => Some(Value::Null),
        "true" | "false" => Some(Value::Bool(word == "true")),
        // Here, unlike in text, `1.` and `1e3` are numbers.
        _ => parse_number(word).ok()?.map(Value::from).or_else(|| {
            word.parse().ok().filter(|_| word.contains(|next: char| next.is_ascii_digit())).map(Value::Decimal)
        }),
    }
}

fn quoted_template<const COMPILES: bool>(input: &mut Input) -> Parsed<Term> {
    let start = *input;
    let text = quoted(input)?;
    template::<COMPILES>(&mut Input { input: &text, state: input.state })
        .or_else(|_| refuse(&start, "the quoted text holds a faulty `${...}`"))
}
