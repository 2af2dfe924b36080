//! Sorting and grouping.

use std::cmp::Ordering;

use foldhash::HashMap;
use weirline_record::{Arena, Value};

use super::{Evaluation, Input};
use crate::error::Result;
use crate::tree::{Expr, SortKey};
use crate::values::{Class, Comparable, Workspace, write_key};

/// The sort keys of some rows. Each column is read as one class beforehand, so that the order is total.
pub struct Order<'q> {
    columns: Vec<(&'q SortKey, Vec<Option<Comparable>>)>,
}

impl Order<'_> {
    pub fn compare(&self, arena: &Arena, a: usize, b: usize) -> Ordering {
        let mut orderings = self.columns.iter().map(|(key, column)| match (&column[a], &column[b]) {
            (Some(a), Some(b)) if key.is_descending => b.compare(a, arena),
            (Some(a), Some(b)) => a.compare(b, arena),
            (a, b) if key.nulls_first => a.is_some().cmp(&b.is_some()),
            (a, b) => a.is_none().cmp(&b.is_none()),
        });
        orderings.find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
    }
}

/// Numbers the distinct lists of values, in the order in which they first appear.
#[derive(Default)]
pub struct Distinct {
    numbers: HashMap<Vec<u8>, usize>,
    key: Vec<u8>,
}

impl Distinct {
    /// The list's number, and whether it is new.
    pub fn insert(&mut self, workspace: &mut Workspace, values: &[Value]) -> Result<(usize, bool)> {
        if let Some(number) = self.find(workspace, values)? {
            return Ok((number, false));
        }
        workspace.spend(self.key.len())?;
        self.numbers.insert(self.key.clone(), self.numbers.len());
        Ok((self.numbers.len() - 1, true))
    }

    pub fn find(&mut self, workspace: &Workspace, values: &[Value]) -> Result<Option<usize>> {
        self.key.clear();
        for &value in values {
            write_key(workspace.arena, value, &mut self.key)?;
            workspace.check_room(self.key.len())?;
        }
        Ok(self.numbers.get(&self.key).copied())
    }
}

impl<'q> Evaluation<'_, 'q> {
    pub(super) fn order(&mut self, keys: &'q [SortKey], inputs: &[Input]) -> Result<Order<'q>> {
        let mut columns = Vec::new();
        for key in keys {
            self.workspace.spend(inputs.len() * size_of::<Comparable>())?;
            let values = inputs.iter().map(|input| self.value(&key.expr, input)).collect::<Result<Vec<_>>>()?;
            let class = values
                .iter()
                .try_fold(Class::Text, |class, &value| class.common(Class::of(value)?.unwrap_or(class)))?;
            let column = values.iter().map(|&value| Comparable::read(self.workspace.arena, value, class));
            columns.push((key, column.collect::<Result<_>>()?));
        }
        Ok(Order { columns })
    }

    /// The places of `inputs`, in the order of `keys`. Equal rows keep their order.
    pub(super) fn sorted(&mut self, keys: &'q [SortKey], inputs: &[Input]) -> Result<Vec<usize>> {
        let order = self.order(keys, inputs)?;
        let mut places: Vec<usize> = (0..inputs.len()).collect();
        places.sort_by(|&a, &b| order.compare(self.workspace.arena, a, b));
        Ok(places)
    }

    /// The places of `inputs`, in one list for each value of `keys`.
    pub(super) fn partition(&mut self, keys: &'q [Expr], inputs: &[Input]) -> Result<Vec<Vec<usize>>> {
        let (mut distinct, mut groups, mut values) = (Distinct::default(), Vec::<Vec<usize>>::new(), Vec::new());
        for (place, input) in inputs.iter().enumerate() {
            self.evaluate_into(keys, input, &mut values)?;
            match distinct.insert(&mut self.workspace, &values)? {
                (_, true) => groups.push(vec![place]),
                (number, false) => groups[number].push(place),
            }
        }
        Ok(groups)
    }

    pub(super) fn evaluate_into(&mut self, exprs: &'q [Expr], input: &Input, values: &mut Vec<Value>) -> Result<()> {
        values.clear();
        exprs.iter().try_for_each(|expr| self.value(expr, input).map(|value| values.push(value)))
    }
}
