use std::collections::HashMap;
use std::io;

use super::clock::Clock;
use super::record::Record;
use super::store::{Rows, Table};
use super::{BATCH, after};

/// What has happened to a file since it was claimed.
#[derive(Clone, Copy)]
pub enum Claimed {
    Unchanged,
    /// The entry that it gets when the claim ends, or none if it is gone.
    Superseded(Option<Record>),
}

/// A file or a subdirectory that the ledger has in a directory.
pub struct Child {
    /// That of a subdirectory ends in `/`.
    pub name: Vec<u8>,
    pub record: Option<Record>,
}

/// One transaction, together with the claims.
pub struct Writer<'a, 'rows> {
    pub rows: &'a mut Rows<'rows>,
    pub claims: &'a mut HashMap<Vec<u8>, Claimed>,
    /// These end only if the transaction succeeds.
    pub ended_claims: &'a mut Vec<Vec<u8>>,
    pub clock: &'a Clock,
    pub now: u64,
}

impl Writer<'_, '_> {
    pub fn record(&self, path: &[u8]) -> io::Result<Option<Record>> {
        if is_directory(path) { Ok(None) } else { self.rows.get(Table::Entries, path, Record::decode) }
    }

    /// Every change to a file's entry goes through here, which keeps the queue in step.
    pub fn replace(&mut self, path: &[u8], old: Option<Record>, new: Option<Record>) -> io::Result<()> {
        let [old_key, new_key] = [old, new].map(|record| record?.queue_key(path));
        if old_key != new_key {
            if let Some(key) = old_key
                && !self.rows.remove(Table::Queue, &key)?
            {
                self.rows.remove(Table::Parked, &key)?;
            }
            if let Some(key) = new_key {
                self.rows.put(Table::Queue, &key, &[])?;
            }
        }
        match new {
            _ if new == old => Ok(()),
            Some(record) => self.rows.put(Table::Entries, path, &record.encode()),
            None => self.rows.remove(Table::Entries, path).map(drop),
        }
    }

    pub fn forget_digest(&mut self, directory: &[u8]) -> io::Result<()> {
        self.rows.remove(Table::Entries, directory).map(drop)
    }

    pub fn save_clock(&mut self) -> io::Result<()> {
        self.rows.put(Table::Meta, b"clock", self.clock.reading().map(u64::to_be_bytes).as_flattened())
    }

    /// A batch of the rows whose keys start with `prefix`.
    pub fn page(&self, table: Table, prefix: &[u8], from: &[u8]) -> io::Result<Vec<(Vec<u8>, Vec<u8>)>> {
        let mut page = Vec::new();
        self.rows.visit_while(table, from, |key, value| {
            let is_inside = key.starts_with(prefix);
            page.extend(is_inside.then(|| (key.to_vec(), value.to_vec())));
            Ok(is_inside && page.len() < BATCH)
        })?;
        Ok(page)
    }

    /// A batch of the children that follow the one named `last`. It leaps over all that is below a subdirectory.
    pub fn children(&self, directory: &[u8], last: &[u8]) -> io::Result<Vec<Child>> {
        let mut children: Vec<Child> = Vec::new();
        let mut has_more = true;
        while has_more && children.len() < BATCH {
            let from = match children.last().map_or(last, |child| &child.name) {
                [subdirectory @ .., b'/'] => [directory, subdirectory, &[b'/' + 1]].concat(),
                file => after(&[directory, file].concat()),
            };
            has_more = false;
            self.rows.visit_while(Table::Entries, &from, |key, value| {
                let Some(below) = key.strip_prefix(directory) else { return Ok(false) };
                if let Some(slash) = below.iter().position(|&byte| byte == b'/') {
                    children.push(Child { name: below[..=slash].to_vec(), record: None });
                    has_more = true;
                    return Ok(false);
                }
                children.push(Child { name: below.to_vec(), record: Some(Record::decode(value)?) });
                Ok(children.len() < BATCH)
            })?;
        }
        Ok(children)
    }
}

/// The empty key is the service's working directory.
pub fn is_directory(key: &[u8]) -> bool {
    key.last().is_none_or(|&byte| byte == b'/')
}
