//! Functions that give many values, and those that make one of them again.

use std::borrow::Cow;

use weirline_java::Regex;

use super::Quantifier::{All, Any};
use super::{Arguments, Body, Fallible, Function, Outcome, Quantifier, Reads, Value, define};
use crate::text::check_length;

pub(super) static FUNCTIONS: &[Function] = &[
    named("anyAttribute", Any),
    named("allAttributes", All),
    matching("anyMatchingAttribute", Any),
    matching("allMatchingAttributes", All),
    delineated("anyDelineatedValue", Any),
    delineated("allDelineatedValues", All),
    define("join", 1..=1, Body::Reduce(join)),
    define("count", 0..=0, Body::Reduce(count)),
];

const fn named(name: &'static str, quantifier: Quantifier) -> Function {
    define(name, 1..=usize::MAX, Body::Spread(named_attributes, quantifier)).reading(Reads::NamedAttributes)
}

const fn matching(name: &'static str, quantifier: Quantifier) -> Function {
    define(name, 1..=usize::MAX, Body::Spread(matching_attributes, quantifier))
        .reading(Reads::Surroundings)
        .compiling::<Regex>(0)
}

const fn delineated(name: &'static str, quantifier: Quantifier) -> Function {
    define(name, 2..=2, Body::Spread(pieces, quantifier)).compiling::<Regex>(1)
}

fn named_attributes<'a>(arguments: Arguments<'a, '_>) -> Fallible<Vec<Value<'a>>> {
    arguments.iter().map(|name| arguments.scope.attribute(&name?.text())).collect()
}

/// Sorted by name, so that the result does not depend on how the message is stored.
fn matching_attributes<'a>(arguments: Arguments<'a, '_>) -> Fallible<Vec<Value<'a>>> {
    let (mut names, mut values) = (arguments.scope.attributes.names(), Vec::new());
    names.sort_unstable();
    for index in 0..arguments.count() {
        let regex = arguments.compiled::<Regex>(index)?;
        for name in &names {
            arguments.scope.check_time()?;
            if regex.matches(name)? {
                values.push(arguments.scope.attribute(name)?);
            }
        }
    }
    Ok(values)
}

fn pieces<'a>(arguments: Arguments<'a, '_>) -> Fallible<Vec<Value<'a>>> {
    let Some(text) = arguments.get(0)?.into_optional_text() else { return Ok(Vec::new()) };
    let (delimiter, charge) = (arguments.compiled::<Regex>(1)?, |piece| arguments.scope.charge(piece));
    match text {
        Cow::Borrowed(text) => delimiter.split(text)?.into_iter().map(|it| charge(Value::Text(it.into()))).collect(),
        Cow::Owned(text) => delimiter.split(&text)?.into_iter().map(|it| charge(it.to_vec().into())).collect(),
    }
}

fn join<'a>(values: &mut dyn Iterator<Item = Outcome<'a>>, arguments: Arguments<'a, '_>) -> Outcome<'a> {
    let (delimiter, mut joined) = (arguments.get(0)?.into_text(), Vec::new());
    for (index, value) in values.enumerate() {
        joined.extend_from_slice(if index > 0 { &delimiter } else { &[] });
        joined.extend_from_slice(&value?.text());
        check_length(joined.len())?;
    }
    arguments.scope.charge(joined.into())
}

fn count<'a>(values: &mut dyn Iterator<Item = Outcome<'a>>, _: Arguments<'a, '_>) -> Outcome<'a> {
    let counts = values.map(|value| Ok(i64::from(!matches!(value?, Value::Null | Value::Bool(false)))));
    counts.sum::<Fallible<_>>().map(Value::Whole)
}
