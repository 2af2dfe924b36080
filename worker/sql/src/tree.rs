//! A compiled query. Chains of operators are lists, so the tree's depth is bounded and code may recurse over it.

use weirline_expression::RecordPath;
use weirline_record::Value;

use crate::functions::Function;
use crate::values::{Arithmetic, Comparison, Pattern, PatternSyntax, Type, Unit};

/// The tree, and the tables that its nodes point into. A runner keeps state for each entry.
#[derive(Debug)]
pub struct Program {
    pub root: Relation,
    pub tables: Tables,
}

#[derive(Debug, Default)]
pub struct Tables {
    pub names: Vec<String>,
    pub constants: Vec<Constant>,
    pub paths: Vec<RecordPath>,
    pub patterns: Vec<Pattern>,
    pub subqueries: Vec<Relation>,
    pub lists: Vec<Vec<Expr>>,
    pub select_count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Text(String),
    Number(String),
    Bytes(Vec<u8>),
}

#[derive(Debug, Default)]
pub enum Relation {
    #[default]
    Records,
    /// What a `SELECT` without `FROM` reads: one row of no columns.
    Nothing,
    Select(Box<Select>),
    Combine(Box<Relation>, Vec<(Combination, Relation)>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Combination {
    UnionAll,
    Union,
    Intersect,
    Except,
}

/// The clauses, in the order in which they apply.
#[derive(Debug, Default)]
pub struct Select {
    pub id: usize,
    pub source: Relation,
    pub filter: Option<Expr>,
    /// An empty list makes one group of everything.
    pub groups: Option<Vec<Expr>>,
    pub aggregates: Vec<Aggregate>,
    pub having: Option<Expr>,
    pub windows: Vec<Window>,
    pub items: Vec<Item>,
    pub qualify: Option<Expr>,
    pub is_distinct: bool,
    pub order: Vec<SortKey>,
    pub offset: usize,
    pub limit: Option<usize>,
}

#[derive(Debug)]
pub enum Item {
    /// Every field of the row. A list has one at most.
    Star,
    Column(Option<String>, Expr),
}

#[derive(Debug, PartialEq)]
pub struct SortKey {
    pub expr: Expr,
    pub is_descending: bool,
    pub nulls_first: bool,
}

#[derive(Debug, PartialEq)]
pub struct Aggregate {
    pub fold: Fold,
    pub arguments: Vec<Expr>,
    pub is_distinct: bool,
    pub filter: Option<Expr>,
    pub order: Vec<SortKey>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fold {
    Count,
    Sum,
    Average,
    Min,
    Max,
    Every,
    Some,
    Any,
    List,
    Variance { of_sample: bool },
    Deviation { of_sample: bool },
}

#[derive(Debug)]
pub struct Window {
    pub function: WindowFunction,
    pub arguments: Vec<Expr>,
    pub partition: Vec<Expr>,
    pub order: Vec<SortKey>,
    pub frame: [Bound; 2],
}

#[derive(Debug, PartialEq)]
pub enum WindowFunction {
    RowNumber,
    Rank,
    DenseRank,
    Tile,
    Lag,
    Lead,
    First,
    Last,
    Aggregate(Aggregate),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    Unbounded,
    /// As far as the rows that sort equal to this one.
    Peers,
    Rows(isize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// One that needs no arena.
    Literal(Value),
    Constant(usize),
    Column(Name),
    Aggregate(usize),
    Window(usize),
    /// A column of the result, by its place. A negative one counts from the end, as it must after a `*`.
    Output(isize),
    Scalar(usize),
    Exists(usize),
    /// Evaluated from left to right.
    Chain(Box<Expr>, Vec<(Link, Expr)>),
    Apply(Operator, Vec<Expr>),
}

/// Two names are equal if they differ in case only.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub as_written: usize,
    pub lowercase: usize,
}

impl PartialEq for Name {
    fn eq(&self, other: &Name) -> bool {
        self.lowercase == other.lowercase
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    Arithmetic(Arithmetic),
    /// Plus or minus an interval, whose length in this unit is the operand.
    Later(Unit),
    Earlier(Unit),
    /// As `Later`, except that hours and less make a date into a timestamp.
    TimestampAdd(Unit),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Test(Test),
    Strict(Strict),
    Concatenate,
    /// Pairs of a condition and a result, then the default.
    Case,
    /// The subject, pairs of a candidate and a result, then the default.
    Switch,
    Coalesce,
    NullIf,
    Array,
    Now(Type),
}

/// True, false or unknown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    And,
    Or,
    Not,
    Is(Option<bool>),
    Compare(Comparison),
    IsNull,
    IsDistinct,
    Between,
    In,
    InList(usize),
    InSubquery(usize),
    Matches(usize),
    MatchesComputed(PatternSyntax),
}

/// Null if any operand is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strict {
    Call(&'static Function),
    Cast(Type),
    Field(Name),
    Index,
    /// With a type, the path may select one value at most.
    Path(usize, Option<Type>),
    Extract(Unit),
    Floor(Unit),
    Ceil(Unit),
    Difference(Unit),
}

impl From<Test> for Operator {
    fn from(test: Test) -> Operator {
        Operator::Test(test)
    }
}

impl From<Strict> for Operator {
    fn from(operation: Strict) -> Operator {
        Operator::Strict(operation)
    }
}

/// The name of a column that was given none.
pub fn default_name(place: usize) -> String {
    format!("EXPR${place}")
}

impl Expr {
    pub fn apply(operator: impl Into<Operator>, operands: impl Into<Vec<Expr>>) -> Expr {
        Expr::Apply(operator.into(), operands.into())
    }

    pub fn negated_if(self, is_negated: bool) -> Expr {
        if is_negated { Expr::apply(Test::Not, [self]) } else { self }
    }
}

impl Constant {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Constant::Text(text) | Constant::Number(text) => text.as_bytes(),
            Constant::Bytes(bytes) => bytes,
        }
    }
}

impl Select {
    pub fn has_star(&self) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Star))
    }

    /// Whether each row that passes `WHERE` gives the next row of the result, whatever the others are.
    pub fn keeps_rows_in_place(&self) -> bool {
        self.windows.is_empty() && self.qualify.is_none() && !self.is_distinct && self.order.is_empty()
    }
}

impl Relation {
    /// The clause that makes a row of the result depend on more than one record.
    pub fn spans_messages(&self) -> Option<&'static str> {
        let select = match self {
            Relation::Records => return None,
            Relation::Nothing => return Some("SELECT without FROM"),
            Relation::Combine(_, rest) => {
                return rest.first().map(|(combination, _)| match combination {
                    Combination::UnionAll | Combination::Union => "UNION",
                    Combination::Intersect => "INTERSECT",
                    Combination::Except => "EXCEPT",
                });
            }
            Relation::Select(select) => select,
        };
        let clauses = [
            (select.groups.as_ref().is_some_and(|keys| !keys.is_empty()), "GROUP BY"),
            (select.groups.is_some(), "an aggregate function"),
            (!select.windows.is_empty(), "a window function"),
            (select.is_distinct, "DISTINCT"),
            (!select.order.is_empty(), "ORDER BY"),
            (select.limit.is_some(), "LIMIT"),
            (select.offset > 0, "OFFSET"),
        ];
        clauses.iter().find(|(is_there, _)| *is_there).map(|(_, name)| *name).or_else(|| select.source.spans_messages())
    }
}
