use sqlparser::ast::{self, BinaryOperator, CastKind, CeilFloorKind, DateTimeField, Expr as Sql, UnaryOperator};
use weirline_record::Value;

use super::interval::is_interval;
use super::{Compiler, literal, quote};
use crate::error::{Error, Result, fail};
use crate::tree::{Constant, Expr, Link, Operator, Strict};
use crate::values::{Arithmetic, Unit};

impl<'a> Compiler<'a> {
    pub(super) fn expression(&mut self, expr: &'a Sql) -> Result<Expr> {
        self.nested(|compiler| compiler.any_expression(expr))
    }

    pub(super) fn expressions(&mut self, exprs: impl IntoIterator<Item = &'a Sql>) -> Result<Vec<Expr>> {
        exprs.into_iter().map(|expr| self.expression(expr)).collect()
    }

    pub(super) fn apply(
        &mut self,
        operator: impl Into<Operator>,
        operands: impl IntoIterator<Item = &'a Sql>,
    ) -> Result<Expr> {
        Ok(Expr::apply(operator, self.expressions(operands)?))
    }

    fn any_expression(&mut self, expr: &'a Sql) -> Result<Expr> {
        match expr {
            _ if is_interval(expr) => fail!("an INTERVAL can only be added to a date or a time, or taken from one"),
            Sql::Nested(inner) => self.expression(inner),
            Sql::Identifier(_) | Sql::CompoundIdentifier(_) => self.reference(expr, &[]),
            Sql::CompoundFieldAccess { root, access_chain } => self.reference(root, access_chain),
            Sql::Value(value) => self.literal(&value.value),
            Sql::TypedString(typed) => literal::moment(typed),
            Sql::UnaryOp { op: UnaryOperator::Plus, expr } => {
                Ok(times(self.expression(expr)?, Expr::Literal(Value::Int(1))))
            }
            Sql::UnaryOp { op: UnaryOperator::Minus, expr } => match &**expr {
                Sql::Value(value) if let ast::Value::Number(digits, false) = &value.value => {
                    self.number(&format!("-{digits}"))
                }
                _ => Ok(times(self.expression(expr)?, Expr::Literal(Value::Int(-1)))),
            },
            Sql::BinaryOp { op, .. } if arithmetic(op).is_some() => self.chain(expr),
            Sql::BinaryOp { op: op @ BinaryOperator::StringConcat, .. } => self.run_of(op, Operator::Concatenate, expr),
            Sql::Cast { kind: CastKind::Cast, expr, data_type, format: None } => {
                self.apply(Strict::Cast(literal::data_type(data_type)?), [&**expr])
            }
            Sql::Case { case_token: _, end_token: _, operand, conditions, else_result } => {
                let branches = conditions.iter().flat_map(|branch| [&branch.condition, &branch.result]);
                let mut operands = self.expressions(operand.as_deref().into_iter().chain(branches))?;
                operands
                    .push(else_result.as_ref().map_or(Ok(Expr::Literal(Value::Null)), |expr| self.expression(expr))?);
                Ok(Expr::apply(if operand.is_some() { Operator::Switch } else { Operator::Case }, operands))
            }
            Sql::Array(ast::Array { elem, named: true }) => self.apply(Operator::Array, elem),
            Sql::Subquery(query) => Ok(Expr::Scalar(self.subquery(query, true)?)),
            Sql::Function(function) => self.call(function),
            Sql::Extract { field, syntax: _, expr } => {
                self.apply(Strict::Extract(Unit::parse(&field.to_string())?), [&**expr])
            }
            Sql::Floor { expr, field } => self.rounding("FLOOR", Strict::Floor, expr, field),
            Sql::Ceil { expr, field } => self.rounding("CEIL", Strict::Ceil, expr, field),
            Sql::Position { expr, r#in } if let Sql::Tuple(place) = &**r#in => {
                self.function("POSITION", [&**expr].into_iter().chain(place))
            }
            Sql::Substring { expr, substring_from: Some(from), substring_for, special: _, shorthand: false } => {
                self.function("SUBSTRING", [expr, from].into_iter().chain(substring_for).map(Box::as_ref))
            }
            Sql::Overlay { expr, overlay_what, overlay_from, overlay_for } => self.function(
                "OVERLAY",
                [expr, overlay_what, overlay_from].into_iter().chain(overlay_for).map(Box::as_ref),
            ),
            Sql::Trim { trim_where, trim_what, expr, trim_characters: None } => {
                let padding = match trim_what {
                    Some(padding) => self.expression(padding)?,
                    None => self.constant(Constant::Text(" ".into()))?,
                };
                let name = format!("TRIM {}", trim_where.unwrap_or(ast::TrimWhereField::Both));
                super::call::resolve(&name, vec![self.expression(expr)?, padding])
            }
            _ => self.predicate(expr),
        }
    }

