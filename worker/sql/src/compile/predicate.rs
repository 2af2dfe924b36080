//! The expressions that are true, false or unknown.

use sqlparser::ast::{BinaryOperator, Expr as Sql, InTarget, UnaryOperator};

use super::{Compiler, intern, literal, place_in, quote};
use crate::error::{Error, Result, fail};
use crate::tree::{Expr, Test};
use crate::values::{Comparison, Pattern, PatternSyntax};

/// A longer list of constants is sorted once, and then searched.
const MAX_SCANNED_LIST: usize = 8;
const MAX_AUTOMATA: usize = 256;

impl<'a> Compiler<'a> {
    pub(super) fn predicate(&mut self, expr: &'a Sql) -> Result<Expr> {
        let (operator, operands, is_negated): (_, Vec<&Sql>, _) = match expr {
            Sql::BinaryOp { op: op @ BinaryOperator::And, .. } => return self.run_of(op, Test::And, expr),
            Sql::BinaryOp { op: op @ BinaryOperator::Or, .. } => return self.run_of(op, Test::Or, expr),
            Sql::BinaryOp { left, op, right } => (Test::Compare(comparison(op)?), vec![left, right], false),
            Sql::UnaryOp { op: UnaryOperator::Not, expr } => (Test::Not, vec![expr], false),
            Sql::IsNull(expr) => (Test::IsNull, vec![expr], false),
            Sql::IsNotNull(expr) => (Test::IsNull, vec![expr], true),
            Sql::IsTrue(expr) => (Test::Is(Some(true)), vec![expr], false),
            Sql::IsNotTrue(expr) => (Test::Is(Some(true)), vec![expr], true),
            Sql::IsFalse(expr) => (Test::Is(Some(false)), vec![expr], false),
            Sql::IsNotFalse(expr) => (Test::Is(Some(false)), vec![expr], true),
            Sql::IsUnknown(expr) => (Test::Is(None), vec![expr], false),
            Sql::IsNotUnknown(expr) => (Test::Is(None), vec![expr], true),
            Sql::IsDistinctFrom(a, b) => (Test::IsDistinct, vec![a, b], false),
            Sql::IsNotDistinctFrom(a, b) => (Test::IsDistinct, vec![a, b], true),
            Sql::Between { expr, negated, low, high } => (Test::Between, vec![expr, low, high], *negated),
            Sql::In { expr, target: InTarget::Subquery(query), negated, global: false } => {
                (Test::InSubquery(self.subquery(query, true)?), vec![expr], *negated)
            }
            Sql::In { expr, target: InTarget::List(list), negated, global: false } => {
                return Ok(self.in_list(expr, list)?.negated_if(*negated));
            }
            Sql::Exists { subquery, negated } => {
                return Ok(Expr::Exists(self.subquery(subquery, false)?).negated_if(*negated));
            }
            Sql::Like { negated, any: false, expr: text, pattern, escape_char }
            | Sql::SimilarTo { negated, expr: text, pattern, escape_char } => {
                let escape = escape_char.as_deref().map(escape_character).transpose()?;
                let syntax = PatternSyntax { is_similar: matches!(expr, Sql::SimilarTo { .. }), escape };
                match literal::text(pattern) {
                    Some(pattern) => (Test::Matches(self.pattern(pattern, syntax)?), vec![text], *negated),
                    None => (Test::MatchesComputed(syntax), vec![text, pattern], *negated),
                }
            }
            Sql::ILike { .. } => return Err(Error::unsupported("ILIKE")),
            Sql::RLike { .. } => return Err(Error::unsupported("RLIKE or REGEXP")),
            Sql::AnyOp { .. } | Sql::AllOp { .. } => return Err(Error::unsupported("a comparison with ANY or ALL")),
            Sql::AtTimeZone { .. } => return Err(Error::unsupported("AT TIME ZONE")),
            Sql::Collate { .. } => return Err(Error::unsupported("COLLATE")),
            _ => return Err(Error::unsupported(quote(expr))),
        };
        Ok(self.apply(operator, operands)?.negated_if(is_negated))
    }

    fn in_list(&mut self, sought: &'a Sql, list: &'a [Sql]) -> Result<Expr> {
        if let Sql::Tuple(parts) = sought {
            let rows = list.iter().map(|row| self.nested(|compiler| compiler.equal_rows(parts, row)));
            return Ok(Expr::apply(Test::Or, rows.collect::<Result<Vec<_>>>()?));
        }
        let (sought, mut list) = (self.expression(sought)?, self.expressions(list)?);
        if list.len() > MAX_SCANNED_LIST && list.iter().all(|item| matches!(item, Expr::Literal(_) | Expr::Constant(_)))
        {
            return Ok(Expr::apply(Test::InList(place_in(&mut self.tables.lists, list)), [sought]));
        }
        list.insert(0, sought);
        Ok(Expr::apply(Test::In, list))
    }

    fn equal_rows(&mut self, parts: &'a [Sql], row: &'a Sql) -> Result<Expr> {
        match row {
            Sql::Tuple(others) if others.len() == parts.len() => {
                let pairs = parts.iter().zip(others).map(|(a, b)| self.apply(Test::Compare(Comparison::Equal), [a, b]));
                Ok(Expr::apply(Test::And, pairs.collect::<Result<Vec<_>>>()?))
            }
            _ => fail!("{} is not a row of {} values", quote(row), parts.len()),
        }
    }

    fn pattern(&mut self, text: &'a str, syntax: PatternSyntax) -> Result<usize> {
        self.count_nodes(text.len() / 64)?;
        let key = (text, syntax.is_similar, syntax.escape);
        let patterns = &mut self.tables.patterns;
        let place = intern(&mut self.pattern_places, patterns, key, |_| Pattern::new(text.as_bytes(), syntax))?;
        if patterns.iter().filter(|pattern| matches!(pattern, Pattern::Automaton(..))).count() > MAX_AUTOMATA {
            fail!("the query has more than {MAX_AUTOMATA} patterns of SIMILAR TO, or of LIKE with `_`");
        }
        Ok(place)
    }
}

fn escape_character(expr: &Sql) -> Result<char> {
    literal::text(expr)
        .and_then(|text| text.parse().ok())
        .ok_or_else(|| Error::new("ESCAPE needs one character in quotes"))
}

fn comparison(operator: &BinaryOperator) -> Result<Comparison> {
    Ok(match operator {
        BinaryOperator::Eq => Comparison::Equal,
        BinaryOperator::NotEq => Comparison::NotEqual,
        BinaryOperator::Lt => Comparison::Less,
        BinaryOperator::LtEq => Comparison::LessOrEqual,
        BinaryOperator::Gt => Comparison::Greater,
        BinaryOperator::GtEq => Comparison::GreaterOrEqual,
        _ => return Err(Error::unsupported(format_args!("the operator {}", quote(operator)))),
    })
}
