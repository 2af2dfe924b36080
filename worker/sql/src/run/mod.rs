//! Evaluation of the tree over an arena. Every row, also on its way between two queries, is an object.

mod aggregate;
mod expression;
mod lineage;
mod members;
mod nested;
mod order;
mod predicate;
mod relation;
mod select;
mod window;

use weirline_expression::Selector;
use weirline_record::{Arena, Shape, ShapeMap, Value};

use self::lineage::{Lineage, Origin};
use self::members::Members;
use crate::Selection;
use crate::error::{Result, fail};
use crate::tree::{Relation, Tables};
use crate::values::{Moment, Pattern, PatternSyntax, Workspace};

/// What stays true for as long as the arena lives. The lists run parallel to those of [`Tables`].
pub struct Memory<'q> {
    places: Vec<ShapeMap<Option<u32>>>,
    constants: Vec<Option<Value>>,
    selectors: Vec<Selector<'q>>,
    lists: Vec<Option<Members>>,
    layouts: Vec<Layout>,
    last_pattern: Option<(Vec<u8>, PatternSyntax, Pattern)>,
    /// Values on their way into a container, or into one text.
    stack: Vec<Value>,
    text: Vec<u8>,
}

/// The shape of a `SELECT`'s rows, which with a `*` depends on that of its input.
#[derive(Default)]
struct Layout {
    fixed: Option<Shape>,
    by_input: ShapeMap<Option<Shape>>,
}

impl<'q> Memory<'q> {
    pub fn new(tables: &'q Tables) -> Memory<'q> {
        Memory {
            places: tables.names.iter().map(|_| ShapeMap::default()).collect(),
            constants: vec![None; tables.constants.len()],
            selectors: tables.paths.iter().map(|path| path.selector()).collect(),
            lists: tables.lists.iter().map(|_| None).collect(),
            layouts: (0..tables.select_count).map(|_| Layout::default()).collect(),
            last_pattern: None,
            stack: Vec::new(),
            text: Vec::new(),
        }
    }
}

/// One run of a query, over one record or over a table of them.
pub struct Evaluation<'e, 'q> {
    tables: &'q Tables,
    memory: &'e mut Memory<'q>,
    workspace: Workspace<'e>,
    records: &'e [Value],
    now: Option<Moment>,
    /// Each subquery runs once, when it is first needed.
    answers: Vec<Option<Answer>>,
    lineage: Lineage,
    /// The rows that subqueries have given.
    consulted: Origin,
}

struct Answer {
    row_count: usize,
    first: Value,
    members: Members,
}

#[derive(Clone, Copy)]
struct Row {
    value: Value,
    origin: Origin,
}

/// What an expression can read.
#[derive(Clone, Copy, Default)]
struct Input<'r> {
    row: Value,
    aggregates: &'r [Value],
    windows: &'r [Value],
    output: Value,
}

impl Input<'_> {
    #[inline]
    fn of(row: Value) -> Self {
        Input { row, ..Input::default() }
    }
}

impl<'e, 'q> Evaluation<'e, 'q> {
    #[inline]
    pub fn new(
        tables: &'q Tables,
        memory: &'e mut Memory<'q>,
        arena: &'e mut Arena,
        records: &'e [Value],
    ) -> Result<Self> {
        if let Some(other) = records.iter().find(|record| record.as_object().is_none()) {
            fail!("a record must be an object, not {}", other.kind());
        }
        if arena.is_half_full() {
            fail!("the results of the query fill more than 2 GiB");
        }
        memory.stack.clear();
        Ok(Evaluation {
            tables,
            memory,
            workspace: Workspace::new(arena, records.len()),
            records,
            now: None,
            answers: Vec::new(),
            lineage: Lineage::new(records.len()),
            consulted: Origin::NONE,
        })
    }

    /// For a relation that does not span messages.
    pub fn row(&mut self, relation: &'q Relation, record: Value) -> Result<Option<Value>> {
        let Relation::Select(select) = relation else { return Ok(Some(record)) };
        let Some(row) = self.row(&select.source, record)? else { return Ok(None) };
        let input = Input::of(row);
        if !self.passes(&select.filter, &input)? {
            return Ok(None);
        }
        let output = self.project(select, &input)?;
        Ok(self.passes(&select.qualify, &Input { output, ..input })?.then_some(output))
    }

    pub fn whole(&mut self, relation: &'q Relation) -> Result<Selection> {
        self.answers.resize_with(self.tables.subqueries.len(), || None);
        let rows = self.rows(relation)?;
        let is_used = self.lineage.records_behind(rows.iter().map(|row| row.origin));
        Ok(Selection { rows: rows.iter().map(|row| row.value).collect(), is_used })
    }
}
