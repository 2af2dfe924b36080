//! Attributes, held as columns.

use std::sync::Arc;

use weirline_record::Value;

/// A value for each row. Clones share their storage.
#[derive(Clone, Debug)]
pub enum Column<T = Value> {
    Constant(T),
    /// Each row has the place of its value.
    Dictionary {
        codes: Arc<[u32]>,
        values: Arc<[T]>,
    },
    PerRow(Arc<Vec<T>>),
    /// One of `width` columns that lie row by row, as a reader makes them.
    Interleaved {
        table: Arc<Vec<T>>,
        width: usize,
        place: usize,
    },
}

impl<T> Column<T> {
    #[inline]
    pub fn get(&self, row: u32) -> &T {
        match self {
            Column::Constant(value) => value,
            Column::Dictionary { codes, values } => &values[codes[row as usize] as usize],
            Column::PerRow(values) => &values[row as usize],
            Column::Interleaved { table, width, place } => &table[row as usize * width + place],
        }
    }

    /// Chooses the cheapest form.
    pub fn from_codes(codes: Vec<u32>, mut values: Vec<T>) -> Column<T> {
        match values.len() {
            1 => Column::Constant(values.remove(0)),
            _ => Column::Dictionary { codes: codes.into(), values: values.into() },
        }
    }

    pub fn map<U>(&self, mut change: impl FnMut(&T) -> U) -> Column<U> {
        match self {
            Column::Constant(value) => Column::Constant(change(value)),
            Column::Dictionary { codes, values } => {
                Column::Dictionary { codes: codes.clone(), values: values.iter().map(change).collect() }
            }
            Column::PerRow(values) => values.iter().map(change).collect(),
            Column::Interleaved { table, width, place } => {
                table.iter().skip(*place).step_by(*width).map(change).collect()
            }
        }
    }
}

impl<T> FromIterator<T> for Column<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Column<T> {
        Column::PerRow(Arc::new(values.into_iter().collect()))
    }
}

/// The engine's own column, which is no attribute. See [`Batch::mark_entrance`](super::Batch::mark_entrance).
pub(super) const ENTRANCE: &str = "\0";

/// A null stands for an attribute that a message lacks.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub(super) rows: usize,
    columns: Vec<(Arc<str>, Column)>,
}

impl Attributes {
    /// The length that a new column must have. Rows outnumber messages once some have gone elsewhere.
    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn column(&self, name: &[u8]) -> Option<&Column> {
        self.columns.iter().find(|(known, _)| known.as_bytes() == name).map(|(_, column)| column)
    }

    /// The first column whose name has this ending.
    pub(super) fn column_ending(&self, ending: &str) -> Option<&Column> {
        self.columns.iter().find(|(name, _)| name.ends_with(ending)).map(|(_, column)| column)
    }

    pub fn set(&mut self, name: impl Into<Arc<str>>, column: Column) {
        let name = name.into();
        match self.columns.iter_mut().find(|(known, _)| *known == name) {
            Some((_, old)) => *old = column,
            None => self.columns.push((name, column)),
        }
    }

    pub fn remove(&mut self, mut is_unwanted: impl FnMut(&str) -> bool) {
        self.columns.retain(|(name, _)| **name == *ENTRANCE || !is_unwanted(name));
    }

    pub fn columns(&self) -> impl Iterator<Item = (&Arc<str>, &Column)> {
        self.columns.iter().filter(|(name, _)| **name != *ENTRANCE).map(|(name, column)| (name, column))
    }

    /// `table` has a value for each name, row by row.
    pub(super) fn set_table(&mut self, names: &[&str], table: Vec<Value>) {
        let table = Arc::new(table);
        for (place, name) in names.iter().enumerate() {
            self.set(*name, Column::Interleaved { table: table.clone(), width: names.len(), place });
        }
    }

    /// By name, as the order of the columns depends on the other messages of the batch.
    pub fn of_row(&self, row: u32) -> impl Iterator<Item = (&str, Value)> {
        let all = self.columns().map(move |(name, column)| (&**name, *column.get(row)));
        let mut present: Vec<_> = all.filter(|(_, value)| !value.is_null()).collect();
        present.sort_by_key(|(name, _)| *name);
        present.into_iter()
    }

    /// A new table with one row for each pick, which is a place in `tables` and a row there.
    pub(crate) fn gather(tables: &[&Attributes], picks: &[(usize, u32)]) -> Attributes {
        const ABSENT: &Column = &Column::Constant(Value::Null);
        let mut gathered = Attributes { rows: picks.len(), columns: Vec::new() };
        for (name, _) in tables.iter().flat_map(|table| &table.columns) {
            if gathered.column(name.as_bytes()).is_none() {
                let columns: Vec<&Column> =
                    tables.iter().map(|t| t.column(name.as_bytes()).unwrap_or(ABSENT)).collect();
                gathered.columns.push((name.clone(), gather_column(&columns, picks)));
            }
        }
        gathered
    }

    pub(crate) fn footprint(&self) -> usize {
        let bytes = self.columns.iter().map(|(_, column)| match column {
            Column::Constant(_) => 0,
            Column::Dictionary { codes, values } => size_of_val(&**codes) + size_of_val(&**values),
            Column::PerRow(values) => size_of_val(&values[..]),
            Column::Interleaved { table, width, .. } => size_of_val(&table[..]) / width,
        });
        bytes.sum()
    }
}

fn gather_column(columns: &[&Column], picks: &[(usize, u32)]) -> Column {
    let (mut values, mut offsets) = (Vec::new(), Vec::new());
    for column in columns {
        offsets.push(values.len() as u32);
        match column {
            Column::Constant(value) => values.push(*value),
            Column::Dictionary { values: known, .. } => values.extend_from_slice(known),
            Column::PerRow(_) | Column::Interleaved { .. } => {
                return picks.iter().map(|&(at, row)| *columns[at].get(row)).collect();
            }
        }
    }
    let code = |&(at, row): &(usize, u32)| match columns[at] {
        Column::Dictionary { codes, .. } => offsets[at] + codes[row as usize],
        _ => offsets[at],
    };
    Column::from_codes(picks.iter().map(code).collect(), values)
}
