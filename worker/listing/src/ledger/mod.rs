//! What is known of every file, in one redb file.
//!
//! # Format, version 1
//!
//! Keys and values are byte strings. Numbers are big-endian and 8 bytes long, and times are in microseconds. A path is
//! whole, with no `.` and no doubled `/` in it.
//!
//! - `meta`
//!   - `version`: 1. A ledger with any other is refused.
//!   - `clock`: the ledger's time and the wall time at the last write.
//!   - `unit`: text that stands for the way in which positions are counted.
//!   - `since:`, a root and `/`: the wall time at which its last complete scan began, or else its first.
//! - `entries`
//!   - A file's path: a byte (0 waiting, 1 delivered, 2 finished, 3 failed), the size, the time of modification in
//!     milliseconds, the position, the ledger's time at which its wait began, and `since` as of when it was found.
//!   - A directory's path and `/`: the digest of a listing of it, in 16 bytes.
//! - `queue` has only keys: the time at which a wait began, then the file's path.
//! - `parked` has such keys for the files that the settings did not cover when their turn came.
//! - `touched` has the paths of files that a report changed while their directory was being read. Scans begin by
//!   emptying it.
//!
//! # Invariants
//!
//! - A waiting or delivered file is in either `queue` or `parked`, and no other file is.
//! - A directory has a digest only while its entries agree with that listing. Any digest can be dropped, at the cost of
//!   one comparison. It is the wrapping sum of the XXH3-128 hashes of the listing's encoded items.
//! - A scan never writes the entry of a claimed file. What it saw is kept with the claim, and applies when that ends.
//! - The ledger's time never goes back.

mod clock;
mod listing;
mod queue;
mod record;
mod store;
mod writer;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fs, io};

use jiff::Timestamp;
use parking_lot::Mutex;

use clock::{Clock, WallClock};
pub(crate) use listing::{Extent, Listing};
pub use queue::{Claim, Report};
pub use record::{FileState, State};
use record::{Record, numbers};
use store::{Durability, Store, Table};
use writer::{Claimed, Writer, is_directory};

const VERSION: u64 = 1;
/// Rows per transaction, which bounds memory and how long others wait. Tiny in tests, so that they cross it often.
const BATCH: usize = if cfg!(test) { 7 } else { 2048 };

pub struct Ledger {
    store: Store,
    clock: Clock,
    directory: PathBuf,
    /// By whole path. Locked for every transaction.
    claims: Mutex<HashMap<Vec<u8>, Claimed>>,
    /// The directories that are being read, and whether a report has touched a file in them since.
    listings: Mutex<HashMap<Vec<u8>, bool>>,
    waiting: AtomicU64,
}

impl Ledger {
    /// Fails with `NotFound` if there is none, and with `ResourceBusy` while it is open elsewhere.
    pub fn open(path: &Path) -> io::Result<Self> {
        fs::metadata(path)?;
        Self::create(path, Timestamp::now)
    }

    pub(crate) fn create(path: &Path, wall: impl WallClock) -> io::Result<Self> {
        let directory = std::path::absolute(path)?.parent().unwrap_or(path).to_owned();
        fs::create_dir_all(&directory)?;
        let store = Store::open(path)?;
        let (last_reading, waiting) = store.write(Durability::Synced, |transaction| {
            match transaction.get(Table::Meta, b"version", numbers)? {
                None => transaction.put(Table::Meta, b"version", &VERSION.to_be_bytes())?,
                Some([VERSION]) => {}
                Some([other]) => {
                    let message = format!("the ledger has format {other}, and this release reads format {VERSION}");
                    return Err(io::Error::new(io::ErrorKind::InvalidData, message));
                }
            }
            Ok((transaction.get(Table::Meta, b"clock", numbers)?, transaction.len(Table::Queue)?))
        })?;
        // A synced file can still vanish with its name.
        fs::File::open(&directory)?.sync_all()?;
        let clock = Clock::resume(last_reading, wall);
        Ok(Self {
            store,
            clock,
            directory,
            claims: Mutex::default(),
            listings: Mutex::default(),
            waiting: waiting.into(),
        })
    }

