//! Calls with `OVER`.

use std::ops::RangeInclusive;

use sqlparser::ast::{self, NamedWindowExpr, WindowFrameBound, WindowFrameUnits, WindowType};

use super::call::Call;
use super::{Clause, Compiler, is_same_name, literal, quote, refuse};
use crate::error::{Error, Result, fail};
use crate::tree::{Bound, Expr, Fold, Window, WindowFunction};

/// An aggregate over a frame that slides is computed anew for each row.
const MAX_FRAME_ROWS: usize = 1000;

pub fn function(name: &str) -> Option<(WindowFunction, RangeInclusive<usize>)> {
    Some(match name {
        "ROW_NUMBER" => (WindowFunction::RowNumber, 0..=0),
        "RANK" => (WindowFunction::Rank, 0..=0),
        "DENSE_RANK" => (WindowFunction::DenseRank, 0..=0),
        "NTILE" => (WindowFunction::Tile, 1..=1),
        "LAG" => (WindowFunction::Lag, 1..=3),
        "LEAD" => (WindowFunction::Lead, 1..=3),
        "FIRST_VALUE" => (WindowFunction::First, 1..=1),
        "LAST_VALUE" => (WindowFunction::Last, 1..=1),
        _ => return None,
    })
}

impl<'a> Compiler<'a> {
    pub(super) fn window(&mut self, call: &Call<'a>, over: &'a WindowType) -> Result<Expr> {
        if !matches!(self.scope.clause, Clause::Select | Clause::OrderBy) {
            fail!("a window function can only be in SELECT, QUALIFY or ORDER BY, and not within another");
        }
        let window = self.within(Clause::Having, |compiler| compiler.window_call(call, over))?;
        self.scope.windows.push(window);
        Ok(Expr::Window(self.scope.windows.len() - 1))
    }

    fn window_call(&mut self, call: &Call<'a>, over: &'a WindowType) -> Result<Window> {
        let (function, arguments) = match (call.fold(), function(&call.name)) {
            (Some(fold), _) if fold != Fold::List => {
                refuse(&[(!call.within_group.is_empty(), "WITHIN GROUP with OVER")])?;
                (WindowFunction::Aggregate(self.aggregate(call, fold)?), Vec::new())
            }
            (_, Some((function, arity))) => {
                call.expect(arity).and(call.expect_no_aggregate_clause())?;
                (function, self.expressions(call.arguments.iter().copied())?)
            }
            _ => return Err(Error::unsupported(format_args!("{} with OVER", quote(&call.name)))),
        };
        let (own, base) = match over {
            WindowType::NamedWindow(name) => (self.named_window(name)?, None),
            WindowType::WindowSpec(own) => {
                (own, own.window_name.as_ref().map(|name| self.named_window(name)).transpose()?)
            }
        };
        let ast::WindowSpec { window_name: _, partition_by, order_by, window_frame } = own;
        let (partition, order) = match base {
            None => (partition_by, order_by),
            Some(base)
                if partition_by.is_empty()
                    && base.window_frame.is_none()
                    && (order_by.is_empty() || base.order_by.is_empty()) =>
            {
                (&base.partition_by, if order_by.is_empty() { &base.order_by } else { order_by })
            }
            Some(_) => fail!("{} cannot change the window that it builds on", quote(own)),
        };
        let frame = window_frame.as_ref().map_or(Ok([Bound::Unbounded, Bound::Peers]), frame)?;
        Ok(Window {
            function,
            arguments,
            partition: self.expressions(partition)?,
            order: self.sort_keys(order)?,
            frame,
        })
    }

    fn named_window(&self, name: &ast::Ident) -> Result<&'a ast::WindowSpec> {
        match self.scope.named_windows.iter().find(|window| is_same_name(&window.0.value, &name.value)) {
            Some(ast::NamedWindowDefinition(_, NamedWindowExpr::WindowSpec(window)))
                if window.window_name.is_none() =>
            {
                Ok(window)
            }
            Some(_) => Err(Error::unsupported("a named window that builds on another")),
            None => fail!("unknown window {}", quote(name)),
        }
    }
}

fn frame(frame: &ast::WindowFrame) -> Result<[Bound; 2]> {
    let ast::WindowFrame { units, start_bound, end_bound } = frame;
    refuse(&[(*units == WindowFrameUnits::Groups, "a frame of GROUPS")])?;
    let counts_rows = *units == WindowFrameUnits::Rows;
    let rows = |count: &ast::Expr| match literal::count(count, "ROWS")? {
        count @ ..=MAX_FRAME_ROWS => Ok(count as isize),
        _ => fail!("a frame can reach {MAX_FRAME_ROWS} rows from the current one, or be UNBOUNDED"),
    };
    let bound = |bound: &WindowFrameBound, is_start: bool| match bound {
        WindowFrameBound::CurrentRow => Ok(if counts_rows { Bound::Rows(0) } else { Bound::Peers }),
        WindowFrameBound::Preceding(None) if is_start => Ok(Bound::Unbounded),
        WindowFrameBound::Following(None) if !is_start => Ok(Bound::Unbounded),
        WindowFrameBound::Preceding(Some(count)) if counts_rows => Ok(Bound::Rows(-rows(count)?)),
        WindowFrameBound::Following(Some(count)) if counts_rows => Ok(Bound::Rows(rows(count)?)),
        _ => Err(Error::unsupported(format_args!("{} as this bound of {units}", quote(bound)))),
    };
    Ok([bound(start_bound, true)?, bound(end_bound.as_ref().unwrap_or(&WindowFrameBound::CurrentRow), false)?])
}
