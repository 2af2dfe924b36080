//! Evaluates an expression for many messages: once, once per distinct value, or once for each.

use std::borrow::Cow;

use foldhash::HashMap;
use weirline_expression::{self as expression, EvaluationError, Expression};
use weirline_record::syslog::{self, STRUCTURED_DATA};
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
    /// The one input of the expression that varies has this value.
    Value(Value),
}

/// The column that an attribute comes from, and the path within it if the attribute is a syslog parameter.
fn source_of<'a, 'n>(attributes: &'a Attributes, name: &'n [u8]) -> Option<(&'a Column, Option<&'n [u8]>)> {
    attributes.column(name).map(|column| (column, None)).or_else(|| {
        let path = name.strip_prefix(STRUCTURED_DATA.as_bytes())?.strip_prefix(b".")?;
        Some((attributes.column(STRUCTURED_DATA.as_bytes())?, Some(path)))
    })
}

impl expression::Attributes for View<'_> {
    fn get(&self, name: &[u8]) -> Option<Cow<'_, [u8]>> {
        let (column, path) = source_of(self.attributes, name)?;
        let value = match (column, self.at) {
            (Column::Constant(value), _) => *value,
            (_, At::Value(value)) => value,
            (column, At::Row(row)) => *column.get(row),
        };
        match (value, path) {
            (Value::Text(text), Some(path)) => syslog::find_parameter(self.arena.bytes(text), path),
            (Value::Null, _) | (_, Some(_)) => None,
            _ => Some(self.arena.to_key(value)),
        }
    }

    fn names(&self) -> Vec<Cow<'_, [u8]>> {
        let At::Row(row) = self.at else { unreachable!("an expression that lists names has no fixed inputs") };
        self.attributes.of_row(row).map(|(name, _)| name.as_bytes().into()).collect()
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    Null,
    Int(i32),
    Text(Cow<'a, [u8]>),
}

impl Messages {
    /// One message's attributes, as an expression sees them.
    pub fn view<'a>(&'a self, arena: &'a Arena, row: u32) -> impl expression::Attributes + 'a {
        View { arena, attributes: &self.attributes, at: At::Row(row) }
    }

    /// A dictionary of `values`, which has one for each message.
    pub fn dictionary(&self, arena: &Arena, values: impl IntoIterator<Item = Value>) -> Column {
        let (mut known, mut distinct) = (HashMap::default(), Vec::new());
        let mut codes = vec![0; self.attributes.rows()];
        for (message, value) in self.list.iter().zip(values) {
            let identity = match value {
                Value::Null => Identity::Null,
                Value::Int(number) => Identity::Int(number),
                _ => Identity::Text(arena.to_key(value)),
            };
            codes[message.row as usize] = *known.entry(identity).or_insert_with(|| {
                distinct.push(value);
                distinct.len() as u32 - 1
            });
        }
        Column::from_codes(codes, distinct)
    }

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
            let columns = names.iter().filter_map(|name| Some(source_of(&self.attributes, name.as_bytes())?.0));
            columns.filter(|column| !matches!(column, Column::Constant(_))).collect::<Vec<_>>()
        });
        match varying.as_deref() {
            Some([]) => Column::Constant(run(At::Row(0))),
            Some([column @ Column::Dictionary { values, .. }]) if values.len() <= self.len() => {
                column.map(|&value| run(At::Value(value)))
            }
            Some([column]) => {
                let values = self.list.iter().map(|message| *column.get(message.row));
                self.dictionary(arena, values).map(|&value| run(At::Value(value)))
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
