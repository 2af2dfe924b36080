//! One `SELECT`, clause by clause.

use weirline_record::{Shape, Value};

use super::lineage::Origin;
use super::order::Distinct;
use super::{Evaluation, Input, Row};
use crate::error::{Result, excerpt, fail};
use crate::tree::{Expr, Item, Relation, Select, default_name};

impl<'q> Evaluation<'_, 'q> {
    pub(super) fn select(&mut self, select: &'q Select) -> Result<Vec<Row>> {
        let outer_consulted = std::mem::replace(&mut self.consulted, Origin::NONE);
        let mut rows = Vec::new();
        for row in self.rows(&select.source)? {
            if self.passes(&select.filter, &Input::of(row.value))? {
                rows.push(row);
            }
        }
        let mut aggregates = Vec::new();
        if let Some(keys) = &select.groups {
            rows = self.group(select, keys, &rows, &mut aggregates)?;
        } else if let Some(limit) = select.limit.filter(|_| select.keeps_rows_in_place()) {
            // A row beyond the limit must not fail the query.
            rows.truncate(limit.saturating_add(select.offset));
        }
        let mut inputs: Vec<Input> = rows.iter().map(|row| Input::of(row.value)).collect();
        for (input, aggregates) in inputs.iter_mut().zip(aggregates.chunks(select.aggregates.len().max(1))) {
            input.aggregates = aggregates;
        }
        let windows = self.windows(&select.windows, &inputs)?;
        for (input, windows) in inputs.iter_mut().zip(windows.chunks(select.windows.len().max(1))) {
            input.windows = windows;
        }

        let mut kept = 0;
        for place in 0..rows.len() {
            let input = Input { output: self.project(select, &inputs[place])?, ..inputs[place] };
            if self.passes(&select.qualify, &input)? {
                (inputs[kept], rows[kept]) = (input, Row { value: input.output, origin: rows[place].origin });
                kept += 1;
            }
        }
        inputs.truncate(kept);
        rows.truncate(kept);
        if matches!(select.source, Relation::Nothing) {
            rows.iter_mut().for_each(|row| row.origin = self.consulted);
        }
        self.consulted = outer_consulted;

        if select.is_distinct {
            let merged = self.merge_equal(&mut Distinct::default(), &rows)?;
            (inputs, rows) = merged.into_iter().map(|(place, row)| (inputs[place], row)).unzip();
        }
        let places = self.sorted(&select.order, &inputs)?.into_iter();
        Ok(places.skip(select.offset).take(select.limit.unwrap_or(usize::MAX)).map(|place| rows[place]).collect())
    }

    /// A row for each group that `HAVING` admits. Their aggregates are appended to `aggregates`.
    fn group(
        &mut self,
        select: &'q Select,
        keys: &'q [Expr],
        rows: &[Row],
        aggregates: &mut Vec<Value>,
    ) -> Result<Vec<Row>> {
        let inputs: Vec<Input> = rows.iter().map(|row| Input::of(row.value)).collect();
        let groups = if keys.is_empty() { vec![(0..rows.len()).collect()] } else { self.partition(keys, &inputs)? };
        let mut admitted = Vec::new();
        for places in groups {
            let members: Vec<Input> = places.iter().map(|&place| inputs[place]).collect();
            let start = aggregates.len();
            self.workspace.spend(select.aggregates.len() * size_of::<Value>())?;
            for aggregate in &select.aggregates {
                aggregates.push(self.aggregate(aggregate, &members)?);
            }
            let value = members.first().map_or(Value::Null, |first| first.row);
            if self.passes(&select.having, &Input { aggregates: &aggregates[start..], ..Input::of(value) })? {
                let origin =
                    places.iter().fold(Origin::NONE, |origin, &place| self.lineage.join(origin, rows[place].origin));
                admitted.push(Row { value, origin });
            } else {
                aggregates.truncate(start);
            }
        }
        Ok(admitted)
    }

    pub(super) fn project(&mut self, select: &'q Select, input: &Input) -> Result<Value> {
        if matches!(select.items.as_slice(), [Item::Star]) {
            return Ok(input.row);
        }
        let (start, mut star) = (self.memory.stack.len(), None);
        for item in &select.items {
            match item {
                Item::Column(_, expr) => {
                    let value = self.value(expr, input)?;
                    self.memory.stack.push(value);
                }
                Item::Star => {
                    star = input.row.as_object().map(|object| object.shape());
                    self.memory.stack.extend_from_slice(self.workspace.members(input.row));
                }
            }
        }
        let shape = match *self.known_shape(select, star) {
            Some(shape) => shape,
            None => self.make_shape(select, star)?,
        };
        let values = &self.memory.stack[start..];
        self.workspace.spend(size_of_val(values))?;
        let object = self.workspace.arena.object_of_shape(shape, values);
        self.memory.stack.truncate(start);
        Ok(Value::Object(object))
    }

    #[inline]
    fn known_shape(&mut self, select: &Select, star: Option<Shape>) -> &mut Option<Shape> {
        let layout = &mut self.memory.layouts[select.id];
        match star {
            Some(star) => layout.by_input.get_or_insert_with(star, || None),
            None => &mut layout.fixed,
        }
    }

    #[cold]
    fn make_shape(&mut self, select: &Select, star: Option<Shape>) -> Result<Shape> {
        let (arena, mut keys, mut stored_bytes) = (&mut *self.workspace.arena, Vec::new(), 0);
        for item in &select.items {
            match item {
                Item::Star => keys.extend(star.iter().flat_map(|&shape| arena.keys(shape))),
                Item::Column(name, _) => {
                    let name = name.clone().unwrap_or_else(|| default_name(keys.len()));
                    stored_bytes += name.len();
                    keys.push(arena.store(name.as_bytes()));
                }
            }
        }
        self.workspace.spend(stored_bytes)?;
        let arena = &mut *self.workspace.arena;
        let Some(shape) = arena.shape(&keys) else {
            let mut seen = foldhash::HashSet::default();
            let repeated = keys.iter().map(|&key| arena.bytes(key)).find(|&name| !seen.insert(name));
            fail!("two columns are named `{}`", excerpt(repeated.unwrap_or_default()));
        };
        *self.known_shape(select, star) = Some(shape);
        Ok(shape)
    }
}
