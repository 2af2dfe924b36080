//! Regular expressions.

use bstr::ByteSlice;
use weirline_java::{Error, Regex};

use super::{Arguments, Compile, Fallible, Function, Outcome, Value, condition, function, map_text};
use crate::text::MAX_TEXT_BYTES;

pub(super) static FUNCTIONS: &[Function] = &[
    condition("find", 1..=1, |subject, arguments| test(subject, arguments, Regex::finds)).compiling::<Regex>(0),
    condition("matches", 1..=1, |subject, arguments| test(subject, arguments, Regex::matches)).compiling::<Regex>(0),
    function("replaceFirst", 2..=2, |subject, arguments| replace(subject, arguments, 1)).compiling::<Regex>(0),
    function("replaceAll", 2..=2, |subject, arguments| replace(subject, arguments, usize::MAX)).compiling::<Regex>(0),
    function("replaceByPattern", 1..=1, replace_by_pattern).compiling::<Vec<Rule>>(0),
];

type Test = fn(&Regex, &[u8]) -> Result<bool, Error>;

fn test<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>, holds: Test) -> Outcome<'a> {
    let Some(text) = subject.into_optional_text() else { return Ok(false.into()) };
    Ok(arguments.optional::<Regex>(0)?.map_or(Ok(false), |regex| holds(&regex, &text))?.into())
}

fn replace<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>, limit: usize) -> Outcome<'a> {
    map_text(subject, |text| {
        let mut replaced = Vec::with_capacity(text.len());
        let (regex, replacement) = (arguments.compiled::<Regex>(0)?, arguments.text(1)?);
        regex.replace_within(text, &replacement, limit, MAX_TEXT_BYTES, &mut replaced)?;
        Ok(replaced)
    })
}

type Rule = (Regex, String);

/// `regex:value,regex:value`.
fn rules(text: &str) -> impl Iterator<Item = Fallible<Rule>> {
    let rules = text.split(',').filter_map(|rule| rule.trim_start().rsplit_once(':'));
    rules.map(|(regex, value)| Ok((Regex::parse(regex)?, value.into())))
}

impl Compile for Vec<Rule> {
    fn compile(text: &str) -> Fallible<Vec<Rule>> {
        rules(text).collect()
    }
}

/// Rules that come from an attribute are compiled one at a time, which bounds their memory.
fn replace_by_pattern<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>) -> Outcome<'a> {
    let (constant, computed) = (arguments.constant::<Vec<Rule>>(0), arguments.get(0)?.into_text());
    for rule in constant.into_iter().flatten().cloned().map(Ok).chain(rules(&computed.to_str_lossy())) {
        let (regex, value) = rule?;
        arguments.scope.check_time()?;
        if !subject.is_null() && regex.matches(&subject.text())? {
            return Ok(value.into());
        }
    }
    Ok(subject)
}
