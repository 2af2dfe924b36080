//! A thread that appends to one log, with one sync for all that arrived during the previous one.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use weirline_repository::{Entry, Log};

use crate::{Health, RetryLimit};

/// A sync costs far more than a write, so entries that nobody waits for are gathered for this long.
const GATHER_TIME: Duration = Duration::from_millis(8);

/// Its thread ends when this is dropped and all is written.
pub(super) struct GroupCommit<E, Receipt>(Arc<Shared<E, Receipt>>);

struct Shared<E, Receipt> {
    group: Mutex<Group<E, Receipt>>,
    changed: Condvar,
}

struct Group<E, Receipt> {
    entries: Vec<E>,
    receipts: Vec<Receipt>,
    is_urgent: bool,
    is_last: bool,
}

impl<E: Entry + 'static, Receipt: Send + 'static> GroupCommit<E, Receipt> {
    /// A failed write is retried for as long as it takes. `synced` then gets the group's entries and receipts.
    pub fn start(
        log: Arc<Log<E>>,
        health: Arc<Health>,
        mut synced: impl FnMut(&[E], Vec<Receipt>) + Send + 'static,
    ) -> io::Result<Self> {
        let group = Group { entries: Vec::new(), receipts: Vec::new(), is_urgent: false, is_last: false };
        let shared = Arc::new(Shared { group: Mutex::new(group), changed: Condvar::new() });
        let handle = GroupCommit(shared.clone());
        std::thread::Builder::new().name("sync".into()).spawn(move || {
            let (mut backoff, mut not_before) = (health.backoff(RetryLimit::default()), Instant::now());
            while let Some((entries, receipts)) = shared.next_group(not_before) {
                not_before = Instant::now() + GATHER_TIME;
                while !entries.is_empty()
                    && let Err(error) = log.append(&entries)
                {
                    std::thread::sleep(backoff.failed(format_args!("cannot write to the repository: {error}")));
                }
                backoff.succeeded();
                synced(&entries, receipts);
            }
        })?;
        Ok(handle)
    }

    /// An urgent group is written as soon as the disk is free.
    pub fn push(&self, entries: impl IntoIterator<Item = E>, receipt: Receipt, is_urgent: bool) {
        let mut group = self.0.group.lock();
        let wakes = group.receipts.is_empty() || (is_urgent && !group.is_urgent);
        group.entries.extend(entries);
        group.receipts.push(receipt);
        group.is_urgent |= is_urgent;
        drop(group);
        if wakes {
            self.0.changed.notify_one();
        }
    }
}

impl<E, Receipt> Shared<E, Receipt> {
    fn next_group(&self, not_before: Instant) -> Option<(Vec<E>, Vec<Receipt>)> {
        let mut group = self.group.lock();
        self.changed.wait_while(&mut group, |group| group.receipts.is_empty() && !group.is_last);
        self.changed.wait_while_until(&mut group, |group| !group.is_urgent && !group.is_last, not_before);
        group.is_urgent = false;
        let receipts = std::mem::take(&mut group.receipts);
        (!receipts.is_empty()).then(|| (std::mem::take(&mut group.entries), receipts))
    }
}

impl<E, Receipt> Drop for GroupCommit<E, Receipt> {
    fn drop(&mut self) {
        self.0.group.lock().is_last = true;
        self.0.changed.notify_one();
    }
}
