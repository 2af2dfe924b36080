//! The functions, one table per family.

mod date;
mod delimited;
mod encode;
mod entities;
mod escape;
mod json;
mod logic;
mod many;
mod math;
mod number;
mod regex;
mod surroundings;
mod text;

use std::ops::RangeInclusive;

use super::arguments::{Arguments, Compile, Compiler, compiler};
use super::tree::{EvaluationError, Fallible, Outcome};
use super::value::{Number, Value};

type Apply = for<'a> fn(Value<'a>, Arguments<'a, '_>) -> Outcome<'a>;
type Reduce = for<'a> fn(&mut dyn Iterator<Item = Outcome<'a>>, Arguments<'a, '_>) -> Outcome<'a>;
pub(super) type Spread = for<'a> fn(Arguments<'a, '_>) -> Fallible<Vec<Value<'a>>>;

#[derive(Debug)]
pub(super) struct Function {
    pub name: &'static str,
    pub arity: RangeInclusive<usize>,
    pub takes_subject: bool,
    pub reads: Reads,
    pub yields: Yields,
    /// By argument. Where there may be any number of arguments, the first serves for all.
    compilers: [Option<Compiler>; 2],
    pub body: Body,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Body {
    Apply(Apply),
    /// Gives many values, for each of which the rest of the chain runs.
    Spread(Spread, Quantifier),
    Reduce(Reduce),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Quantifier {
    Any,
    All,
}

/// What bears on the result, besides the subject.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reads {
    Arguments,
    /// Those that the arguments name.
    NamedAttributes,
    /// The arguments, and chance when there are this many.
    ChanceWith(usize),
    /// The clock, the host, chance, or attributes that cannot be named beforehand.
    Surroundings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Yields {
    Boolean,
    /// What it was given, which may be `true`.
    Anything,
    Other,
}

const fn define(name: &'static str, arity: RangeInclusive<usize>, body: Body) -> Function {
    let takes_subject = !matches!(body, Body::Spread(..));
    Function { name, arity, takes_subject, reads: Reads::Arguments, yields: Yields::Other, compilers: [None; 2], body }
}

const fn function(name: &'static str, arity: RangeInclusive<usize>, apply: Apply) -> Function {
    define(name, arity, Body::Apply(apply))
}

const fn condition(name: &'static str, arity: RangeInclusive<usize>, apply: Apply) -> Function {
    Function { yields: Yields::Boolean, ..function(name, arity, apply) }
}

const fn selector(name: &'static str, arity: RangeInclusive<usize>, apply: Apply) -> Function {
    Function { yields: Yields::Anything, ..function(name, arity, apply) }
}

/// Starts a chain with a value from the surroundings.
const fn generator(name: &'static str, arity: RangeInclusive<usize>, apply: Apply) -> Function {
    function(name, arity, apply).without_subject().reading(Reads::Surroundings)
}

impl Function {
    const fn without_subject(self) -> Function {
        Function { takes_subject: false, ..self }
    }

    const fn reading(self, reads: Reads) -> Function {
        Function { reads, ..self }
    }

    /// Declares the type that the body takes argument `index` as.
    const fn compiling<T: Compile>(mut self, index: usize) -> Function {
        self.compilers[index] = compiler::<T>();
        self
    }

    pub fn compiler(&self, index: usize) -> Option<Compiler> {
        *self.compilers.get(if *self.arity.end() == usize::MAX { 0 } else { index })?
    }
}

/// Null stays null.
fn map_text<'a>(subject: Value<'a>, change: impl FnOnce(&[u8]) -> Fallible<Vec<u8>>) -> Outcome<'a> {
    if subject.is_null() { Ok(subject) } else { Ok(change(&subject.text())?.into()) }
}

pub(super) fn all() -> impl Iterator<Item = &'static Function> {
    let families = [
        logic::FUNCTIONS,
        text::FUNCTIONS,
        regex::FUNCTIONS,
        delimited::FUNCTIONS,
        escape::FUNCTIONS,
        encode::FUNCTIONS,
        number::FUNCTIONS,
        math::FUNCTIONS,
        date::FUNCTIONS,
        json::FUNCTIONS,
        many::FUNCTIONS,
        surroundings::FUNCTIONS,
    ];
    families.into_iter().flatten()
}
