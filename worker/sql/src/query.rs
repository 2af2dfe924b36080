use weirline_record::{Arena, Value};

use crate::error::{Result, fail};
use crate::run::{Evaluation, Memory};
use crate::tree::Program;
use crate::{compile, syntax};

#[derive(Debug)]
pub struct Query {
    program: Program,
    spans_messages: Option<&'static str>,
}

impl Query {
    pub fn parse(text: &str) -> Result<Query> {
        let program = syntax::parse_then(text, compile::compile)?;
        let subquery = (!program.tables.subqueries.is_empty()).then_some("a subquery");
        Ok(Query { spans_messages: program.root.spans_messages().or(subquery), program })
    }

    /// The construct, such as `GROUP BY`, that makes the result depend on more than one record.
    pub fn spans_messages(&self) -> Option<&'static str> {
        self.spans_messages
    }

    /// The runner serves one arena only.
    pub fn runner(&self) -> Runner<'_> {
        Runner { query: self, memory: Memory::new(&self.program.tables) }
    }
}

/// Applies a query to the records of one arena. Names are looked up once per shape.
pub struct Runner<'q> {
    query: &'q Query,
    memory: Memory<'q>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// Objects.
    pub rows: Vec<Value>,
    /// For each record, whether it went into any row. To be looked at by a window or by a subquery in an expression
    /// is not enough.
    pub is_used: Vec<bool>,
}

impl Runner<'_> {
    /// The row for one record, or `None` if it is not selected. Fails for a query that spans messages.
    pub fn row(&mut self, arena: &mut Arena, record: Value) -> Result<Option<Value>> {
        if let Some(construct) = self.query.spans_messages {
            fail!("a query with {construct} cannot run on one record at a time");
        }
        let program = &self.query.program;
        Evaluation::new(&program.tables, &mut self.memory, arena, &[record])?.row(&program.root, record)
    }

    /// The result with `records` as the whole table.
    pub fn whole(&mut self, arena: &mut Arena, records: &[Value]) -> Result<Selection> {
        let program = &self.query.program;
        Evaluation::new(&program.tables, &mut self.memory, arena, records)?.whole(&program.root)
    }
}

impl std::fmt::Debug for Runner<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Runner").field("query", self.query).finish_non_exhaustive()
    }
}
