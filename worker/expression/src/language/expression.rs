use std::collections::HashSet;

use super::functions::{Reads, Yields};
use super::parse;
use super::scope::{Allowance, Scope};
use super::tree::{Attributes, Call, Outcome, Term};
use super::value::Value;
use crate::syntax::{SyntaxError, parse_all};

/// A setting's text, with any number of `${...}` in it. It sees attributes only, never the environment.
#[derive(Clone, Debug)]
pub struct Expression {
    root: Term,
    inputs: Option<Vec<String>>,
}

impl Expression {
    pub fn parse(text: &str) -> Result<Expression, SyntaxError> {
        let root = parse_all(text, parse::template::<true>)?;
        let (mut names, mut seen) = (Vec::new(), HashSet::new());
        let is_decided = collect_inputs(&root, &mut names);
        names.retain(|name| seen.insert(name.clone()));
        Ok(Expression { root, inputs: is_decided.then_some(names) })
    }

    pub fn evaluate<'a>(&'a self, attributes: &'a dyn Attributes) -> Outcome<'a> {
        self.root.evaluate(&Scope { attributes, allowance: &Allowance::default(), depth: 0 })
    }

    /// The attributes that alone decide the result, so that messages which agree on them can share it.
    /// `None` if it must be evaluated for each message.
    pub fn inputs(&self) -> Option<&[String]> {
        self.inputs.as_deref()
    }

    /// The text, if it has no `${...}`.
    pub fn as_constant(&self) -> Option<&[u8]> {
        match &self.root {
            Term::Literal(Value::Text(text)) => Some(text),
            _ => None,
        }
    }

    /// Whether this can be read as true or false, which catches conditions such as `${status} == 'OK'`.
    pub fn is_condition(&self) -> bool {
        let may_be_boolean = |calls: &[Call]| calls.last().is_some_and(|call| call.function.yields != Yields::Other);
        match &self.root {
            Term::Literal(value) => value.is_true() || value.text().eq_ignore_ascii_case(b"false"),
            Term::Attribute(_) => true,
            Term::Chain(_, calls) => may_be_boolean(calls),
            Term::Many(many) => may_be_boolean(&many.calls),
            Term::Joined(_) | Term::Compiled(_) => false,
        }
    }
}

/// Returns false if something besides the attributes in `names` bears on the result.
fn collect_inputs(term: &Term, names: &mut Vec<String>) -> bool {
    match term {
        Term::Literal(_) | Term::Compiled(_) => true,
        Term::Attribute(name) => collect_name(name, names),
        Term::Joined(parts) => parts.iter().all(|part| collect_inputs(part, names)),
        Term::Chain(subject, calls) => collect_inputs(subject, names) && collect_from_calls(calls, names),
        Term::Many(many) => collect_from_calls([&many.source].into_iter().chain(&many.calls), names),
    }
}

fn collect_from_calls<'a>(calls: impl IntoIterator<Item = &'a Call>, names: &mut Vec<String>) -> bool {
    calls.into_iter().all(|Call { function, arguments }| match function.reads {
        Reads::Surroundings => false,
        Reads::ChanceWith(count) if arguments.len() == count => false,
        Reads::NamedAttributes => arguments.iter().all(|name| collect_name(name, names)),
        Reads::Arguments | Reads::ChanceWith(_) => arguments.iter().all(|argument| collect_inputs(argument, names)),
    })
}

fn collect_name(name: &Term, names: &mut Vec<String>) -> bool {
    let Term::Literal(name) = name else { return false };
    names.push(String::from_utf8_lossy(&name.text()).into_owned());
    true
}
