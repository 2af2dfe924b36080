use std::cmp::Ordering;

use weirline_record::Value;
use winnow::Parser;
use winnow::ascii::{alphanumeric1, dec_int, digit1};
use winnow::combinator::{alt, opt, peek, preceded, repeat, separated, terminated};
use winnow::token::{none_of, one_of, take_while};

use super::functions;
use super::tree::{Operator, Step, Term};
use crate::syntax::{Input, Parsed, check_arity, did_you_mean, expect, nested, padded, refuse};

pub(super) fn whole_path(input: &mut Input) -> Parsed<Term> {
    let start = *input;
    match term(input)? {
        Term::Text(_) | Term::Number(_) | Term::Scalar(_) => refuse(&start, "expected a path, such as `/id`,"),
        path => Ok(path),
    }
}

fn term(input: &mut Input) -> Parsed<Term> {
    let operator = alt((
        "!=".value(Operator::NotEqual),
        "<=".value(Operator::Ordered(Ordering::is_le)),
        ">=".value(Operator::Ordered(Ordering::is_ge)),
        '<'.value(Operator::Ordered(Ordering::is_lt)),
        '>'.value(Operator::Ordered(Ordering::is_gt)),
        '='.value(Operator::Equal),
    ));
    nested(input, |input| {
        let left = operand(input)?;
        Ok(match opt((operator, operand)).parse_next(input)? {
            Some((operator, right)) => Term::Comparison(Box::new(left), operator, Box::new(right)),
            None => left,
        })
    })
}

fn operand(input: &mut Input) -> Parsed<Term> {
    let parent = preceded("..", steps).map(|rest| Term::Relative([vec![Step::Parent], rest].concat()));
    let any_form = alt((
        preceded(peek('/'), steps).map(Term::Absolute),
        parent,
        preceded('.', steps).map(Term::Relative),
        quoted.map(Term::Text),
        number,
        call,
        "true".value(Term::Scalar(Value::Bool(true))),
        "false".value(Term::Scalar(Value::Bool(false))),
    ));
    padded(expect("a path, such as `/id`,", any_form)).parse_next(input)
}

fn number(input: &mut Input) -> Parsed<Term> {
    let ((sign, whole, fraction), text) =
        (opt("-"), digit1, opt(('.', digit1).take())).with_taken().parse_next(input)?;
    let whole = Some(whole.trim_start_matches('0')).filter(|digits| !digits.is_empty()).unwrap_or("0");
    Ok(match text.parse() {
        Ok(number) => Term::Scalar(Value::Long(number)),
        Err(_) => Term::Number([sign.unwrap_or(""), whole, fraction.unwrap_or("")].concat()),
    })
}

/// Unlike in the Expression Language, two backslashes stay two, so a regular expression is written as it is.
fn quoted(input: &mut Input) -> Parsed<String> {
    let quote = one_of(['\'', '"']).parse_next(input)?;
    let escape =
        alt(("\\n".value("\n"), "\\r".value("\r"), "\\t".value("\t"), preceded('\\', alt(("'", "\""))), "\\\\"));
    let text = repeat(0.., alt((escape, none_of(quote).take()))).parse_next(input)?;
    expect("a closing quote", quote).parse_next(input)?;
    Ok(text)
}

fn steps(input: &mut Input) -> Parsed<Vec<Step>> {
    let step = alt((
        preceded("//", expect("a field's name", name)).map(|name| Some(Step::Descendants(name))),
        "/..".value(Some(Step::Parent)),
        "/.".value(None),
        preceded('/', opt(name)).map(|name| name.map(Step::Children)),
        preceded('[', terminated(bracketed, expect("`]`", ']'))).map(Some),
    ));
    repeat(0.., step).map(|steps: Vec<Option<Step>>| steps.into_iter().flatten().collect()).parse_next(input)
}

/// `None` is the wildcard.
fn name(input: &mut Input) -> Parsed<Option<String>> {
    let bare = take_while(1.., |next: char| !next.is_whitespace() && !"/[]()*,'\"=!<>".contains(next));
    alt(('*'.value(None), quoted.map(Some), bare.map(|name: &str| Some(name.to_string())))).parse_next(input)
}

fn bracketed(input: &mut Input) -> Parsed<Step> {
    let range = (padded(dec_int), opt(preceded("..", padded(dec_int)))).map(|(from, to)| (from, to.unwrap_or(from)));
    alt((
        padded('*').value(Step::Members),
        terminated(separated(1.., range, ','), peek(']')).map(Step::Items),
        terminated(separated(1.., padded(quoted), ','), peek(']')).map(Step::Entries),
        predicate,
    ))
    .parse_next(input)
}

fn predicate(input: &mut Input) -> Parsed<Step> {
    let start = *input;
    match term(input)? {
        test @ Term::Comparison(..) => Ok(Step::Where(test)),
        test @ Term::Call(function, _) if function.is_filter => Ok(Step::Where(test)),
        _ => refuse(&start, "expected an index, a key, a comparison or a filter function"),
    }
}

fn call(input: &mut Input) -> Parsed<Term> {
    let start = *input;
    let name = terminated(alphanumeric1, padded('(')).parse_next(input)?;
    let Some(function) = functions::all().find(|function| function.name == name) else {
        let hint = did_you_mean(name, functions::all().map(|function| function.name));
        return refuse(&start, format!("unknown function `{name}`{hint}"));
    };
    let list = terminated(separated(1.., term, ','), expect("`,` or `)`", ')'));
    let mut arguments: Vec<Term> = alt((')'.map(|_| Vec::new()), list)).parse_next(input)?;
    check_arity(&start, name, &function.arity, arguments.len())?;
    match function.prepare(&mut arguments) {
        Ok(()) => Ok(Term::Call(function, arguments)),
        Err(error) => refuse(&start, format!("{error}, in `{name}`")),
    }
}
