//! From sqlparser's tree to ours.
//!
//! Its structs are taken apart with no `..`, so that a clause which a later version adds cannot go unnoticed.

mod call;
mod expression;
mod grouping;
mod interval;
mod literal;
mod name;
mod predicate;
mod relation;
mod select;
mod window;

use std::hash::Hash;

use foldhash::HashMap;
use sqlparser::ast;

use crate::error::{Error, Result, fail};
use crate::tree::{Aggregate, Constant, Program, Tables, Window};

const MAX_DEPTH: usize = 64;
/// A table of `WITH` is compiled anew wherever it is named, and counts each time.
const MAX_NODES: usize = 200_000;

pub fn compile(query: &ast::Query) -> Result<Program> {
    let mut compiler = Compiler::default();
    let root = compiler.query(query)?;
    relation::check_names(&root)?;
    Ok(Program { root, tables: compiler.tables })
}

#[derive(Default)]
struct Compiler<'a> {
    tables: Tables,
    name_places: HashMap<String, usize>,
    constant_places: HashMap<Constant, usize>,
    path_places: HashMap<&'a str, usize>,
    pattern_places: HashMap<(&'a str, bool, Option<char>), usize>,
    /// The tables of `WITH` that can be named here.
    views: Vec<&'a ast::Cte>,
    scope: Scope<'a>,
    /// Those of the queries around this one.
    outer_scopes: Vec<Scope<'a>>,
    depth: usize,
    node_count: usize,
}

/// What the expressions of one `SELECT` can refer to, and what they have called so far.
#[derive(Default)]
struct Scope<'a> {
    table_name: Option<String>,
    /// `None` where the rows are records, whose fields are not known.
    columns: Option<Vec<String>>,
    /// The places of the result's columns, by their names in lower case.
    aliases: HashMap<String, isize>,
    named_windows: &'a [ast::NamedWindowDefinition],
    clause: Clause,
    aggregates: Vec<Aggregate>,
    windows: Vec<Window>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Clause {
    /// Or any other place that sees one row.
    #[default]
    Where,
    /// Aggregates are allowed.
    Having,
    /// So are window functions.
    Select,
    /// So are the result's columns.
    OrderBy,
}

impl Compiler<'_> {
    fn nested<T>(&mut self, compile: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            fail!("the query nests too deeply");
        }
        self.count_nodes(1)?;
        self.depth += 1;
        let compiled = compile(self);
        self.depth -= 1;
        compiled
    }

    fn count_nodes(&mut self, count: usize) -> Result<()> {
        self.node_count += count;
        if self.node_count > MAX_NODES {
            fail!("the query has more than {MAX_NODES} parts");
        }
        Ok(())
    }

    fn within<T>(&mut self, clause: Clause, compile: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.scope.clause, clause);
        let compiled = compile(self);
        self.scope.clause = outer;
        compiled
    }
}

/// Equal things get one place, so that expressions which mention them are equal too.
fn intern<K: Hash + Eq, T>(
    places: &mut HashMap<K, usize>,
    table: &mut Vec<T>,
    key: K,
    make: impl FnOnce(&K) -> Result<T>,
) -> Result<usize> {
    if let Some(&place) = places.get(&key) {
        return Ok(place);
    }
    table.push(make(&key)?);
    places.insert(key, table.len() - 1);
    Ok(table.len() - 1)
}

/// [`intern`], for what cannot be hashed.
fn place_in<T: PartialEq>(table: &mut Vec<T>, entry: T) -> usize {
    table.iter().position(|known| *known == entry).unwrap_or_else(|| {
        table.push(entry);
        table.len() - 1
    })
}

/// Fails with the first construct that is there.
fn refuse(constructs: &[(bool, &str)]) -> Result<()> {
    constructs.iter().find(|(is_there, _)| *is_there).map_or(Ok(()), |(_, name)| Err(Error::unsupported(name)))
}

fn is_same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// The start of a piece of SQL, for a message.
fn quote(sql: impl std::fmt::Display) -> String {
    format!("`{}`", crate::error::excerpt(sql.to_string()))
}
