//! A parsed path.

use std::cmp::Ordering;

use weirline_record::Value;

use super::functions::{Compiled, Function};

#[derive(Clone, Debug)]
pub(super) enum Term {
    /// From the record.
    Absolute(Vec<Step>),
    /// From the field that a predicate is looking at, or that is being updated.
    Relative(Vec<Step>),
    Text(String),
    /// Text that its function has compiled, such as a regular expression.
    Setting(Compiled),
    /// A number that fits no `Scalar`, as JSON spells it.
    Number(String),
    /// A value that needs no arena.
    Scalar(Value),
    Call(&'static Function, Vec<Term>),
    Comparison(Box<Term>, Operator, Box<Term>),
}

impl Term {
    /// Whether the result depends on the current field.
    pub fn is_relative(&self) -> bool {
        match self {
            Term::Relative(_) => true,
            Term::Call(_, arguments) => arguments.iter().any(Term::is_relative),
            Term::Comparison(left, _, right) => left.is_relative() || right.is_relative(),
            _ => false,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    /// Of this name, which gives a null where there is none, or all that are not null.
    Children(Option<String>),
    Descendants(Option<String>),
    Parent,
    /// Both ends count, and a negative one counts from the end.
    Items(Vec<(i64, i64)>),
    /// A key that is absent selects a null.
    Entries(Vec<String>),
    /// Every item of an array, or entry of an object.
    Members,
    Where(Term),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operator {
    Equal,
    NotEqual,
    Ordered(fn(Ordering) -> bool),
}
