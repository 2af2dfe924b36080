//! Changes to rows, encoded once and sent as often as it takes.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::cells::{self, CellType};
use crate::{Exception, messages};

/// HBase's own limit.
const MAX_ROW_KEY_BYTES: usize = i16::MAX as usize;
/// The default of `hbase.server.keyvalue.maxsize`.
const MAX_CELL_BYTES: usize = 10 << 20;
/// Well below the default of `hbase.ipc.max.request.size`.
const MAX_ROW_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum InvalidRow {
    #[error("the row key is empty")]
    EmptyKey,
    #[error("the row key is longer than {MAX_ROW_KEY_BYTES} bytes")]
    LongKey,
    #[error("a cell is larger than {MAX_CELL_BYTES} bytes")]
    LargeCell,
    #[error("the row is larger than {MAX_ROW_BYTES} bytes")]
    LargeRow,
    #[error("the row would have no cells")]
    NoCells,
}

/// The cells that one update puts, or those that it deletes.
#[derive(Clone)]
pub(crate) struct Mutation {
    pub update: usize,
    pub kind: i32,
    pub row: Range<usize>,
    pub cells: Range<usize>,
    pub cell_count: usize,
}

/// Updates that all carry one timestamp. Sending them again, or late, therefore changes nothing that is newer.
///
/// HBase cannot order cells of equal timestamp, so of several updates to a cell only the last is sent.
#[derive(Default)]
pub struct Updates {
    /// Row keys and cells.
    pub(crate) bytes: Vec<u8>,
    mutations: Vec<Mutation>,
    /// What the servers have yet to confirm.
    pub(crate) pending: Vec<Mutation>,
    rejected: Vec<(usize, Exception)>,
}

impl Updates {
    /// The updates that a server refused for good, by their number.
    pub fn rejected(&self) -> &[(usize, Exception)] {
        &self.rejected
    }

    /// The numbers of the updates that are not wholly written, in order.
    pub fn unconfirmed(&self) -> Vec<usize> {
        let rows: HashSet<&[u8]> = self.pending.iter().map(|mutation| self.row(mutation)).collect();
        let mut updates: Vec<usize> = self.live().filter(|m| rows.contains(self.row(m))).map(|m| m.update).collect();
        updates.dedup();
        updates
    }

    /// The bytes of memory held.
    pub fn footprint(&self) -> usize {
        self.bytes.capacity() + 2 * self.mutations.capacity() * size_of::<Mutation>()
    }

    pub(crate) fn row(&self, mutation: &Mutation) -> &[u8] {
        &self.bytes[mutation.row.clone()]
    }

    fn live(&self) -> impl DoubleEndedIterator<Item = &Mutation> {
        self.mutations.iter().filter(|mutation| self.rejected.iter().all(|(update, _)| *update != mutation.update))
    }

    /// Earlier updates of the row gave way to the rejected one, so the row is planned again without it.
    pub(crate) fn reject(&mut self, mutation: &Mutation, exception: Exception) {
        if self.rejected.iter().any(|(update, _)| *update == mutation.update) {
            return;
        }
        self.rejected.push((mutation.update, exception));
        let mut pending = std::mem::take(&mut self.pending);
        pending.retain(|other| self.row(other) != self.row(mutation));
        let same_row = self.live().filter(|other| self.row(other) == self.row(mutation)).cloned().collect();
        pending.extend(self.without_overwritten_cells(same_row));
        self.pending = pending;
    }

    fn without_overwritten_cells(&mut self, mut mutations: Vec<Mutation>) -> Vec<Mutation> {
        let mut counts = HashMap::<&[u8], usize>::with_capacity_and_hasher(mutations.len(), Default::default());
        for mutation in &mutations {
            *counts.entry(self.row(mutation)).or_default() += 1;
        }
        if counts.len() == mutations.len() {
            return mutations;
        }
        let (mut written, mut trimmed) = (HashSet::default(), Vec::new());
        for mutation in mutations.iter_mut().rev().filter(|mutation| counts[self.row(mutation)] > 1) {
            let all = cells::read(&self.bytes[mutation.cells.clone()]);
            let kept: Vec<_> = all.filter(|cell| written.insert((cell.row, cell.column))).collect();
            if kept.len() < mutation.cell_count {
                let start = self.bytes.len() + trimmed.len();
                kept.iter().for_each(|cell| trimmed.extend_from_slice(cell.encoded));
                mutation.cells = start..self.bytes.len() + trimmed.len();
                mutation.cell_count = kept.len();
            }
        }
        self.bytes.extend_from_slice(&trimmed);
        mutations.retain(|mutation| mutation.cell_count > 0);
        mutations
    }
}

/// A family and a qualifier, encoded for one [`UpdatesBuilder`].
pub struct Column {
    put: Vec<u8>,
    delete: Vec<u8>,
}

pub struct UpdatesBuilder {
    timestamp_millis: i64,
    updates: Updates,
    count: usize,
    expected_count: usize,
    head: Vec<u8>,
    /// Kept apart until the row ends, as a mutation's cells must lie together.
    deletes: Vec<u8>,
}

impl UpdatesBuilder {
    pub fn new(timestamp_millis: i64, expected_count: usize) -> UpdatesBuilder {
        let updates = Updates { mutations: Vec::with_capacity(expected_count), ..Updates::default() };
        UpdatesBuilder { timestamp_millis, updates, count: 0, expected_count, head: Vec::new(), deletes: Vec::new() }
    }

