use std::collections::HashSet;

use super::functions::{Reads, Yields};
use super::parse;
use super::scope::{Allowance, Scope};
use super::tree::{Attributes, Call, EvaluationError, Outcome, Term};
use super::value::Value;
use crate::syntax::{SyntaxError, parse_all};

/// A setting's text, with any number of `${...}` in it. It sees attributes only, never the environment.
#[derive(Clone, Debug)]
pub struct Expression {
    root: Term,
    names: Vec<String>,
    is_decided_by_names: bool,
}

/// The result of one `${...}`.
pub struct Inserted<'a> {
    pub text: &'a [u8],
    /// The last in its chain.
    pub function: Option<&'static str>,
    /// Nothing stands before it.
    pub is_first: bool,
}

impl Expression {
    pub fn parse(text: &str) -> Result<Expression, SyntaxError> {
        let root = parse_all(text, parse::template::<true>)?;
        let (mut names, mut seen) = (Vec::new(), HashSet::new());
        let is_decided_by_names = collect_inputs(&root, &mut names);
        names.retain(|name| seen.insert(name.clone()));
        Ok(Expression { root, names, is_decided_by_names })
    }

    pub fn evaluate<'a>(&'a self, attributes: &'a dyn Attributes) -> Outcome<'a> {
        self.root.evaluate(&Scope { attributes, allowance: &Allowance::default(), depth: 0 })
    }

    /// For text that is itself a language, such as a URL: `quote` appends what each `${...}` gives.
    pub fn evaluate_quoting(
        &self,
        attributes: &dyn Attributes,
        mut quote: impl FnMut(Inserted, &mut Vec<u8>) -> Result<(), EvaluationError>,
    ) -> Result<Vec<u8>, EvaluationError> {
        let (scope, mut text) = (Scope { attributes, allowance: &Allowance::default(), depth: 0 }, Vec::new());
        let parts = if let Term::Joined(parts) = &self.root { parts } else { std::slice::from_ref(&self.root) };
        for (place, part) in parts.iter().enumerate() {
            let value = part.evaluate(&scope)?;
            let function =
                if let Term::Chain(_, calls) = part { calls.last().map(|call| call.function.name) } else { None };
            match part {
                Term::Literal(_) => text.extend_from_slice(&value.text()),
                _ => quote(Inserted { text: &value.text(), function, is_first: place == 0 }, &mut text)?,
            }
        }
        Ok(text)
    }

    /// Whether it reads an attribute, by a fixed name, for which this holds.
    pub fn mentions(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.names.iter().any(|name| is_wanted(name))
    }

    /// The attributes that alone decide the result, so that messages which agree on them can share it.
    /// `None` if it must be evaluated for each message.
    pub fn inputs(&self) -> Option<&[String]> {
        self.is_decided_by_names.then_some(&self.names)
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
        Term::Joined(parts) => all(parts.iter().map(|part| collect_inputs(part, names))),
        Term::Chain(subject, calls) => collect_inputs(subject, names) & collect_from_calls(calls, names),
        Term::Many(many) => collect_from_calls([&many.source].into_iter().chain(&many.calls), names),
    }
}

fn collect_from_calls<'a>(calls: impl IntoIterator<Item = &'a Call>, names: &mut Vec<String>) -> bool {
    all(calls.into_iter().map(|Call { function, arguments }| {
        let collect = if let Reads::NamedAttributes = function.reads { collect_name } else { collect_inputs };
        all(arguments.iter().map(|argument| collect(argument, names)))
            && match function.reads {
                Reads::Surroundings => false,
                Reads::ChanceWith(count) => arguments.len() != count,
                Reads::NamedAttributes | Reads::Arguments => true,
            }
    }))
}

/// It goes on after a false one, so that every name is collected.
fn all(verdicts: impl Iterator<Item = bool>) -> bool {
    verdicts.filter(|verdict| !verdict).count() == 0
}

fn collect_name(name: &Term, names: &mut Vec<String>) -> bool {
    let Term::Literal(name) = name else { return false };
    names.push(String::from_utf8_lossy(&name.text()).into_owned());
    true
}
