//! A group is stood for by its first row, so whatever reads that row must be the same for all of them.

use super::quote;
use crate::error::{Result, fail};
use crate::tree::{Expr, Item, Name, Select, WindowFunction};

pub fn check(select: &Select, names: &[String]) -> Result<()> {
    let columns = select.items.iter().filter_map(|item| match item {
        Item::Column(_, expr) => Some(expr),
        Item::Star => None,
    });
    let order = select.order.iter().map(|key| &key.expr);
    if select.is_distinct && !select.has_star() {
        let keys: Vec<&Expr> = columns.clone().collect();
        if let Some(name) = order.clone().find_map(|expr| loose_column(expr, &keys)) {
            fail!("with DISTINCT, ORDER BY cannot use {}, which is not selected", quote(&names[name.as_written]));
        }
    }
    let Some(keys) = &select.groups else { return Ok(()) };
    if select.has_star() {
        fail!("`*` cannot be selected from groups");
    }
    let in_windows = select.windows.iter().flat_map(|window| {
        let aggregate =
            if let WindowFunction::Aggregate(aggregate) = &window.function { Some(aggregate) } else { None };
        let aggregated =
            aggregate.into_iter().flat_map(|aggregate| aggregate.arguments.iter().chain(&aggregate.filter));
        aggregated.chain(&window.arguments).chain(&window.partition).chain(window.order.iter().map(|key| &key.expr))
    });
    let keys: Vec<&Expr> = keys.iter().collect();
    let mut all = columns.chain(&select.having).chain(&select.qualify).chain(order).chain(in_windows);
    match all.find_map(|expr| loose_column(expr, &keys)) {
        Some(name) => fail!("{} is neither in GROUP BY nor in an aggregate function", quote(&names[name.as_written])),
        None => Ok(()),
    }
}

/// A column that `expr` reads other than through one of `keys`.
fn loose_column(expr: &Expr, keys: &[&Expr]) -> Option<Name> {
    match expr {
        Expr::Column(_) | Expr::Apply(..) if keys.contains(&expr) => None,
        Expr::Column(name) => Some(*name),
        Expr::Apply(_, operands) => operands.iter().find_map(|operand| loose_column(operand, keys)),
        Expr::Chain(first, links) => {
            // `a + b` is a part of `a + b + c`.
            let covered = keys.iter().filter_map(|key| match key {
                Expr::Chain(key_first, key_links) if key_first == first && links.starts_with(key_links) => {
                    Some(key_links.len())
                }
                _ => None,
            });
            let operands = std::iter::once(&**first).chain(links.iter().map(|(_, operand)| operand));
            operands.skip(covered.max().map_or(0, |count| count + 1)).find_map(|operand| loose_column(operand, keys))
        }
        _ => None,
    }
}
