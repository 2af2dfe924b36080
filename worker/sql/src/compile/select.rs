//! One `SELECT` and its clauses.

use sqlparser::ast::{self, GroupByExpr, SelectItem, SelectItemQualifiedWildcardKind};

use super::relation::{columns, plain_name};
use super::{Clause, Compiler, Scope, grouping, is_same_name, literal, quote, refuse};
use crate::error::{Error, Result, fail};
use crate::tree::{Expr, Item, Relation, Select, SortKey};

/// Names are checked against these one by one.
const MAX_COLUMNS: usize = 4096;

/// The clauses that follow a `SELECT` or a combination of them.
#[derive(Clone, Copy, Default)]
pub struct Tail<'a> {
    order: &'a [ast::OrderByExpr],
    offset: usize,
    limit: Option<usize>,
}

impl<'a> Tail<'a> {
    pub fn read(
        order: Option<&'a ast::OrderBy>,
        limit: Option<&ast::LimitClause>,
        fetch: Option<&ast::Fetch>,
    ) -> Result<Tail<'a>> {
        let mut tail = Tail::default();
        match order {
            None => {}
            Some(ast::OrderBy { kind: ast::OrderByKind::Expressions(keys), interpolate: None }) => tail.order = keys,
            Some(other) => return Err(Error::unsupported(quote(other))),
        }
        match limit {
            None => {}
            Some(ast::LimitClause::LimitOffset { limit, offset, limit_by }) if limit_by.is_empty() => {
                tail.limit = limit.as_ref().map(|limit| literal::count(limit, "LIMIT")).transpose()?;
                tail.offset = offset.as_ref().map_or(Ok(0), |offset| literal::count(&offset.value, "OFFSET"))?;
            }
            Some(other) => return Err(Error::unsupported(quote(other))),
        }
        if let Some(ast::Fetch { with_ties, percent, quantity }) = fetch {
            refuse(&[(*with_ties, "WITH TIES"), (*percent, "PERCENT"), (tail.limit.is_some(), "FETCH after LIMIT")])?;
            tail.limit = Some(quantity.as_ref().map_or(Ok(1), |quantity| literal::count(quantity, "FETCH"))?);
        }
        Ok(tail)
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn select(&mut self, select: &'a ast::Select, tail: Tail<'a>) -> Result<Relation> {
        let ast::Select {
            select_token: _,
            optimizer_hints: _,
            distinct,
            select_modifiers,
            top,
            top_before_distinct: _,
            projection,
            exclude,
            into,
            from,
            lateral_views,
            prewhere,
            selection,
            connect_by,
            group_by,
            cluster_by,
            distribute_by,
            sort_by,
            having,
            named_window,
            qualify,
            window_before_qualify: _,
            value_table_mode,
            flavor,
        } = select;
        refuse(&[
            (matches!(distinct, Some(ast::Distinct::On(_))), "DISTINCT ON"),
            (select_modifiers.is_some() || value_table_mode.is_some(), "a modifier of SELECT"),
            (top.is_some(), "TOP"),
            (exclude.is_some(), "EXCLUDE"),
            (into.is_some(), "INTO"),
            (!lateral_views.is_empty(), "LATERAL VIEW"),
            (prewhere.is_some(), "PREWHERE"),
            (!connect_by.is_empty(), "CONNECT BY"),
            (!cluster_by.is_empty(), "CLUSTER BY"),
            (!distribute_by.is_empty(), "DISTRIBUTE BY"),
            (!sort_by.is_empty(), "SORT BY"),
            (*flavor != ast::SelectFlavor::Standard, "FROM before SELECT"),
        ])?;
        let (source, table_name) = self.source(from)?;
        let mut select = self.open(source, table_name)?;
        self.scope.named_windows = named_window;
        select.is_distinct = matches!(distinct, Some(ast::Distinct::Distinct));
        select.filter = self.optional(Clause::Where, selection.as_ref())?;
        select.groups = self.group_keys(group_by)?;
        select.having = self.optional(Clause::Having, having.as_ref())?;
        for item in projection {
            self.within(Clause::Select, |compiler| compiler.item(item, &mut select.items))?;
        }
        if select.items.len().max(select.groups.as_ref().map_or(0, Vec::len)) > MAX_COLUMNS {
            fail!("a SELECT or a GROUP BY lists more than {MAX_COLUMNS} columns");
        }
        self.publish_aliases(&select.items);
        select.qualify = self.optional(Clause::OrderBy, qualify.as_ref())?;
        self.close(select, tail)
    }

    /// `SELECT * FROM source`, where there is a tail to apply.
    pub(super) fn select_all(&mut self, source: Relation, tail: Tail<'a>) -> Result<Relation> {
        if tail.order.is_empty() && tail.offset == 0 && tail.limit.is_none() {
            return Ok(source);
        }
        let mut select = self.open(source, None)?;
        self.star(&mut select.items)?;
        self.close(select, tail)
    }

    fn open(&mut self, source: Relation, table_name: Option<String>) -> Result<Select> {
        // Each is a pass over the records.
        self.count_nodes(100)?;
        let scope = Scope { table_name, columns: columns(&source), ..Scope::default() };
        self.outer_scopes.push(std::mem::replace(&mut self.scope, scope));
        self.tables.select_count += 1;
        Ok(Select { id: self.tables.select_count - 1, source, ..Select::default() })
    }

