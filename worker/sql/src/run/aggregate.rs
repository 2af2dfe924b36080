use weirline_record::Value;

use super::order::Distinct;
use super::{Evaluation, Input};
use crate::error::Result;
use crate::tree::{Aggregate, Fold};
use crate::values::{Arithmetic, Number, Workspace, compare, read_flag, read_text};

/// An aggregate of the rows so far.
#[derive(Default)]
pub struct Accumulator {
    count: i64,
    sum: Option<Number>,
    sum_of_squares: Option<Number>,
    chosen: Value,
    text: Vec<u8>,
    seen: Distinct,
    arguments: Vec<Value>,
}

impl<'q> Evaluation<'_, 'q> {
    pub(super) fn aggregate(&mut self, aggregate: &'q Aggregate, members: &[Input]) -> Result<Value> {
        let mut accumulator = Accumulator::default();
        if aggregate.order.is_empty() {
            members.iter().try_for_each(|member| self.accumulate(aggregate, &mut accumulator, member))?;
        } else {
            let places = self.sorted(&aggregate.order, members)?;
            places.into_iter().try_for_each(|place| self.accumulate(aggregate, &mut accumulator, &members[place]))?;
        }
        accumulator.result(aggregate.fold, &mut self.workspace)
    }

    pub(super) fn accumulate(
        &mut self,
        aggregate: &'q Aggregate,
        accumulator: &mut Accumulator,
        input: &Input,
    ) -> Result<()> {
        if !self.passes(&aggregate.filter, input)? {
            return Ok(());
        }
        self.evaluate_into(&aggregate.arguments, input, &mut accumulator.arguments)?;
        let workspace = &mut self.workspace;
        if let [value] = accumulator.arguments.as_mut_slice()
            && matches!((aggregate.fold, *value), (Fold::Sum | Fold::Average, Value::Text(_)))
        {
            // As a decimal, so that the mean of a CSV column is not cut to an integer.
            let number = Number::read(workspace.arena, *value)?;
            *value = number.map_or(Ok(Value::Null), |number| match aggregate.fold {
                Fold::Average => number.into_exact()?.store(workspace),
                _ => number.store(workspace),
            })?;
        }
        if accumulator.arguments.iter().any(|value| value.is_null())
            || aggregate.is_distinct && !accumulator.seen.insert(workspace, &accumulator.arguments)?.1
        {
            return Ok(());
        }
        accumulator.add(aggregate.fold, workspace)
    }
}

impl Accumulator {
    fn add(&mut self, fold: Fold, workspace: &mut Workspace) -> Result<()> {
        let (arena, value) = (&*workspace.arena, self.arguments.first().copied().unwrap_or_default());
        match fold {
            Fold::Count => {}
            Fold::Sum | Fold::Average => {
                let Some(number) = Number::read(arena, value)? else { return Ok(()) };
                add_to(&mut self.sum, number)?;
            }
            Fold::Min | Fold::Max | Fold::Any if self.count == 0 => self.chosen = value,
            Fold::Any => {}
            Fold::Min | Fold::Max => {
                let is_better = match compare(arena, value, self.chosen)? {
                    Some(ordering) => {
                        if fold == Fold::Min {
                            ordering.is_lt()
                        } else {
                            ordering.is_gt()
                        }
                    }
                    // One of the two is blank text.
                    None => matches!(self.chosen, Value::Text(_)),
                };
                if is_better {
                    self.chosen = value;
                }
            }
            Fold::Every | Fold::Some => {
                let Some(flag) = read_flag(arena, value)? else { return Ok(()) };
                if self.count == 0 || flag == (fold == Fold::Some) {
                    self.chosen = Value::Bool(flag);
                }
            }
            Fold::List => {
                match self.arguments.get(1) {
                    _ if self.count == 0 => {}
                    Some(&separator) => self.append(workspace, separator)?,
                    None => self.text.push(b','),
                }
                self.append(workspace, value)?;
            }
            Fold::Variance { .. } | Fold::Deviation { .. } => {
                // In exact numbers, where the difference of two large sums loses nothing.
                let Some(number) = Number::read(arena, value)?.map(Number::into_exact).transpose()? else {
                    return Ok(());
                };
                add_to(&mut self.sum_of_squares, number.apply(Arithmetic::Multiply, &number)?)?;
                add_to(&mut self.sum, number)?;
            }
        }
        self.count += 1;
        Ok(())
    }

    fn append(&mut self, workspace: &mut Workspace, value: Value) -> Result<()> {
        let span = read_text(workspace, value)?;
        workspace.check_room(self.text.len() + span.len())?;
        self.text.extend_from_slice(workspace.arena.bytes(span));
        Ok(())
    }

    pub fn result(&self, fold: Fold, workspace: &mut Workspace) -> Result<Value> {
        match (fold, &self.sum) {
            (Fold::Count, _) => Ok(Value::Long(self.count)),
            (Fold::Sum, Some(sum)) => sum.clone().store(workspace),
            (Fold::Average, Some(sum)) => sum.apply(Arithmetic::Divide, &Number::Integer(self.count))?.store(workspace),
            (Fold::List, _) if self.count > 0 => workspace.text(&self.text),
            (Fold::Variance { of_sample } | Fold::Deviation { of_sample }, Some(sum))
                if self.count > of_sample.into()
                    && let Some(squares) = &self.sum_of_squares =>
            {
                let scaled_squares = squares.apply(Arithmetic::Multiply, &Number::Integer(self.count))?;
                let spread = scaled_squares.apply(Arithmetic::Subtract, &sum.apply(Arithmetic::Multiply, sum)?)?;
                let variance = spread.to_double() / (self.count as f64 * (self.count - i64::from(of_sample)) as f64);
                Number::finite(if matches!(fold, Fold::Variance { .. }) { variance } else { variance.sqrt() })?
                    .store(workspace)
            }
            _ => Ok(self.chosen),
        }
    }
}

fn add_to(sum: &mut Option<Number>, number: Number) -> Result<()> {
    *sum = Some(match sum {
        Some(sum) => sum.apply(Arithmetic::Add, &number)?,
        None => number,
    });
    Ok(())
}
