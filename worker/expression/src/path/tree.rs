//! A parsed path.

use std::cmp::Ordering;

use super::functions::Function;

#[derive(Clone, Debug)]
pub(super) enum Term {
    /// From the record.
    Absolute(Vec<Step>),
    /// From the field that a predicate is looking at.
    Relative(Vec<Step>),
    Text(String),
    Whole(i64),
    Call(&'static Function, Vec<Term>),
    Comparison(Box<Term>, Operator, Box<Term>),
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    /// Of this name, or all.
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
