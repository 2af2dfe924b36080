//! Brings the ledger up to date with what a scan sees, one directory at a time.

use std::cmp::Ordering;
use std::io;

use jiff::Timestamp;

use super::record::{Record, numbers, timestamp};
use super::store::{Durability, Table};
use super::writer::{Claimed, Writer, is_directory};
use super::{BATCH, Ledger};
use crate::scope::{directories, leads_outside};
use crate::sorter::{Sorted, Version};

impl Ledger {
    /// Returns the time from which `lookBack` counts.
    pub(crate) fn begin_scan(&self, root: &[u8], now: Timestamp) -> io::Result<Timestamp> {
        self.for_each_page(Table::Touched, b"", |rows| {
            self.write(Durability::Lazy, |writer| {
                rows.iter().try_for_each(|(path, _)| writer.rows.remove(Table::Touched, path).map(drop))
            })
        })?;
        match self.store.get(Table::Meta, &since_key(root))? {
            Some(value) => Ok(timestamp(numbers::<1>(&value)?[0])?.min(now)),
            None => self.save_since(root, now, Durability::Synced).map(|()| now),
        }
    }

    /// If a crash undoes this, the next scan only looks further back.
    pub(crate) fn complete_scan(&self, root: &[u8], started: Timestamp) -> io::Result<()> {
        self.save_since(root, started, Durability::Lazy)
    }

    fn save_since(&self, root: &[u8], since: Timestamp, durability: Durability) -> io::Result<()> {
        let value = since.as_microsecond().to_be_bytes();
        self.write(durability, |writer| writer.rows.put(Table::Meta, &since_key(root), &value))
    }

    /// Scans from this root may add subdirectories that the last listings above it did not have.
    pub(crate) fn forget_digests_above(&self, root: &[u8]) -> io::Result<()> {
        let mut above = directories(root).chain([&b""[..]]).filter(|directory| *directory != root);
        self.write(Durability::Lazy, |writer| above.try_for_each(|directory| writer.forget_digest(directory)))
    }

    /// Call this before the directory is read, so that reports from then on count for more than what it shows.
    pub(crate) fn begin_listing(&self, directory: Vec<u8>, since: Timestamp) -> io::Result<Listing<'_>> {
        let digest = self.store.get(Table::Entries, &directory)?;
        let digest = digest.and_then(|bytes| bytes.try_into().ok()).map(u128::from_be_bytes);
        self.listings.lock().insert(directory.clone(), false);
        Ok(Listing { ledger: self, directory, since, digest, is_exact: true, new_files: 0 })
    }

    /// A report has changed or removed this file's entry, so listings from before now are wrong about it.
    pub(super) fn touch(&self, writer: &mut Writer, path: &[u8]) -> io::Result<()> {
        let directory = directories(path).next_back().unwrap_or_default();
        if self.listings.lock().get_mut(directory).map(|is_touched| *is_touched = true).is_some() {
            writer.rows.put(Table::Touched, path, &[])?;
        }
        writer.forget_digest(directory)
    }
}

fn since_key(root: &[u8]) -> Vec<u8> {
    [b"since:", root].concat()
}

/// How much of a directory some items are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Part,
    Whole { digest: u128 },
}

/// A directory that is being read.
pub struct Listing<'a> {
    ledger: &'a Ledger,
    directory: Vec<u8>,
    since: Timestamp,
    /// That of the listing with which the ledger agreed when this one began.
    pub digest: Option<u128>,
    /// False once something that it shows had to be left out of the entries.
    is_exact: bool,
    pub new_files: u64,
}

