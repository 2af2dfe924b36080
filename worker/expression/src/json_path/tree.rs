//! A parsed path.

use std::cmp::Ordering;

use weirline_java::Regex;

use super::functions::Function;
use super::literal::Literal;

#[derive(Clone, Debug)]
pub(super) struct Path {
    /// From `@` rather than from `$`.
    pub is_relative: bool,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    Name(String),
    Names(Vec<String>),
    /// Several names at the end of a path, which give one object with those keys.
    Pick(Vec<String>),
    Index(i64),
    Indexes(Vec<i64>),
    Slice(Option<i64>, Option<i64>),
    Members,
    /// Applies its step at every depth.
    Scan(Box<Step>),
    Filter(Test),
    Call(&'static Function, Vec<Operand>),
    /// Applies a function once, to all that the steps select.
    CallOnAll(&'static Function, Vec<Step>),
}

impl Step {
    /// Whether it leads from one value to no more than one.
    pub fn is_definite(&self) -> bool {
        matches!(self, Step::Name(_) | Step::Pick(_) | Step::Index(_) | Step::Call(..) | Step::CallOnAll(..))
    }
}

#[derive(Clone, Debug)]
pub(super) enum Test {
    Any(Vec<Test>),
    All(Vec<Test>),
    Not(Box<Test>),
    Exists(Path),
    Compare(Operand, Operator, Operand),
    Matches(Operand, Regex),
}

#[derive(Clone, Debug)]
pub(super) enum Operand {
    Path(Path),
    Literal(Box<Literal>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operator {
    Equal,
    NotEqual,
    /// Equal, and of one kind.
    Same,
    NotSame,
    Ordered(fn(Ordering) -> bool),
    In,
    NotIn,
    SubsetOf,
    AnyOf,
    NoneOf,
    Contains,
    Size,
    Empty,
}