    pub fn column(&self, family: &[u8], qualifier: &[u8]) -> Column {
        let tail = |cell_type| cells::key_tail(family, qualifier, self.timestamp_millis, cell_type);
        Column { put: tail(CellType::Put), delete: tail(CellType::DeleteColumn) }
    }

    /// Starts an update, which must be finished. Those that finish well are numbered from 0.
    pub fn row(&mut self, key: &[u8]) -> Row<'_> {
        const SAMPLE_COUNT: usize = 8;
        let bytes = &mut self.updates.bytes;
        if self.count == SAMPLE_COUNT {
            let expected = bytes.len() / SAMPLE_COUNT * self.expected_count.saturating_sub(SAMPLE_COUNT);
            bytes.reserve_exact((expected + expected / 8).min(4 << 20));
        }
        let start = bytes.len();
        bytes.extend_from_slice(key);
        cells::write_head(key, &mut self.head);
        self.deletes.clear();
        let fault = match key.len() {
            0 => Some(InvalidRow::EmptyKey),
            length => (length > MAX_ROW_KEY_BYTES).then_some(InvalidRow::LongKey),
        };
        Row { key: start..start + key.len(), builder: self, puts: 0, deletes: 0, size: 0, fault }
    }

    pub fn build(self) -> Updates {
        let mut updates = self.updates;
        updates.pending = updates.without_overwritten_cells(updates.mutations.clone());
        updates
    }
}

pub struct Row<'a> {
    builder: &'a mut UpdatesBuilder,
    key: Range<usize>,
    puts: usize,
    deletes: usize,
    size: usize,
    fault: Option<InvalidRow>,
}

impl Row<'_> {
    /// `write_value` appends the cell's value.
    #[inline]
    pub fn put(&mut self, column: &Column, write_value: impl FnOnce(&mut Vec<u8>)) {
        if self.fault.is_none() {
            let size = cells::write(&self.builder.head, &column.put, write_value, &mut self.builder.updates.bytes);
            self.puts += 1;
            self.grow(size);
        }
    }

    pub fn delete(&mut self, column: &Column) {
        if self.fault.is_none() {
            let size = cells::write(&self.builder.head, &column.delete, |_| {}, &mut self.builder.deletes);
            self.deletes += 1;
            self.grow(size);
        }
    }

    #[inline]
    fn grow(&mut self, cell_size: usize) {
        self.size += cell_size;
        if cell_size > MAX_CELL_BYTES {
            self.fault = Some(InvalidRow::LargeCell);
        } else if self.size > MAX_ROW_BYTES {
            self.fault = Some(InvalidRow::LargeRow);
        }
    }

    pub fn finish(self) -> Result<(), InvalidRow> {
        let UpdatesBuilder { updates, count, deletes, .. } = self.builder;
        if let Some(fault) = self.fault.or((self.size == 0).then_some(InvalidRow::NoCells)) {
            updates.bytes.truncate(self.key.start);
            return Err(fault);
        }
        let puts_end = updates.bytes.len();
        updates.bytes.extend_from_slice(deletes);
        let parts = [
            (messages::PUT, self.key.end..puts_end, self.puts),
            (messages::DELETE, puts_end..updates.bytes.len(), self.deletes),
        ];
        for (kind, cells, cell_count) in parts.into_iter().filter(|(.., cell_count)| *cell_count > 0) {
            updates.mutations.push(Mutation { update: *count, kind, row: self.key.clone(), cells, cell_count });
        }
        *count += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each change is a row and its cells, of which an empty one is a delete.
    fn build(changes: &[(&str, &[(&str, &str)])]) -> Updates {
        let mut builder = UpdatesBuilder::new(7, changes.len());
        for (key, cells) in changes {
            let columns: Vec<Column> = cells.iter().map(|(name, _)| builder.column(b"d", name.as_bytes())).collect();
            let mut row = builder.row(key.as_bytes());
            for (column, (_, value)) in columns.iter().zip(*cells) {
                if value.is_empty() { row.delete(column) } else { row.put(column, |out| out.extend(value.bytes())) }
            }
            row.finish().unwrap();
        }
        builder.build()
    }

    fn pending(updates: &Updates) -> Vec<String> {
        let cells = updates.pending.iter().flat_map(|mutation| cells::read(&updates.bytes[mutation.cells.clone()]));
        let mut cells: Vec<_> =
            cells.map(|c| String::from_utf8([c.row, c.qualifier, b"=", c.value].concat()).unwrap()).collect();
        cells.sort();
        cells
    }

    #[test]
    fn only_the_last_update_of_a_cell_is_sent_unless_it_is_rejected() {
        let mut updates = build(&[
            ("r", &[("a", "1"), ("b", ""), ("c", "1")]),
            ("s", &[("a", "2")]),
            ("r", &[("a", ""), ("b", "3")]),
        ]);
        assert_eq!(pending(&updates), ["ra=", "rb=3", "rc=1", "sa=2"]);

        let last = updates.pending.last().unwrap().clone();
        updates.reject(&last, Exception::new("FailedSanityCheckException", ""));
        assert_eq!(pending(&updates), ["ra=1", "rb=", "rc=1", "sa=2"]);
        assert_eq!(updates.unconfirmed(), [0, 1]);
    }
}
