//! The functions, one table per family.

mod logic;
mod number;
mod text;

use std::ops::RangeInclusive;

use super::tree::{Arguments, Outcome};
use super::value::Value;

type Apply = for<'a> fn(Value<'a>, Arguments<'a>) -> Outcome<'a>;

#[derive(Debug)]
pub(super) struct Function {
    pub name: &'static str,
    pub arity: RangeInclusive<usize>,
    pub takes_subject: bool,
    /// The same subject and arguments always give the same result.
    pub is_pure: bool,
    pub may_be_boolean: bool,
    pub apply: Apply,
}

const fn function(name: &'static str, arity: RangeInclusive<usize>, apply: Apply) -> Function {
    Function { name, arity, takes_subject: true, is_pure: true, may_be_boolean: false, apply }
}

const fn condition(name: &'static str, arity: RangeInclusive<usize>, apply: Apply) -> Function {
    Function { may_be_boolean: true, ..function(name, arity, apply) }
}

/// Starts a chain, with a new value each time.
const fn generator(name: &'static str, apply: Apply) -> Function {
    Function { takes_subject: false, is_pure: false, ..function(name, 0..=0, apply) }
}

pub(super) fn all() -> impl Iterator<Item = &'static Function> {
    [logic::FUNCTIONS, number::FUNCTIONS, text::FUNCTIONS].into_iter().flatten()
}
