//! A parsed expression, and its evaluation.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::functions::Function;
use super::value::Value;

/// The attributes of one message.
pub trait Attributes {
    fn get(&self, name: &[u8]) -> Option<Cow<'_, [u8]>>;

    /// Each name once, in any order.
    fn names(&self) -> Vec<Cow<'_, [u8]>>;
}

impl Attributes for BTreeMap<String, String> {
    fn get(&self, name: &[u8]) -> Option<Cow<'_, [u8]>> {
        self.get(str::from_utf8(name).ok()?).map(|value| value.as_bytes().into())
    }

    fn names(&self) -> Vec<Cow<'_, [u8]>> {
        self.keys().map(|name| name.as_bytes().into()).collect()
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct EvaluationError(pub(crate) String);

impl EvaluationError {
    pub fn new(cause: impl ToString) -> EvaluationError {
        EvaluationError(cause.to_string())
    }
}

impl From<weirline_java::Error> for EvaluationError {
    fn from(error: weirline_java::Error) -> EvaluationError {
        EvaluationError::new(error)
    }
}

pub(super) type Outcome<'a> = Result<Value<'a>, EvaluationError>;

#[derive(Clone, Debug)]
pub(super) enum Term {
    Literal(Value<'static>),
    /// The attribute whose name the inner term gives.
    Attribute(Box<Term>),
    Joined(Vec<Term>),
    /// Each call takes the result so far as its subject.
    Chain(Box<Term>, Vec<Call>),
}

#[derive(Clone, Debug)]
pub(super) struct Call {
    pub function: &'static Function,
    pub arguments: Vec<Term>,
}

impl Term {
    pub fn evaluate<'a>(&'a self, attributes: &'a dyn Attributes) -> Outcome<'a> {
        match self {
            Term::Literal(value) => Ok(value.borrowed()),
            Term::Attribute(name) => Ok(attributes.get(&name.evaluate(attributes)?.text()).map(Value::Text).into()),
            Term::Joined(parts) => {
                let mut text = Vec::new();
                for part in parts {
                    text.extend_from_slice(&part.evaluate(attributes)?.text());
                }
                Ok(text.into())
            }
            Term::Chain(subject, calls) => calls.iter().try_fold(subject.evaluate(attributes)?, |subject, call| {
                (call.function.apply)(subject, Arguments { terms: &call.arguments, attributes })
            }),
        }
    }
}

/// Evaluated only when asked for, which lets `and`, `or` and `ifElse` cut short.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a> {
    terms: &'a [Term],
    attributes: &'a dyn Attributes,
}

impl<'a> Arguments<'a> {
    /// An optional argument that was left out is null.
    pub fn get(self, index: usize) -> Outcome<'a> {
        self.terms.get(index).map_or(Ok(Value::Null), |term| term.evaluate(self.attributes))
    }

    pub fn iter(self) -> impl Iterator<Item = Outcome<'a>> {
        self.terms.iter().map(move |term| term.evaluate(self.attributes))
    }
}
