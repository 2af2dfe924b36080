use weirline_record::Value;

use super::{Evaluation, Input};
use crate::error::{Error, Result, fail};
use crate::functions::{MAX_ARGUMENTS, or_null};
use crate::tree::{Constant, Expr, Link, Operator, Strict};
use crate::values::{Comparison, Moment, Number, Unit, cast, read_text};

impl<'q> Evaluation<'_, 'q> {
    #[inline]
    pub(super) fn value(&mut self, expr: &'q Expr, input: &Input) -> Result<Value> {
        match expr {
            Expr::Column(name) => Ok(self.field(input.row, *name)),
            Expr::Literal(value) => Ok(*value),
            Expr::Constant(place) => Ok(self.memory.constants[*place].unwrap_or_else(|| self.store_constant(*place))),
            _ => self.computed(expr, input),
        }
    }

    #[cold]
    fn store_constant(&mut self, place: usize) -> Value {
        let constant = &self.tables.constants[place];
        let span = self.workspace.arena.store(constant.bytes());
        *self.memory.constants[place].insert(match constant {
            Constant::Text(_) => Value::Text(span),
            Constant::Number(_) => Value::Number(span),
            Constant::Bytes(_) => Value::Bytes(span),
        })
    }

    fn computed(&mut self, expr: &'q Expr, input: &Input) -> Result<Value> {
        match expr {
            Expr::Column(_) | Expr::Literal(_) | Expr::Constant(_) => self.value(expr, input),
            Expr::Apply(operator, operands) => self.apply(*operator, operands, input),
            Expr::Chain(first, links) => links.iter().try_fold(self.value(first, input)?, |result, (link, operand)| {
                let operand = self.value(operand, input)?;
                self.link(result, *link, operand)
            }),
            Expr::Aggregate(place) => Ok(input.aggregates[*place]),
            Expr::Window(place) => Ok(input.windows[*place]),
            Expr::Output(place) => {
                let values = self.workspace.members(input.output);
                let origin = if *place < 0 { values.len() } else { 0 };
                let value = origin.checked_add_signed(*place).and_then(|place| values.get(place));
                value.copied().ok_or_else(|| Error::new(format!("ORDER BY {} names no column", place + 1)))
            }
            Expr::Exists(subquery) => self.ask(*subquery, |_, answer| Ok(Value::Bool(answer.row_count > 0))),
            Expr::Scalar(subquery) => self.ask(*subquery, |_, answer| match answer.row_count {
                0 | 1 => Ok(answer.first),
                count => fail!("a subquery that stands for one value gives {count} rows"),
            }),
        }
    }

    fn link(&mut self, a: Value, link: Link, b: Value) -> Result<Value> {
        let arena = &*self.workspace.arena;
        let b = or_null!(Number::read(arena, b));
        let (unit, direction) = match link {
            Link::Arithmetic(operation) => {
                return or_null!(Number::read(arena, a)).apply(operation, &b)?.store(&mut self.workspace);
            }
            Link::Later(unit) | Link::TimestampAdd(unit) => (unit, 1),
            Link::Earlier(unit) => (unit, -1),
        };
        let Some(count) = b.to_integer().filter(|&count| b.compare(&Number::Integer(count)).is_eq()) else {
            fail!("an interval must be a whole number of its unit");
        };
        let start = or_null!(Moment::read(arena, a));
        let end = start.shift(unit, count.saturating_mul(direction))?;
        if matches!((a, link), (Value::Date(_), Link::Later(_) | Link::Earlier(_))) {
            // A date moves by the whole days of an interval.
            return start.shift(Unit::Day, start.until(end, Unit::Day)?)?.to_value();
        }
        end.to_value()
    }

    fn apply(&mut self, operator: Operator, operands: &'q [Expr], input: &Input) -> Result<Value> {
        match operator {
            Operator::Test(test) => Ok(self.test(test, operands, input)?.map_or(Value::Null, Value::Bool)),
            Operator::Case => self.choose(operands, input, |evaluation, condition| evaluation.truth(condition, input)),
            Operator::Switch => {
                let subject = self.value(&operands[0], input)?;
                self.choose(&operands[1..], input, |evaluation, other| {
                    evaluation.holds(subject, Comparison::Equal, other, input)
                })
            }
            Operator::Coalesce => {
                let mut values = operands.iter().map(|operand| self.value(operand, input));
                values.find(|value| !matches!(value, Ok(Value::Null))).unwrap_or(Ok(Value::Null))
            }
            Operator::NullIf => {
                let value = self.value(&operands[0], input)?;
                Ok(if self.holds(value, Comparison::Equal, &operands[1], input)? == Some(true) {
                    Value::Null
                } else {
                    value
                })
            }
            Operator::Concatenate => self.push_all(operands, input).and_then(|start| self.concatenate(start)),
            Operator::Array => self.push_all(operands, input).and_then(|start| self.array(start)),
            Operator::Now(to) => {
                let now = self.now.get_or_insert_with(Moment::now).to_value()?;
                cast(&mut self.workspace, now, to)
            }
            Operator::Strict(operation) => {
                let mut arguments = [Value::Null; MAX_ARGUMENTS];
                for (argument, operand) in arguments.iter_mut().zip(operands) {
                    *argument = self.value(operand, input)?;
                    if argument.is_null() {
                        return Ok(Value::Null);
                    }
                }
                self.strict(operation, &arguments[..operands.len()])
            }
        }
    }

    fn strict(&mut self, operation: Strict, arguments: &[Value]) -> Result<Value> {
        let moment = |place: usize| Moment::read(self.workspace.arena, arguments[place]);
        match operation {
            Strict::Call(function) => (function.call)(&mut self.workspace, arguments),
            Strict::Cast(to) => cast(&mut self.workspace, arguments[0], to),
            Strict::Field(name) => Ok(self.field(arguments[0], name)),
            Strict::Index => self.index(arguments[0], arguments[1]),
            Strict::Path(path, to) => self.path(path, to, arguments[0]),
            Strict::Extract(unit) => or_null!(moment(0)).extract(unit).map(Value::Long),
            Strict::Floor(unit) => or_null!(moment(0)).floor(unit)?.to_value(),
            Strict::Ceil(unit) => or_null!(moment(0)).ceil(unit)?.to_value(),
            Strict::Difference(unit) => or_null!(moment(0)).until(or_null!(moment(1)), unit).map(Value::Long),
        }
    }

    /// The result of the first branch that `is_taken`, or else the default that follows the branches.
    fn choose(
        &mut self,
        operands: &'q [Expr],
        input: &Input,
        mut is_taken: impl FnMut(&mut Self, &'q Expr) -> Result<Option<bool>>,
    ) -> Result<Value> {
        let (branches, default) = operands.as_chunks();
        for [condition, result] in branches {
            if is_taken(self, condition)? == Some(true) {
                return self.value(result, input);
            }
        }
        self.value(&default[0], input)
    }

    /// Returns where on the stack the values start.
    fn push_all(&mut self, operands: &'q [Expr], input: &Input) -> Result<usize> {
        let start = self.memory.stack.len();
        for operand in operands {
            let value = self.value(operand, input)?;
            self.memory.stack.push(value);
        }
        Ok(start)
    }

    fn concatenate(&mut self, start: usize) -> Result<Value> {
        let (text, workspace) = (&mut self.memory.text, &mut self.workspace);
        text.clear();
        for part in self.memory.stack.drain(start..) {
            if part.is_null() {
                return Ok(Value::Null);
            }
            let span = read_text(workspace, part)?;
            workspace.check_room(text.len() + span.len())?;
            text.extend_from_slice(workspace.arena.bytes(span));
        }
        workspace.text(text)
    }
}
