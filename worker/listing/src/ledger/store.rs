//! Ordered tables of bytes, changed in transactions. No other file knows redb.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use redb::{Database, ReadableDatabase, ReadableTable, ReadableTableMetadata, TableDefinition};

const CACHE_BYTES: usize = 8 << 20;
/// redb's memory and its file grow with what is not synced yet.
const MOST_UNSYNCED_ROWS: u64 = 200_000;
/// What a commit itself counts for, in rows.
const COMMIT_WEIGHT: u64 = 50;

type Bytes = &'static [u8];

#[derive(Clone, Copy)]
pub enum Table {
    Meta,
    Entries,
    Queue,
    Parked,
    Touched,
}

/// In the order of [`Table`].
const TABLES: [TableDefinition<Bytes, Bytes>; 5] = [
    TableDefinition::new("meta"),
    TableDefinition::new("entries"),
    TableDefinition::new("queue"),
    TableDefinition::new("parked"),
    TableDefinition::new("touched"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// A crash may undo the transaction, together with all that follow it.
    Lazy,
    Synced,
}

pub struct Store {
    database: Database,
    rows_read: AtomicU64,
    rows_written: AtomicU64,
    unsynced_rows: AtomicU64,
}

impl Store {
    pub fn open(path: &Path) -> io::Result<Self> {
        let database = Database::builder().set_cache_size(CACHE_BYTES).create(path).map_err(failure)?;
        Ok(Self { database, rows_read: 0.into(), rows_written: 0.into(), unsynced_rows: 0.into() })
    }

    /// Does not wait for a writer.
    pub fn get(&self, table: Table, key: &[u8]) -> io::Result<Option<Vec<u8>>> {
        self.rows_read.fetch_add(1, Relaxed);
        let transaction = self.database.begin_read().map_err(failure)?;
        let table = transaction.open_table(TABLES[table as usize]).map_err(failure)?;
        Ok(table.get(key).map_err(failure)?.map(|value| value.value().to_vec()))
    }

    /// All or nothing. A transaction that changes no row does not write to the disk.
    pub fn write<T>(&self, durability: Durability, change: impl FnOnce(&mut Rows) -> io::Result<T>) -> io::Result<T> {
        let mut transaction = self.database.begin_write().map_err(failure)?;
        let tables = TABLES.iter().map(|table| transaction.open_table(*table).map_err(failure));
        let mut rows = Rows { tables: tables.collect::<io::Result<_>>()?, read: &self.rows_read, written: 0 };
        let result = change(&mut rows)?;
        let written = rows.written;
        drop(rows);
        if written == 0 {
            transaction.abort().map_err(failure)?;
            return Ok(result);
        }
        self.rows_written.fetch_add(written, Relaxed);
        let unsynced = self.unsynced_rows.fetch_add(written + COMMIT_WEIGHT, Relaxed);
        if durability == Durability::Lazy && unsynced < MOST_UNSYNCED_ROWS {
            transaction.set_durability(redb::Durability::None).map_err(failure)?;
        } else {
            self.unsynced_rows.store(0, Relaxed);
        }
        transaction.commit().map_err(failure)?;
        Ok(result)
    }

    #[cfg(test)]
    pub fn traffic(&self) -> [u64; 2] {
        [self.rows_read.load(Relaxed), self.rows_written.load(Relaxed)]
    }
}

/// The tables within a transaction.
pub struct Rows<'a> {
    tables: Vec<redb::Table<'a, Bytes, Bytes>>,
    read: &'a AtomicU64,
    written: u64,
}

impl Rows<'_> {
    pub fn get<T>(&self, table: Table, key: &[u8], decode: fn(&[u8]) -> io::Result<T>) -> io::Result<Option<T>> {
        self.read.fetch_add(1, Relaxed);
        self.tables[table as usize].get(key).map_err(failure)?.map(|value| decode(value.value())).transpose()
    }

    /// Visits keys and values in order, starting at `from`, for as long as the visitor returns true.
    pub fn visit_while(
        &self,
        table: Table,
        from: &[u8],
        mut visit: impl FnMut(&[u8], &[u8]) -> io::Result<bool>,
    ) -> io::Result<()> {
        for row in self.tables[table as usize].range(from..).map_err(failure)? {
            let (key, value) = row.map_err(failure)?;
            self.read.fetch_add(1, Relaxed);
            if !visit(key.value(), value.value())? {
                break;
            }
        }
        Ok(())
    }

    pub fn len(&self, table: Table) -> io::Result<u64> {
        self.tables[table as usize].len().map_err(failure)
    }

    pub fn put(&mut self, table: Table, key: &[u8], value: &[u8]) -> io::Result<()> {
        self.written += 1;
        self.tables[table as usize].insert(key, value).map(drop).map_err(failure)
    }

    /// Says whether the key was there.
    pub fn remove(&mut self, table: Table, key: &[u8]) -> io::Result<bool> {
        let was_there = self.tables[table as usize].remove(key).map_err(failure)?.is_some();
        self.written += u64::from(was_there);
        Ok(was_there)
    }

    pub fn is_changed(&self) -> bool {
        self.written > 0
    }
}

fn failure(error: impl Into<redb::Error>) -> io::Error {
    match error.into() {
        redb::Error::Io(error) => error,
        redb::Error::DatabaseAlreadyOpen => io::Error::new(io::ErrorKind::ResourceBusy, "the ledger is in use"),
        error => io::Error::other(error),
    }
}