    /// The operands of `a op b op c`, which the parser nests to the left.
    pub(super) fn run_of(
        &mut self,
        wanted: &BinaryOperator,
        operator: impl Into<Operator>,
        mut expr: &'a Sql,
    ) -> Result<Expr> {
        let mut operands = Vec::new();
        while let Sql::BinaryOp { left, op, right } = expr
            && op == wanted
        {
            operands.push(&**right);
            expr = left;
        }
        operands.push(expr);
        self.apply(operator, operands.into_iter().rev())
    }

    fn chain(&mut self, mut first: &'a Sql) -> Result<Expr> {
        let mut operands = Vec::new();
        while let Sql::BinaryOp { left, op, right } = first
            && let Some(operation) = arithmetic(op)
        {
            let is_swapped = operation == Arithmetic::Add && is_interval(left);
            operands.push((operation, if is_swapped { &**left } else { &**right }));
            first = if is_swapped { right } else { left };
        }
        let first = Box::new(self.expression(first)?);
        let links = operands.into_iter().rev().map(|(operation, operand)| match operation {
            Arithmetic::Add | Arithmetic::Subtract if is_interval(operand) => {
                let (unit, count) = self.interval(operand)?;
                Ok((if operation == Arithmetic::Add { Link::Later(unit) } else { Link::Earlier(unit) }, count))
            }
            _ => Ok((Link::Arithmetic(operation), self.expression(operand)?)),
        });
        Ok(Expr::Chain(first, links.collect::<Result<_>>()?))
    }

    fn rounding(&mut self, name: &str, to: fn(Unit) -> Strict, expr: &'a Sql, field: &CeilFloorKind) -> Result<Expr> {
        match field {
            CeilFloorKind::DateTimeField(DateTimeField::NoDateTime) => self.function(name, [expr]),
            CeilFloorKind::DateTimeField(unit) => self.apply(to(Unit::parse_length(&unit.to_string())?), [expr]),
            CeilFloorKind::Scale(_) => Err(Error::unsupported(format_args!("{name} with a scale"))),
        }
    }

    pub(super) fn subquery(&mut self, query: &'a ast::Query, needs_one_column: bool) -> Result<usize> {
        let relation = self.query(query)?;
        if needs_one_column && super::relation::columns(&relation).is_none_or(|columns| columns.len() != 1) {
            fail!("the subquery {} must list one column", quote(query));
        }
        self.tables.subqueries.push(relation);
        Ok(self.tables.subqueries.len() - 1)
    }
}

pub fn times(a: Expr, b: Expr) -> Expr {
    Expr::Chain(Box::new(a), vec![(Link::Arithmetic(Arithmetic::Multiply), b)])
}

fn arithmetic(operator: &BinaryOperator) -> Option<Arithmetic> {
    Some(match operator {
        BinaryOperator::Plus => Arithmetic::Add,
        BinaryOperator::Minus => Arithmetic::Subtract,
        BinaryOperator::Multiply => Arithmetic::Multiply,
        BinaryOperator::Divide => Arithmetic::Divide,
        BinaryOperator::Modulo => Arithmetic::Remainder,
        _ => return None,
    })
}
