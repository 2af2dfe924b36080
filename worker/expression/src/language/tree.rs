//! A parsed expression, and its evaluation.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::iter;

use super::arguments::{Arguments, Compiled};
use super::functions::{Body, Function, Quantifier, Spread};
use super::scope::Scope;
use super::value::Value;
use crate::text::check_length;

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

pub(super) type Fallible<T> = Result<T, EvaluationError>;
pub(super) type Outcome<'a> = Fallible<Value<'a>>;

#[derive(Clone, Debug)]
pub(super) enum Term {
    Literal(Value<'static>),
    /// A constant argument such as a regex. As a value it is null.
    Compiled(Compiled),
    /// The attribute whose name the inner term gives.
    Attribute(Box<Term>),
    Joined(Vec<Term>),
    /// Each call takes the result so far as its subject.
    Chain(Box<Term>, Vec<Call>),
    Many(Box<Many>),
}

#[derive(Clone, Debug)]
pub(super) struct Call {
    pub function: &'static Function,
    pub arguments: Vec<Term>,
}

/// A chain that runs once for each value of `anyAttribute` or one of its kin.
#[derive(Clone, Debug)]
pub(super) struct Many {
    pub source: Call,
    pub spread: Spread,
    pub quantifier: Quantifier,
    /// The last gives a boolean, or is `join` or `count`.
    pub calls: Vec<Call>,
}

impl Term {
    pub fn evaluate<'a>(&'a self, scope: &Scope<'a, '_>) -> Outcome<'a> {
        match self {
            Term::Literal(value) => Ok(value.borrowed()),
            Term::Compiled(_) => Ok(Value::Null),
            Term::Attribute(name) => scope.attribute(&name.evaluate(scope)?.text()),
            Term::Joined(parts) => {
                let mut text = Vec::new();
                for part in parts {
                    text.extend_from_slice(&scope.charge(part.evaluate(scope)?)?.text());
                    check_length(text.len())?;
                }
                Ok(text.into())
            }
            Term::Chain(subject, calls) => run_chain(subject.evaluate(scope)?, calls, scope),
            Term::Many(many) => many.evaluate(scope),
        }
    }
}

fn run_chain<'a>(subject: Value<'a>, calls: &'a [Call], scope: &Scope<'a, '_>) -> Outcome<'a> {
    calls.iter().try_fold(subject, |subject, call| {
        let arguments = Arguments::new(call, scope);
        let result = match call.function.body {
            Body::Apply(apply) => apply(subject, arguments)?,
            Body::Reduce(reduce) => reduce(&mut iter::once(Ok(subject)), arguments)?,
            Body::Spread(..) => unreachable!("the parser puts it in a `Many`"),
        };
        if let Value::Text(Cow::Owned(made)) = &result {
            check_length(made.len())?;
        }
        scope.charge(result)
    })
}

impl Many {
    fn evaluate<'a>(&'a self, scope: &Scope<'a, '_>) -> Outcome<'a> {
        let mut values = (self.spread)(Arguments::new(&self.source, scope))?;
        // As in NiFi, no value at all acts as one null.
        if values.is_empty() {
            values.push(Value::Null);
        }
        let run = |value, calls| scope.check_time().and_then(|()| run_chain(value, calls, scope));
        if let Some((last, calls)) = self.calls.split_last()
            && let Body::Reduce(reduce) = last.function.body
        {
            return reduce(&mut values.into_iter().map(|value| run(value, calls)), Arguments::new(last, scope));
        }
        let decisive = self.quantifier == Quantifier::Any;
        for value in values {
            if run(value, &self.calls)?.is_true() == decisive {
                return Ok(decisive.into());
            }
        }
        Ok((!decisive).into())
    }
}
