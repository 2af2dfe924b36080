//! Tables, their combinations, and subqueries.

use weirline_record::Value;

use super::lineage::Origin;
use super::members::Members;
use super::order::Distinct;
use super::{Answer, Evaluation, Row};
use crate::error::Result;
use crate::tree::{Combination, Relation};

impl<'q> Evaluation<'_, 'q> {
    pub(super) fn rows(&mut self, relation: &'q Relation) -> Result<Vec<Row>> {
        match relation {
            Relation::Records => {
                self.workspace.spend(self.records.len() * size_of::<Row>())?;
                Ok(self
                    .records
                    .iter()
                    .enumerate()
                    .map(|(place, &value)| Row { value, origin: Origin(place) })
                    .collect())
            }
            Relation::Nothing => Ok(vec![Row { value: Value::Null, origin: Origin::NONE }]),
            Relation::Select(select) => self.select(select),
            Relation::Combine(first, rest) => {
                let mut rows = self.rows(first)?;
                for (combination, next) in rest {
                    let others = self.rows(next)?;
                    rows = self.combine(rows, *combination, others)?;
                }
                Ok(rows)
            }
        }
    }

    fn combine(&mut self, mut rows: Vec<Row>, combination: Combination, others: Vec<Row>) -> Result<Vec<Row>> {
        if matches!(combination, Combination::UnionAll | Combination::Union) {
            rows.extend(others);
            if combination == Combination::UnionAll {
                return Ok(rows);
            }
            return self.combine(rows, Combination::Except, Vec::new());
        }
        let mut distinct = Distinct::default();
        let mut rows: Vec<Row> = self.merge_equal(&mut distinct, &rows)?.into_iter().map(|(_, row)| row).collect();
        let mut is_shared = vec![false; rows.len()];
        for other in others {
            if let Some(number) = distinct.find(&self.workspace, &[other.value])? {
                is_shared[number] = true;
                rows[number].origin = self.lineage.join(rows[number].origin, other.origin);
            }
        }
        let keeps_shared = combination == Combination::Intersect;
        Ok(rows
            .into_iter()
            .zip(is_shared)
            .filter(|&(_, is_shared)| is_shared == keeps_shared)
            .map(|(row, _)| row)
            .collect())
    }

    /// The first of each set of equal rows, with its place. It stems from all of them.
    pub(super) fn merge_equal(&mut self, distinct: &mut Distinct, rows: &[Row]) -> Result<Vec<(usize, Row)>> {
        let mut merged: Vec<(usize, Row)> = Vec::new();
        for (place, &row) in rows.iter().enumerate() {
            match distinct.insert(&mut self.workspace, &[row.value])? {
                (_, true) => merged.push((place, row)),
                (number, false) => merged[number].1.origin = self.lineage.join(merged[number].1.origin, row.origin),
            }
        }
        Ok(merged)
    }

    /// Lends the result of a subquery.
    pub(super) fn ask<T>(
        &mut self,
        subquery: usize,
        read: impl FnOnce(&mut Self, &mut Answer) -> Result<T>,
    ) -> Result<T> {
        let mut answer = match self.answers[subquery].take() {
            Some(answer) => answer,
            None => {
                let rows = self.rows(&self.tables.subqueries[subquery])?;
                self.consulted = rows.iter().fold(self.consulted, |origin, row| self.lineage.join(origin, row.origin));
                let first_column = |row: &Row| self.workspace.members(row.value).first().copied().unwrap_or_default();
                let first = rows.first().map(first_column).unwrap_or_default();
                Answer { row_count: rows.len(), first, members: Members::new(rows.iter().map(first_column).collect()) }
            }
        };
        let result = read(self, &mut answer);
        self.answers[subquery] = Some(answer);
        result
    }
}
