//! Three-valued logic, in which `None` is unknown.

use weirline_record::Value;

use super::members::Members;
use super::{Evaluation, Input};
use crate::error::Result;
use crate::tree::{Expr, Operator, Test};
use crate::values::{Comparison, Pattern, PatternSyntax, compare, read_flag, read_text};

impl<'q> Evaluation<'_, 'q> {
    #[inline]
    pub(super) fn passes(&mut self, condition: &'q Option<Expr>, input: &Input) -> Result<bool> {
        condition.as_ref().map_or(Ok(true), |condition| Ok(self.truth(condition, input)? == Some(true)))
    }

    pub(super) fn truth(&mut self, expr: &'q Expr, input: &Input) -> Result<Option<bool>> {
        match expr {
            Expr::Apply(Operator::Test(test), operands) => self.test(*test, operands, input),
            _ => self.value(expr, input).and_then(|value| read_flag(self.workspace.arena, value)),
        }
    }

    pub(super) fn test(&mut self, test: Test, operands: &'q [Expr], input: &Input) -> Result<Option<bool>> {
        match test {
            Test::And => settle(false, operands.iter().map(|operand| self.truth(operand, input))),
            Test::Or => settle(true, operands.iter().map(|operand| self.truth(operand, input))),
            Test::Not => Ok(self.truth(&operands[0], input)?.map(|truth| !truth)),
            Test::Is(wanted) => Ok(Some(self.truth(&operands[0], input)? == wanted)),
            _ => {
                let subject = self.value(&operands[0], input)?;
                self.test_value(test, subject, &operands[1..], input)
            }
        }
    }

    #[inline]
    fn test_value(&mut self, test: Test, subject: Value, others: &'q [Expr], input: &Input) -> Result<Option<bool>> {
        match test {
            Test::Compare(comparison) => self.holds(subject, comparison, &others[0], input),
            Test::IsNull => Ok(Some(subject.is_null())),
            Test::IsDistinct => {
                let other = self.value(&others[0], input)?;
                let ordering = compare(self.workspace.arena, subject, other)?;
                // Blank text that was read as a number is null, but its partner is not.
                Ok(Some(ordering.map_or(!(subject.is_null() && other.is_null()), |ordering| ordering.is_ne())))
            }
            Test::Between => {
                let bounds = [Comparison::GreaterOrEqual, Comparison::LessOrEqual].into_iter().zip(others);
                settle(false, bounds.map(|(comparison, bound)| self.holds(subject, comparison, bound, input)))
            }
            Test::In => settle(true, others.iter().map(|other| self.holds(subject, Comparison::Equal, other, input))),
            Test::InList(list) => {
                let mut values = Vec::new();
                if self.memory.lists[list].is_none() {
                    self.evaluate_into(&self.tables.lists[list], input, &mut values)?;
                }
                self.memory.lists[list]
                    .get_or_insert_with(|| Members::new(values))
                    .contains(self.workspace.arena, subject)
            }
            Test::InSubquery(subquery) => {
                self.ask(subquery, |evaluation, answer| answer.members.contains(evaluation.workspace.arena, subject))
            }
            Test::Matches(_) | Test::MatchesComputed(_) if subject.is_null() => Ok(None),
            Test::Matches(pattern) => {
                let text = read_text(&mut self.workspace, subject)?;
                self.tables.patterns[pattern].matches(self.workspace.arena.bytes(text)).map(Some)
            }
            Test::MatchesComputed(syntax) => match self.value(&others[0], input)? {
                Value::Null => Ok(None),
                pattern => self.matches_computed(subject, pattern, syntax).map(Some),
            },
            Test::And | Test::Or | Test::Not | Test::Is(_) => unreachable!("these test a truth"),
        }
    }

    #[inline]
    pub(super) fn holds(
        &mut self,
        subject: Value,
        comparison: Comparison,
        other: &'q Expr,
        input: &Input,
    ) -> Result<Option<bool>> {
        let other = self.value(other, input)?;
        Ok(compare(self.workspace.arena, subject, other)?.map(|ordering| comparison.holds(ordering)))
    }

    fn matches_computed(&mut self, text: Value, pattern: Value, syntax: PatternSyntax) -> Result<bool> {
        let (text, pattern) = (read_text(&mut self.workspace, text)?, read_text(&mut self.workspace, pattern)?);
        let (text, source) = (self.workspace.arena.bytes(text), self.workspace.arena.bytes(pattern));
        match &mut self.memory.last_pattern {
            Some((last, last_syntax, pattern)) if last == source && *last_syntax == syntax => pattern.matches(text),
            last => last.insert((source.to_vec(), syntax, Pattern::new(source, syntax)?)).2.matches(text),
        }
    }
}

/// Stops at the first truth that is `decisive`: false for `AND`, and true for `OR`.
#[inline]
fn settle(decisive: bool, truths: impl Iterator<Item = Result<Option<bool>>>) -> Result<Option<bool>> {
    let mut result = Some(!decisive);
    for truth in truths {
        match truth? {
            Some(truth) if truth == decisive => return Ok(Some(decisive)),
            Some(_) => {}
            None => result = None,
        }
    }
    Ok(result)
}
