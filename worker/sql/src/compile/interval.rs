//! No value is an interval. It is compiled into a unit and a count, for the addition that it is a part of.

use sqlparser::ast::{self, BinaryOperator, Expr as Sql, UnaryOperator};
use weirline_record::Value;

use super::expression::times;
use super::{Compiler, literal, quote};
use crate::error::{Error, Result};
use crate::tree::Expr;
use crate::values::Unit;

pub fn is_interval(expr: &Sql) -> bool {
    match expr {
        Sql::Interval(_) => true,
        Sql::Nested(inner) | Sql::UnaryOp { op: UnaryOperator::Minus, expr: inner } => is_interval(inner),
        Sql::BinaryOp { left, op: BinaryOperator::Multiply, right } => is_interval(right) || is_interval(left),
        _ => false,
    }
}

impl<'a> Compiler<'a> {
    /// For what [`is_interval`].
    pub(super) fn interval(&mut self, expr: &'a Sql) -> Result<(Unit, Expr)> {
        self.nested(|compiler| {
            let (inner, factor) = match expr {
                Sql::Interval(interval) => return compiler.plain_interval(interval),
                Sql::Nested(inner) => return compiler.interval(inner),
                Sql::UnaryOp { expr, .. } => (expr, Expr::Literal(Value::Int(-1))),
                Sql::BinaryOp { left, right, .. } if is_interval(right) => (right, compiler.expression(left)?),
                Sql::BinaryOp { left, right, .. } => (left, compiler.expression(right)?),
                _ => return Err(Error::unsupported(quote(expr))),
            };
            let (unit, count) = compiler.interval(inner)?;
            Ok((unit, times(count, factor)))
        })
    }

    fn plain_interval(&mut self, interval: &'a ast::Interval) -> Result<(Unit, Expr)> {
        // The precisions only declare how many digits the text may have.
        let ast::Interval { value, leading_field, leading_precision: _, last_field, fractional_seconds_precision: _ } =
            interval;
        let invalid = || Error::new(format!("{} is not a valid interval", quote(interval)));
        let first = Unit::parse_length(&leading_field.as_ref().ok_or_else(invalid)?.to_string())?;
        let last = last_field.as_ref().map_or(Ok(first), |field| Unit::parse_length(&field.to_string()))?;
        match literal::text(value) {
            Some(text) => parse(text, first, last)
                .map(|(unit, count)| (unit, Expr::Literal(Value::Long(count))))
                .ok_or_else(invalid),
            None if first == last => Ok((first, self.expression(value)?)),
            None => Err(invalid()),
        }
    }
}

/// Such as `-1 02:30:00.5`, counted in its smallest unit.
fn parse(text: &str, first: Unit, last: Unit) -> Option<(Unit, i64)> {
    let whole = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse::<i64>().ok())?;
    let text = text.trim();
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let text = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (text, fraction) = text.split_once('.').map_or((text, None), |(text, fraction)| (text, Some(fraction)));
    let mut parts = text.split([' ', ':', '-']);
    let (mut unit, mut count) = (first, whole(parts.next()?)?);
    for part in parts {
        let (smaller, ratio) = match unit {
            Unit::Year => (Unit::Month, 12),
            Unit::Day => (Unit::Hour, 24),
            Unit::Hour => (Unit::Minute, 60),
            Unit::Minute => (Unit::Second, 60),
            _ => return None,
        };
        (unit, count) = (smaller, count.checked_mul(ratio)?.checked_add(whole(part).filter(|&part| part < ratio)?)?);
    }
    match fraction {
        _ if unit != last => None,
        None => Some((unit, sign * count)),
        Some(fraction) if unit == Unit::Second && fraction.len() <= 6 => {
            let micros = whole(&format!("{fraction:0<6}"))?;
            Some((Unit::Microsecond, sign * count.checked_mul(1_000_000)?.checked_add(micros)?))
        }
        Some(_) => None,
    }
}
