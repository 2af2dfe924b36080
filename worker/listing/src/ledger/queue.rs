//! Hands out the files whose wait is over, and takes the reports on them.

use std::time::Duration;
use std::{io, mem};

use weirline_files::{Kind, Metadata};

use super::clock::micros;
use super::record::{FileState, Record, State, damaged, split_queue_key};
use super::store::{Durability, Table};
use super::writer::{Claimed, Writer};
use super::{BATCH, Ledger};
use crate::scope::Scope;
use crate::sorter::Version;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    /// Below the root.
    pub path: Vec<u8>,
    /// As it was listed. The file may have changed since.
    pub metadata: Metadata,
    pub position: u64,
    /// It only remains to be moved or deleted.
    pub is_delivered: bool,
}

/// All but `Progress` and `Delivered` end the claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Report {
    /// The position to resume at, for as long as size and time stay the same.
    Progress(u64),
    /// It can be claimed again at once.
    Released,
    /// It waits again, from position 0.
    Changed(Metadata),
    /// It was not there, or the caller has moved or deleted it. Whatever comes under its name is new.
    Gone,
    /// All of it is acked, but it is still to be moved or deleted.
    Delivered,
    /// It can be claimed again after this long, in the same state.
    Postponed(Duration),
    Finished,
    Failed,
}

impl Ledger {
    pub(crate) fn claim(&self, scope: &Scope, settle_time: Duration, most: usize) -> io::Result<Vec<Claim>> {
        let mut claims = Vec::new();
        let mut has_more = true;
        while has_more && claims.len() < most {
            has_more = self.write(Durability::Lazy, |writer| {
                let wanted = (most - claims.len()).min(BATCH);
                let due = due_keys(writer, settle_time, wanted)?;
                for key in &due {
                    let (path, record) = queued_file(writer, key)?;
                    let FileState { size, modified_millis, position, state } = record.file;
                    let Some(below_root) = scope.covered(path, size, record.since) else {
                        move_key(writer, key, Table::Queue, Table::Parked)?;
                        continue;
                    };
                    writer.claims.insert(path.to_vec(), Claimed::Unchanged);
                    let metadata = Metadata { kind: Kind::File, size, modified_millis };
                    let is_delivered = state == State::Delivered;
                    claims.push(Claim { path: below_root.to_vec(), metadata, position, is_delivered });
                }
                Ok(due.len() == wanted)
            })?;
        }
        Ok(claims)
    }

    /// Returns to the queue what earlier settings did not cover, and these do.
    pub(crate) fn unpark(&self, scope: &Scope) -> io::Result<()> {
        self.for_each_page(Table::Parked, b"", |rows| {
            self.write(Durability::Lazy, |writer| {
                for (key, _) in rows {
                    let (path, record) = queued_file(writer, key)?;
                    if scope.covered(path, record.file.size, record.since).is_some() {
                        move_key(writer, key, Table::Parked, Table::Queue)?;
                    }
                }
                Ok(())
            })
        })
    }

    pub(crate) fn report(&self, scope: &Scope, settle_time: Duration, reports: &[(Vec<u8>, Report)]) -> io::Result<()> {
        self.write(Durability::Synced, |writer| {
            reports.iter().try_for_each(|(path, report)| self.apply(writer, scope.whole(path), *report, settle_time))
        })
    }

    fn apply(&self, writer: &mut Writer, path: Vec<u8>, report: Report, settle_time: Duration) -> io::Result<()> {
        let Some(old) = writer.record(&path)? else { return Ok(()) };
        let ends_claim = !matches!(report, Report::Progress(_) | Report::Delivered);
        let claim = writer.claims.get_mut(&path).filter(|_| ends_claim);
        let meanwhile = claim.map_or(Claimed::Unchanged, |claim| mem::replace(claim, Claimed::Unchanged));
        let new = match (report, meanwhile) {
            (Report::Gone, _) => None,
            (Report::Changed(Metadata { size, modified_millis, .. }), _) => {
                Some(Record::waiting(Version { size, modified_millis }, writer.now, old.since))
            }
            (_, Claimed::Superseded(successor)) => successor,
            (Report::Progress(position), _) => Some(Record { file: FileState { position, ..old.file }, ..old }),
            (Report::Released, _) => Some(old),
            (Report::Postponed(delay), _) => {
                let wait_began = writer.now.saturating_add(micros(delay)).saturating_sub(micros(settle_time));
                Some(Record { wait_began, ..old })
            }
            (Report::Delivered, _) => Some(old.in_state(State::Delivered)),
            (Report::Finished, _) => Some(old.in_state(State::Finished)),
            (Report::Failed, _) => Some(old.in_state(State::Failed)),
        };
        writer.replace(&path, Some(old), new)?;
        if new.map(|record| record.version()) != Some(old.version()) {
            self.touch(writer, &path)?;
        }
        writer.ended_claims.extend(ends_claim.then_some(path));
        Ok(())
    }
}

/// The oldest keys of the queue whose wait is over, and that are not claimed.
fn due_keys(writer: &Writer, settle_time: Duration, most: usize) -> io::Result<Vec<Vec<u8>>> {
    let mut keys = Vec::new();
    writer.rows.visit_while(Table::Queue, b"", |key, _| {
        let (wait_began, path) = split_queue_key(key)?;
        let is_due = wait_began.saturating_add(micros(settle_time)) <= writer.now;
        keys.extend((is_due && !writer.claims.contains_key(path)).then(|| key.to_vec()));
        Ok(is_due && keys.len() < most)
    })?;
    Ok(keys)
}

fn queued_file<'a>(writer: &Writer, key: &'a [u8]) -> io::Result<(&'a [u8], Record)> {
    let (_, path) = split_queue_key(key)?;
    Ok((path, writer.record(path)?.ok_or_else(damaged)?))
}

fn move_key(writer: &mut Writer, key: &[u8], from: Table, to: Table) -> io::Result<()> {
    writer.rows.remove(from, key)?;
    writer.rows.put(to, key, &[])
}