impl Listing<'_> {
    /// Goes through the items and the directory's entries side by side. Only the whole can show that a file is gone.
    pub fn merge(&mut self, mut items: Sorted, extent: Extent, is_cancelled: &dyn Fn() -> bool) -> io::Result<()> {
        let mut last = Vec::new();
        loop {
            let mut gone = Vec::new();
            let is_done = self.ledger.write(Durability::Lazy, |writer| {
                writer.forget_digest(&self.directory)?;
                let is_done = self.merge_batch(writer, &mut items, extent, &mut last, &mut gone)? && gone.is_empty();
                if let Extent::Whole { digest } = extent
                    && is_done
                    && self.is_exact
                    && !self.is_touched()
                {
                    writer.rows.put(Table::Entries, &self.directory, &digest.to_be_bytes())?;
                }
                Ok(is_done)
            })?;
            gone.iter().try_for_each(|subdirectory| self.forget_tree(subdirectory))?;
            if is_done || is_cancelled() {
                return Ok(());
            }
        }
    }

    /// Continues after the name `last`, collects the subdirectories that are gone, and says whether it is at the end.
    fn merge_batch(
        &mut self,
        writer: &mut Writer,
        items: &mut Sorted,
        extent: Extent,
        last: &mut Vec<u8>,
        gone: &mut Vec<Vec<u8>>,
    ) -> io::Result<bool> {
        // A step takes at most one child, so the batch runs out of them only if there are no more.
        let mut children = writer.children(&self.directory, last)?.into_iter().peekable();
        for _ in 0..BATCH {
            let order = match (children.peek(), items.peek()) {
                (Some(child), Some(item)) => child.name.cmp(&item.name),
                (Some(_), None) if extent != Extent::Part => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (_, None) => return Ok(true),
            };
            let child = children.next_if(|_| order.is_le());
            let record = child.as_ref().and_then(|child| child.record);
            let item = if order.is_ge() { items.pop()? } else { None };
            if let Some(item) = item {
                if item.version.is_some() {
                    self.observe(writer, &self.path_of(&item.name), record, item.version)?;
                }
                *last = item.name;
            } else if let Some(child) = child {
                match record {
                    _ if extent == Extent::Part || leads_outside(&child.name) => {}
                    Some(_) => self.observe(writer, &self.path_of(&child.name), record, None)?,
                    None => gone.push(self.path_of(&child.name)),
                }
                *last = child.name;
            }
        }
        Ok(false)
    }

    fn forget_tree(&mut self, directory: &[u8]) -> io::Result<()> {
        let ledger = self.ledger;
        ledger.for_each_page(Table::Entries, directory, |rows| {
            ledger.write(Durability::Lazy, |writer| {
                for (key, _) in rows {
                    if is_directory(key) {
                        writer.forget_digest(key)?;
                    } else {
                        let record = writer.record(key)?;
                        self.observe(writer, key, record, None)?;
                    }
                }
                Ok(())
            })
        })
    }

    /// The listing shows this version of a file, or that it is gone.
    fn observe(
        &mut self,
        writer: &mut Writer,
        path: &[u8],
        record: Option<Record>,
        seen: Option<Version>,
    ) -> io::Result<()> {
        let latest = match writer.claims.get(path) {
            Some(&Claimed::Superseded(successor)) => {
                self.is_exact = false;
                successor
            }
            _ => record,
        };
        if latest.map(|record| record.version()) == seen
            || self.is_touched() && writer.rows.get(Table::Touched, path, |_| Ok(()))?.is_some()
        {
            return Ok(());
        }
        let new = seen.map(|version| Record::waiting(version, writer.now, self.since));
        self.new_files += u64::from(new.is_some());
        let Some(claim) = writer.claims.get_mut(path) else { return writer.replace(path, record, new) };
        *claim = Claimed::Superseded(new);
        self.is_exact = false;
        Ok(())
    }

    fn is_touched(&self) -> bool {
        self.ledger.listings.lock().get(&self.directory) == Some(&true)
    }

    fn path_of(&self, name: &[u8]) -> Vec<u8> {
        [&self.directory, name].concat()
    }
}

impl Drop for Listing<'_> {
    fn drop(&mut self) {
        self.ledger.listings.lock().remove(&self.directory);
    }
}