    /// Visits the files whose whole path starts with `prefix`, in the order of their paths.
    pub fn for_each(
        &self,
        prefix: &[u8],
        mut visit: impl FnMut(&[u8], &FileState) -> io::Result<()>,
    ) -> io::Result<()> {
        self.for_each_page(Table::Entries, prefix, |rows| {
            let mut files = rows.iter().filter(|(key, _)| !is_directory(key));
            files.try_for_each(|(path, value)| visit(path, &Record::decode(value)?.file))
        })
    }

    /// Makes the chosen files wait again from position 0, durably, and counts them.
    pub fn reingest(&self, prefix: &[u8], mut is_chosen: impl FnMut(&[u8], &FileState) -> bool) -> io::Result<u64> {
        let mut count = 0;
        self.for_each_page(Table::Entries, prefix, |rows| {
            let mut chosen = Vec::new();
            for (path, value) in rows.iter().filter(|(key, _)| !is_directory(key)) {
                chosen.extend(is_chosen(path, &Record::decode(value)?.file).then_some(path));
            }
            self.write(Durability::Lazy, |writer| {
                for path in chosen {
                    let Some(old) = writer.record(path)? else { continue };
                    let new = Record::waiting(old.version(), writer.now, old.since);
                    writer.replace(path, Some(old), Some(new))?;
                    if let Some(claim @ Claimed::Unchanged) = writer.claims.get_mut(path) {
                        *claim = Claimed::Superseded(Some(new));
                    }
                    count += 1;
                }
                Ok(())
            })
        })?;
        self.write(Durability::Synced, |writer| writer.save_clock())?;
        Ok(count)
    }

    /// Positions that were counted in another way start again at 0.
    pub fn count_positions_in(&self, unit: &[u8]) -> io::Result<()> {
        if self.store.get(Table::Meta, b"unit")?.as_deref() != Some(unit) {
            self.reingest(b"", |_, file| file.state == State::Waiting && file.position > 0)?;
            self.write(Durability::Synced, |writer| writer.rows.put(Table::Meta, b"unit", unit))?;
        }
        Ok(())
    }

    pub(crate) fn waiting(&self) -> u64 {
        self.waiting.load(Ordering::Relaxed)
    }

    pub(crate) fn wall_time(&self) -> Timestamp {
        self.clock.wall_time()
    }

    /// Where there is room for temporary files.
    pub(crate) fn directory(&self) -> &Path {
        &self.directory
    }

    /// Rows read and rows written since it was opened.
    #[cfg(test)]
    pub(crate) fn traffic(&self) -> [u64; 2] {
        self.store.traffic()
    }

    #[cfg(test)]
    pub(crate) fn set_version(&self, version: u64) {
        self.write(Durability::Synced, |writer| writer.rows.put(Table::Meta, b"version", &version.to_be_bytes()))
            .unwrap();
    }

    fn write<T>(&self, durability: Durability, change: impl FnOnce(&mut Writer) -> io::Result<T>) -> io::Result<T> {
        let mut claims = self.claims.lock();
        let mut ended_claims = Vec::new();
        let (result, waiting) = self.store.write(durability, |rows| {
            let (clock, now) = (&self.clock, self.clock.now());
            let mut writer = Writer { rows, claims: &mut claims, ended_claims: &mut ended_claims, clock, now };
            let result = change(&mut writer)?;
            if writer.rows.is_changed() {
                writer.save_clock()?;
            }
            Ok((result, writer.rows.len(Table::Queue)?))
        })?;
        for path in ended_claims {
            claims.remove(&path);
        }
        self.waiting.store(waiting, Ordering::Relaxed);
        Ok(result)
    }

    /// No lock is held during a visit.
    fn for_each_page(
        &self,
        table: Table,
        prefix: &[u8],
        mut visit: impl FnMut(&[(Vec<u8>, Vec<u8>)]) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut from = prefix.to_vec();
        loop {
            let rows = self.write(Durability::Lazy, |writer| writer.page(table, prefix, &from))?;
            let Some((last, _)) = rows.last() else { return Ok(()) };
            from = after(last);
            visit(&rows)?;
        }
    }
}

/// The least key that is greater.
fn after(key: &[u8]) -> Vec<u8> {
    [key, &[0]].concat()
}
