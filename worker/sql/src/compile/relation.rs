//! Whole queries, their combinations and the tables that they read.

use sqlparser::ast::{self, SetExpr, SetOperator, SetQuantifier, TableFactor};

use super::select::Tail;
use super::{Compiler, is_same_name, quote, refuse};
use crate::error::{Error, Result, fail};
use crate::tree::{Combination, Item, Relation, default_name};

impl<'a> Compiler<'a> {
    pub(super) fn query(&mut self, query: &'a ast::Query) -> Result<Relation> {
        let ast::Query {
            with,
            body,
            order_by,
            limit_clause,
            fetch,
            locks,
            for_clause,
            settings,
            format_clause,
            pipe_operators,
        } = query;
        refuse(&[
            (!locks.is_empty() || for_clause.is_some(), "FOR"),
            (settings.is_some(), "SETTINGS"),
            (format_clause.is_some(), "FORMAT"),
            (!pipe_operators.is_empty(), "|>"),
        ])?;
        let outer_view_count = self.views.len();
        if let Some(ast::With { with_token: _, recursive, cte_tables }) = with {
            refuse(&[(*recursive, "WITH RECURSIVE")])?;
            for view in cte_tables {
                // Checks it even if nothing reads it.
                let subquery_count = self.tables.subqueries.len();
                self.view(view)?;
                self.tables.subqueries.truncate(subquery_count);
                self.views.push(view);
            }
        }
        let tail = Tail::read(order_by.as_ref(), limit_clause.as_ref(), fetch.as_ref())?;
        let relation = self.body(body, tail);
        self.views.truncate(outer_view_count);
        relation
    }

    fn body(&mut self, body: &'a SetExpr, tail: Tail<'a>) -> Result<Relation> {
        self.nested(|compiler| {
            let relation = match body {
                SetExpr::Select(select) => return compiler.select(select, tail),
                SetExpr::Query(query) => compiler.query(query)?,
                SetExpr::SetOperation { .. } => compiler.combination(body)?,
                SetExpr::Values(_) => return Err(Error::unsupported("VALUES")),
                _ => return Err(Error::unsupported(quote(body))),
            };
            compiler.select_all(relation, tail)
        })
    }

    fn combination(&mut self, mut body: &'a SetExpr) -> Result<Relation> {
        let mut operands = Vec::new();
        while let SetExpr::SetOperation { left, op, set_quantifier, right } = body {
            let combination = match (op, set_quantifier) {
                (SetOperator::Union, SetQuantifier::All) => Combination::UnionAll,
                (SetOperator::Union, SetQuantifier::None | SetQuantifier::Distinct) => Combination::Union,
                (SetOperator::Intersect, SetQuantifier::None | SetQuantifier::Distinct) => Combination::Intersect,
                (_, SetQuantifier::None | SetQuantifier::Distinct) => Combination::Except,
                _ => return Err(Error::unsupported(format_args!("{op} {set_quantifier}"))),
            };
            operands.push((combination, op, &**right));
            body = left;
        }
        let first = self.body(body, Tail::default())?;
        let names = names(&first);
        let mut rest = Vec::new();
        for (combination, operator, operand) in operands.into_iter().rev() {
            let mut relation = self.body(operand, Tail::default())?;
            if !rename(&mut relation, &names) {
                fail!("both sides of {operator} need the same number of columns, with any `*` in the same place");
            }
            rest.push((combination, relation));
        }
        Ok(Relation::Combine(Box::new(first), rest))
    }

    /// The rows of `FROM`, and the name that they go by.
    pub(super) fn source(&mut self, from: &'a [ast::TableWithJoins]) -> Result<(Relation, Option<String>)> {
        let table = match from {
            [] => return Ok((Relation::Nothing, None)),
            [ast::TableWithJoins { relation, joins }] if joins.is_empty() => relation,
            [_] => return Err(Error::unsupported("JOIN")),
            _ => return Err(Error::unsupported("a JOIN of the tables in FROM")),
        };
        let (mut relation, own_name, alias) = match table {
            TableFactor::Table {
                name,
                alias,
                args,
                with_hints,
                version,
                with_ordinality,
                partitions,
                json_path,
                sample,
                index_directives,
                inheritance,
            } => {
                refuse(&[
                    (args.is_some() || *with_ordinality, &format!("the table function {}", quote(name))),
                    (sample.is_some(), "TABLESAMPLE"),
                    (!with_hints.is_empty() || !index_directives.is_empty(), "a table hint"),
                    (version.is_some() || !partitions.is_empty(), "a version or a partition of a table"),
                    (json_path.is_some() || inheritance.is_some(), "a modifier of a table"),
                ])?;
                let name = plain_name(name).ok_or_else(|| unknown_table(name))?;
                (self.named_table(name)?, Some(name), alias)
            }
            TableFactor::Derived { lateral, subquery, alias, sample } => {
                refuse(&[(*lateral, "LATERAL"), (sample.is_some(), "TABLESAMPLE")])?;
                (self.query(subquery)?, None, alias)
            }
            TableFactor::NestedJoin { .. } => return Err(Error::unsupported("JOIN")),
            TableFactor::Pivot { .. } => return Err(Error::unsupported("PIVOT")),
            TableFactor::Unpivot { .. } => return Err(Error::unsupported("UNPIVOT")),
            _ => return Err(Error::unsupported(quote(table))),
        };
        let name = alias.as_ref().map(|alias| apply_alias(alias, &mut relation)).transpose()?.or(own_name);
        check_names(&relation)?;
        Ok((relation, name.map(String::from)))
    }