    fn close(&mut self, mut select: Select, tail: Tail<'a>) -> Result<Relation> {
        select.order = self.within(Clause::OrderBy, |compiler| compiler.sort_keys(tail.order))?;
        let column_count = if select.has_star() { usize::MAX } else { select.items.len() };
        for (key, written) in select.order.iter_mut().zip(tail.order) {
            if matches!(&written.expr, ast::Expr::Value(value) if matches!(value.value, ast::Value::Number(..))) {
                let is_listed = |&place: &usize| place < column_count;
                let place = literal::count(&written.expr, "ORDER BY")?.checked_sub(1).filter(is_listed);
                let place = place.ok_or_else(|| Error::new(format!("ORDER BY {} names no column", written.expr)))?;
                key.expr = Expr::Output(place as isize);
            }
        }
        (select.offset, select.limit) = (tail.offset, tail.limit);
        let scope = std::mem::replace(&mut self.scope, self.outer_scopes.pop().unwrap_or_default());
        (select.aggregates, select.windows) = (scope.aggregates, scope.windows);
        if !select.aggregates.is_empty() || select.having.is_some() {
            select.groups.get_or_insert_default();
        }
        grouping::check(&select, &self.tables.names)?;
        Ok(Relation::Select(Box::new(select)))
    }

    fn optional(&mut self, clause: Clause, expr: Option<&'a ast::Expr>) -> Result<Option<Expr>> {
        expr.map(|expr| self.within(clause, |compiler| compiler.expression(expr))).transpose()
    }

    fn group_keys(&mut self, group_by: &'a GroupByExpr) -> Result<Option<Vec<Expr>>> {
        let keys = match group_by {
            GroupByExpr::Expressions(keys, modifiers) if modifiers.is_empty() => keys,
            _ => return Err(Error::unsupported(quote(group_by))),
        };
        let flattened = keys.iter().flat_map(|key| match key {
            ast::Expr::Tuple(keys) => keys.as_slice(),
            _ => std::slice::from_ref(key),
        });
        let compiled = self.expressions(flattened)?;
        // Other dialects take a number for a column's place. Calcite groups by the constant.
        refuse(&[(compiled.iter().any(|key| matches!(key, Expr::Literal(_))), "GROUP BY a constant or a place")])?;
        Ok((!keys.is_empty()).then_some(compiled))
    }

    fn item(&mut self, item: &'a SelectItem, items: &mut Vec<Item>) -> Result<()> {
        let (name, expr) = match item {
            SelectItem::UnnamedExpr(expr) => (own_name(expr), expr),
            SelectItem::ExprWithAlias { expr, alias } => (Some(alias), expr),
            SelectItem::Wildcard(options) if is_plain(options) => return self.star(items),
            SelectItem::QualifiedWildcard(SelectItemQualifiedWildcardKind::ObjectName(name), options)
                if is_plain(options)
                    && plain_name(name)
                        .zip(self.scope.table_name.as_ref())
                        .is_some_and(|(a, b)| is_same_name(a, b)) =>
            {
                return self.star(items);
            }
            _ => return Err(Error::unsupported(quote(item))),
        };
        let name = name.map(|name| name.value.clone());
        self.count_nodes(name.as_ref().map_or(0, |name| name.len() / 64))?;
        items.push(Item::Column(name, self.expression(expr)?));
        Ok(())
    }

    fn star(&mut self, items: &mut Vec<Item>) -> Result<()> {
        match self.scope.columns.clone() {
            None if items.iter().any(|item| matches!(item, Item::Star)) => fail!("a SELECT can have one `*` only"),
            None => items.push(Item::Star),
            Some(columns) if columns.is_empty() => fail!("`*` needs a FROM"),
            Some(columns) => {
                for column in columns {
                    self.count_nodes(1)?;
                    let expr = Expr::Column(self.name(&column)?);
                    items.push(Item::Column(Some(column), expr));
                }
            }
        }
        Ok(())
    }

    fn publish_aliases(&mut self, items: &[Item]) {
        let mut origin = 0;
        for (place, item) in items.iter().enumerate() {
            match item {
                Item::Star => origin = items.len() as isize,
                Item::Column(Some(name), _) => {
                    self.scope.aliases.entry(name.to_lowercase()).or_insert(place as isize - origin);
                }
                Item::Column(None, _) => {}
            }
        }
    }

    pub(super) fn sort_keys(&mut self, keys: &'a [ast::OrderByExpr]) -> Result<Vec<SortKey>> {
        let compile = |key: &'a ast::OrderByExpr| {
            let ast::OrderByExpr { expr, options: ast::OrderByOptions { sort, nulls_first }, with_fill } = key;
            refuse(&[(with_fill.is_some(), "WITH FILL"), (matches!(sort, Some(ast::OrderBySort::Using(_))), "USING")])?;
            let is_descending = matches!(sort, Some(ast::OrderBySort::Desc));
            Ok(SortKey {
                expr: self.expression(expr)?,
                is_descending,
                nulls_first: nulls_first.unwrap_or(is_descending),
            })
        };
        keys.iter().map(compile).collect()
    }
}

fn is_plain(options: &ast::WildcardAdditionalOptions) -> bool {
    *options == ast::WildcardAdditionalOptions::default()
}

fn own_name(expr: &ast::Expr) -> Option<&ast::Ident> {
    match expr {
        ast::Expr::Identifier(name) => Some(name),
        ast::Expr::CompoundIdentifier(names) => names.last(),
        ast::Expr::Nested(inner) => own_name(inner),
        _ => None,
    }
}
