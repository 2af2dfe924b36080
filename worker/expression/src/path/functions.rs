//! The functions of RecordPath. The first argument is the subject, and most give one result for each of its fields.

use std::ops::RangeInclusive;

use bstr::ByteSlice;
use weirline_record::Value;

use super::evaluate::{Evaluation, Field};
use super::tree::Term;

type Apply = fn(&mut Evaluation, &[Term], Field) -> Vec<Field>;

#[derive(Debug)]
pub(super) struct Function {
    pub name: &'static str,
    pub arity: RangeInclusive<usize>,
    /// May stand alone in a predicate.
    pub is_filter: bool,
    pub apply: Apply,
}

const fn function(name: &'static str, arity: RangeInclusive<usize>, apply: Apply) -> Function {
    Function { name, arity, is_filter: false, apply }
}

const fn filter(name: &'static str, arity: RangeInclusive<usize>, apply: Apply) -> Function {
    Function { name, arity, is_filter: true, apply }
}

pub(super) static FUNCTIONS: &[Function] = &[
    filter("contains", 2..=2, |run, arguments, at| test(run, arguments, at, |text, part| text.contains_str(part))),
    filter("startsWith", 2..=2, |run, arguments, at| test(run, arguments, at, <[u8]>::starts_with)),
    filter("endsWith", 2..=2, |run, arguments, at| test(run, arguments, at, <[u8]>::ends_with)),
    filter("isEmpty", 1..=1, |run, arguments, at| test_absence(run, arguments, at, <[u8]>::is_empty)),
    filter("isBlank", 1..=1, |run, arguments, at| test_absence(run, arguments, at, |text| text.trim().is_empty())),
    filter("not", 1..=1, |run, arguments, at| vec![Value::Bool(!run.holds(&arguments[0], at)).into()]),
    function("toUpperCase", 1..=1, |run, arguments, at| change(run, arguments, at, <[u8]>::to_uppercase)),
    function("toLowerCase", 1..=1, |run, arguments, at| change(run, arguments, at, <[u8]>::to_lowercase)),
    function("trim", 1..=1, |run, arguments, at| change(run, arguments, at, |text| text.trim().to_vec())),
    function("count", 1..=1, |run, arguments, at| vec![Value::Long(run.select(&arguments[0], at).len() as i64).into()]),
    function("coalesce", 1..=usize::MAX, |run, arguments, at| {
        let mut fields = arguments.iter().flat_map(|argument| run.select(argument, at));
        fields.find(|field| !field.value.is_null()).into_iter().collect()
    }),
    function("concat", 1..=usize::MAX, concat),
];

fn test(run: &mut Evaluation, arguments: &[Term], at: Field, holds: fn(&[u8], &[u8]) -> bool) -> Vec<Field> {
    let (subjects, part) = (run.select(&arguments[0], at), run.first(&arguments[1], at).unwrap_or_default());
    let holds = |subject: Value| {
        !subject.is_null() && !part.is_null() && holds(&run.arena.to_text(subject), &run.arena.to_text(part))
    };
    subjects.iter().map(|subject| Value::Bool(holds(subject.value)).into()).collect()
}

/// A field that is null or does not exist counts as empty text.
fn test_absence(run: &mut Evaluation, arguments: &[Term], at: Field, holds: fn(&[u8]) -> bool) -> Vec<Field> {
    let mut subjects = run.select(&arguments[0], at);
    if subjects.is_empty() {
        subjects.push(Value::Null.into());
    }
    subjects.iter().map(|subject| Value::Bool(holds(&run.arena.to_text(subject.value))).into()).collect()
}

fn change(run: &mut Evaluation, arguments: &[Term], at: Field, change: fn(&[u8]) -> Vec<u8>) -> Vec<Field> {
    let mut fields = run.select(&arguments[0], at);
    for field in &mut fields {
        let text = change(&run.arena.to_text(field.value));
        field.value = run.arena.text(text);
    }
    fields
}

fn concat(run: &mut Evaluation, arguments: &[Term], at: Field) -> Vec<Field> {
    let mut text = Vec::new();
    for argument in arguments {
        for field in run.select(argument, at) {
            match field.value {
                Value::Null => text.extend_from_slice(b"null"),
                value => run.arena.write_text(value, &mut text),
            }
        }
    }
    vec![run.arena.text(text).into()]
}
