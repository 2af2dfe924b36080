//! Columns and their nested fields.

use sqlparser::ast::{self, AccessExpr, Ident, Subscript};
use weirline_expression::did_you_mean;
use weirline_record::Value;

use super::{Clause, Compiler, MAX_DEPTH, Scope, intern, is_same_name, quote};
use crate::error::{Error, Result, fail};
use crate::tree::{Expr, Name, Strict};

const MAX_NAME_BYTES: usize = 1024;

enum Step<'a> {
    Field(&'a Ident),
    Index(&'a ast::Expr),
}

impl<'a> Compiler<'a> {
    pub(super) fn name(&mut self, name: &str) -> Result<Name> {
        if name.len() > MAX_NAME_BYTES {
            fail!("the name {} is longer than {MAX_NAME_BYTES} bytes", quote(name));
        }
        let mut place = |name| intern(&mut self.name_places, &mut self.tables.names, name, |name| Ok(name.clone()));
        Ok(Name { as_written: place(name.to_string())?, lowercase: place(name.to_lowercase())? })
    }

    /// `a`, `t.a.b` or `a[1].b`.
    pub(super) fn reference(&mut self, root: &'a ast::Expr, accesses: &'a [AccessExpr]) -> Result<Expr> {
        let mut steps: Vec<Step> = match root {
            ast::Expr::Identifier(name) => vec![Step::Field(name)],
            ast::Expr::CompoundIdentifier(names) => names.iter().map(Step::Field).collect(),
            _ => Vec::new(),
        };
        let starts_with_name = !steps.is_empty();
        for access in accesses {
            steps.push(match access {
                AccessExpr::Dot(ast::Expr::Identifier(name)) => Step::Field(name),
                AccessExpr::Subscript(Subscript::Index { index }) => Step::Index(index),
                _ => return Err(Error::unsupported(quote(access))),
            });
        }
        if self.depth + steps.len() > MAX_DEPTH {
            fail!("the query nests too deeply");
        }
        let is_table = |scope: &Scope, name: &Ident| {
            scope.table_name.as_ref().is_some_and(|table| is_same_name(table, &name.value))
        };
        let (start, rest) = match steps.as_slice() {
            rest if !starts_with_name => (self.as_deep_as(rest.len(), root)?, rest),
            [Step::Field(table), Step::Field(name), rest @ ..] if is_table(&self.scope, table) => {
                (self.column(name)?, rest)
            }
            [Step::Field(table), Step::Field(_), ..]
                if self.outer_scopes.iter().any(|scope| is_table(scope, table)) =>
            {
                return Err(Error::unsupported("a correlated subquery"));
            }
            [Step::Field(name), rest @ ..] => (self.unqualified(name)?, rest),
            _ => return Err(Error::unsupported(quote(root))),
        };
        rest.iter().try_fold(start, |container, step| {
            Ok(match step {
                Step::Field(name) => Expr::apply(Strict::Field(self.name(&name.value)?), [container]),
                Step::Index(index) => Expr::apply(Strict::Index, [container, self.as_deep_as(rest.len(), index)?]),
            })
        })
    }

    /// For an expression that will lie up to `levels` further down.
    fn as_deep_as(&mut self, levels: usize, expr: &'a ast::Expr) -> Result<Expr> {
        self.depth += levels;
        let compiled = self.expression(expr);
        self.depth -= levels;
        compiled
    }

    fn unqualified(&mut self, name: &Ident) -> Result<Expr> {
        match self.scope.aliases.get(&name.value.to_lowercase()) {
            Some(&place) if self.scope.clause == Clause::OrderBy => Ok(Expr::Output(place)),
            _ if name.quote_style.is_none() && name.value.eq_ignore_ascii_case("PI") => {
                Ok(Expr::Literal(Value::Double(std::f64::consts::PI)))
            }
            _ => self.column(name),
        }
    }

    fn column(&mut self, name: &Ident) -> Result<Expr> {
        let compiled = self.name(&name.value)?;
        if let Some(columns) = &self.scope.columns
            && !columns.iter().any(|column| is_same_name(column, &name.value))
        {
            let hint = match self.outer_scopes.len() {
                ..=1 => did_you_mean(&name.value, columns.iter().map(String::as_str)),
                _ => " (a correlated subquery is not supported)".into(),
            };
            fail!("unknown column {}{hint}", quote(&name.value));
        }
        Ok(Expr::Column(compiled))
    }
}