    fn named_table(&mut self, name: &str) -> Result<Relation> {
        let Some(place) = self.views.iter().rposition(|view| is_same_name(&view.alias.name.value, name)) else {
            return if is_same_name(name, "FLOWFILE") { Ok(Relation::Records) } else { Err(unknown_table(name)) };
        };
        // It sees only the tables that were defined before it.
        let hidden = self.views.split_off(place);
        let relation = self.view(hidden[0]);
        self.views.extend(hidden);
        relation
    }

    fn view(&mut self, view: &'a ast::Cte) -> Result<Relation> {
        let ast::Cte { alias, query, from, materialized, closing_paren_token: _ } = view;
        refuse(&[(from.is_some(), "FROM after a table of WITH"), (materialized.is_some(), "MATERIALIZED")])?;
        let mut relation = self.query(query)?;
        apply_alias(alias, &mut relation)?;
        Ok(relation)
    }
}

pub fn plain_name(name: &ast::ObjectName) -> Option<&str> {
    match name.0.as_slice() {
        [ast::ObjectNamePart::Identifier(name)] => Some(&name.value),
        _ => None,
    }
}

fn unknown_table(name: impl std::fmt::Display) -> Error {
    Error::new(format!("unknown table {}: the records are in FLOWFILE", quote(name)))
}

fn apply_alias<'a>(alias: &'a ast::TableAlias, relation: &mut Relation) -> Result<&'a str> {
    let ast::TableAlias { explicit: _, name, columns, at } = alias;
    refuse(&[(at.is_some(), "AT"), (columns.iter().any(|column| column.data_type.is_some()), "a type in an alias")])?;
    let names: Vec<_> = columns.iter().map(|column| Heading::Named(column.name.value.clone())).collect();
    if !names.is_empty() && !rename(relation, &names) {
        fail!("{} must name as many columns as its query lists", quote(name));
    }
    Ok(&name.value)
}

enum Heading {
    Star,
    Named(String),
    /// Its default name depends on how many columns a `*` before it stands for.
    Unnamed,
}

fn names(relation: &Relation) -> Vec<Heading> {
    let heading = |item: &Item| match item {
        Item::Star => Heading::Star,
        Item::Column(name, _) => name.clone().map_or(Heading::Unnamed, Heading::Named),
    };
    match relation {
        Relation::Records => vec![Heading::Star],
        Relation::Nothing => Vec::new(),
        Relation::Select(select) => select.items.iter().map(heading).collect(),
        Relation::Combine(first, _) => names(first),
    }
}

/// `None` if they depend on the records.
pub fn columns(relation: &Relation) -> Option<Vec<String>> {
    let column = |(place, heading)| match heading {
        Heading::Star => None,
        Heading::Named(name) => Some(name),
        Heading::Unnamed => Some(default_name(place)),
    };
    names(relation).into_iter().enumerate().map(column).collect()
}

/// False if the names do not fit.
fn rename(relation: &mut Relation, names: &[Heading]) -> bool {
    match relation {
        Relation::Records | Relation::Nothing => false,
        Relation::Combine(first, rest) => rename(first, names) && rest.iter_mut().all(|(_, next)| rename(next, names)),
        Relation::Select(select) => {
            select.items.len() == names.len()
                && select.items.iter_mut().zip(names).all(|pair| match pair {
                    (Item::Star, heading) => matches!(heading, Heading::Star),
                    (Item::Column(..), Heading::Star) => false,
                    (Item::Column(name, _), heading) => {
                        *name = if let Heading::Named(given) = heading { Some(given.clone()) } else { None };
                        true
                    }
                })
        }
    }
}

pub fn check_names(relation: &Relation) -> Result<()> {
    let mut seen = foldhash::HashSet::default();
    for heading in names(relation) {
        if let Heading::Named(name) = heading
            && let Some(name) = seen.replace(name)
        {
            fail!("two columns are named {}", quote(name));
        }
    }
    Ok(())
}
