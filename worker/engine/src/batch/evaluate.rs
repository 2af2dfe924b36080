//! Evaluates an expression for many messages: once, once per distinct value, or once for each.

use std::borrow::Cow;

use weirline_expression::{self as expression, EvaluationError, Expression};
use weirline_record::{Arena, Value};

use super::{Attributes, Column, Messages};

struct View<'a> {
    arena: &'a Arena,
    attributes: &'a Attributes,
    at: At,
}

#[derive(Clone, Copy)]
enum At {
    Row(u32),
    /// Of the one dictionary among the expression's inputs.
    Code(usize),
}

impl expression::Attributes for View<'_> {
    fn get(&self, name: &[u8]) -> Option<Cow<'_, [u8]>> {
        let value = match (self.attributes.column(name)?, self.at) {
            (Column::Dictionary { values, .. }, At::Code(code)) => values[code],
            (column, At::Code(_)) => *column.get(0),
            (column, At::Row(row)) => *column.get(row),
        };
        (!value.is_null()).then(|| self.arena.to_key(value))
    }
}

impl Messages {
    pub fn test(&self, arena: &Arena, condition: &Expression) -> Column<Result<bool, EvaluationError>> {
        self.evaluate(arena, condition, |value| value.is_true())
    }

    /// Each result is text, or null.
    pub fn texts(&self, arena: &mut Arena, expression: &Expression) -> Column<Result<Value, EvaluationError>> {
        let mut joined = Vec::new();
        let ranges = self.evaluate(arena, expression, |value| {
            let start = joined.len();
            joined.extend_from_slice(&value.text());
            (!value.is_null()).then_some(start..joined.len())
        });
        let joined = arena.adopt(joined.into());
        ranges.map(|range| Ok(range.clone()?.map_or(Value::Null, |range| Value::Text(joined.slice(range)))))
    }

    fn evaluate<T: Clone + Default>(
        &self,
        arena: &Arena,
        expression: &Expression,
        mut keep: impl FnMut(expression::Value) -> T,
    ) -> Column<Result<T, EvaluationError>> {
        let mut run = |at| expression.evaluate(&View { arena, attributes: &self.attributes, at }).map(&mut keep);
        let varying = expression.inputs().map(|names| {
            let columns = names.iter().filter_map(|name| self.attributes.column(name.as_bytes()));
            columns.filter(|column| !matches!(column, Column::Constant(_))).collect::<Vec<_>>()
        });
        match varying.as_deref() {
            Some([]) => Column::Constant(run(At::Row(0))),
            Some([Column::Dictionary { codes, values }]) if values.len() <= self.len() => {
                Column::Dictionary { codes: codes.clone(), values: (0..values.len()).map(At::Code).map(run).collect() }
            }
            _ => {
                let mut results = vec![Ok(T::default()); self.attributes.rows()];
                for message in &self.list {
                    results[message.row as usize] = run(At::Row(message.row));
                }
                Column::PerRow(results.into())
            }
        }
    }
}
