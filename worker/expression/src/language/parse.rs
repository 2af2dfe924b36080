use winnow::Parser;
use winnow::ascii::{alphanumeric1, multispace1, till_line_ending};
use winnow::combinator::{alt, delimited, opt, peek, preceded, repeat, separated, terminated};
use winnow::stream::Stream;
use winnow::token::take_while;

use super::functions;
use super::tree::{Call, Term};
use super::value::{Value, parse_number};
use crate::syntax::{Input, Parsed, check_arity, did_you_mean, expect, nested, quoted, refuse};

fn literal(text: String) -> Term {
    Term::Literal(text.into_bytes().into())
}

/// Text with expressions in it. Directly before an expression, `$$` stands for `$`.
pub(super) fn template(input: &mut Input) -> Parsed<Term> {
    let (mut parts, mut text) = (Vec::new(), String::new());
    while !input.is_empty() {
        text += take_while(0.., |character| character != '$').parse_next(input)?;
        let dollars: &str = take_while(0.., '$').parse_next(input)?;
        if !(input.starts_with('{') && input.contains('}')) {
            text += dollars;
            continue;
        }
        text += &dollars[..dollars.len() / 2];
        if dollars.len() % 2 == 1 {
            if !text.is_empty() {
                parts.push(literal(std::mem::take(&mut text)));
            }
            parts.push(braced(input)?);
        }
    }
    if parts.is_empty() || !text.is_empty() {
        parts.push(literal(text));
    }
    Ok(if parts.len() == 1 { parts.remove(0) } else { Term::Joined(parts) })
}

/// White space and comments.
fn gap(input: &mut Input) -> Parsed<()> {
    repeat(0.., alt((multispace1, preceded('#', till_line_ending)))).parse_next(input)
}

fn braced(input: &mut Input) -> Parsed<Term> {
    ('{', gap).parse_next(input)?;
    nested(input, |input| {
        let mut calls = Vec::new();
        let subject = if opt(peek((alphanumeric1, gap, '('))).parse_next(input)?.is_some() {
            calls.push(call(input, false)?);
            Term::Literal(Value::Null)
        } else {
            let bare = take_while(1.., |next: char| !next.is_whitespace() && !"${}()[],:;/*'\"|".contains(next));
            let name = alt((preceded('$', braced), quoted_template, bare.map(|name: &str| literal(name.into()))));
            Term::Attribute(Box::new(expect("an attribute's name", name).parse_next(input)?))
        };
        while opt((gap, ':', gap)).parse_next(input)?.is_some() {
            calls.push(call(input, true)?);
        }
        (gap, expect("`:` or `}`", '}')).parse_next(input)?;
        Ok(if calls.is_empty() { subject } else { Term::Chain(Box::new(subject), calls) })
    })
}

fn call(input: &mut Input, has_subject: bool) -> Parsed<Call> {
    let start = *input;
    let name = expect("a function", alphanumeric1).parse_next(input)?;
    let Some(function) = functions::all().find(|function| function.name == name) else {
        let hint = did_you_mean(name, functions::all().map(|function| function.name));
        return refuse(&start, format!("unknown function `{name}`{hint}"));
    };
    match (function.takes_subject, has_subject) {
        (true, false) => return refuse(&start, format!("`{name}` needs a subject, as in `${{name:{name}(...)}}`,")),
        (false, true) => return refuse(&start, format!("`{name}` must come first, as it takes no subject,")),
        _ => {}
    }
    (gap, expect("`(`", '('), gap).parse_next(input)?;
    let arguments: Vec<Term> = alt((
        ')'.map(|_| Vec::new()),
        terminated(separated(1.., delimited(gap, argument, gap), ','), expect("`,` or `)`", ')')),
    ))
    .parse_next(input)?;
    check_arity(&start, name, &function.arity, arguments.len())?;
    Ok(Call { function, arguments })
}

fn argument(input: &mut Input) -> Parsed<Term> {
    let word = take_while(1.., |next: char| next.is_ascii_alphanumeric() || "+-.".contains(next));
    let constant = word.verify_map(|word: &str| word.parse().ok().map(Value::Bool).or_else(|| parse_number(word)));
    let any_form = alt((preceded('$', braced), quoted_template, constant.map(Term::Literal)));
    expect("quoted text, a number or `${...}`", any_form).parse_next(input)
}

fn quoted_template(input: &mut Input) -> Parsed<Term> {
    let start = input.checkpoint();
    let text = quoted(input)?;
    template(&mut Input { input: &text, state: input.state }).or_else(|_| {
        input.reset(&start);
        refuse(input, "the quoted text holds a faulty `${...}`")
    })
}
