//! Remembers what the process was computing when it died.
//!
//! The file is a list of 32-byte records: first those of earlier crashes, then one slot for each computation under way.
//! It is never synced, as the page cache outlives a process. It only guides a search, so errors are ignored.

use std::path::Path;

use bytes::{Buf, BufMut};
use parking_lot::{Mutex, RwLock};

use crate::{Disk, DiskFile, Open};

const RECORD_BYTES: usize = 32;
const MAX_HISTORY: usize = 256;
/// One crash may be chance, such as a `kill -9`.
const STRIKES: usize = 2;

/// Some messages of a lane, by their positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Work {
    pub lane: u32,
    pub first: u64,
    pub last: u64,
    /// The checksum of its one message, if nothing else is computed at the same time.
    pub alone: Option<u32>,
}

impl Work {
    fn encode(self) -> Vec<u8> {
        let mut record = Vec::with_capacity(RECORD_BYTES);
        record.put_u32_le(self.lane);
        record.put_u64_le(self.first);
        record.put_u64_le(self.last);
        record.put_u32_le(self.alone.is_some().into());
        record.put_u32_le(self.alone.unwrap_or(0));
        record.put_u32_le(crc32fast::hash(&record));
        record
    }

    fn decode(record: &[u8]) -> Option<Work> {
        let mut rest = record;
        let (lane, first, last) = (rest.get_u32_le(), rest.get_u64_le(), rest.get_u64_le());
        let work = Work { lane, first, last, alone: (rest.get_u32_le() == 1).then_some(rest.get_u32_le()) };
        (work.encode() == record).then_some(work)
    }
}

pub struct CrashWatch {
    file: Option<Box<dyn DiskFile>>,
    history: Vec<Work>,
    slots_in_use: Mutex<Vec<bool>>,
    computing: RwLock<()>,
}

impl CrashWatch {
    pub(crate) fn open(disk: &dyn Disk, path: &Path) -> CrashWatch {
        let file = disk.open(path, Open::Write).ok();
        let history = file.as_deref().and_then(take_history).unwrap_or_default();
        CrashWatch { file, history, slots_in_use: Mutex::default(), computing: RwLock::default() }
    }

    /// Whether the process has died repeatedly at one of these positions, which rise.
    pub fn suspects(&self, lane: u32, positions: &[u64]) -> bool {
        let (Some(&first), Some(&last)) = (positions.first(), positions.last()) else { return false };
        let near: Vec<&Work> =
            self.history.iter().filter(|w| w.lane == lane && w.first <= last && first <= w.last).collect();
        let strikes = |position: &u64| near.iter().filter(|work| (work.first..=work.last).contains(position)).count();
        near.len() >= STRIKES && positions.iter().any(|position| strikes(position) >= STRIKES)
    }

    /// Whether the process has died repeatedly while it computed this message and nothing else.
    pub fn is_culprit(&self, work: Work) -> bool {
        work.alone.is_some() && self.history.iter().filter(|&&crashed| crashed == work).count() >= STRIKES
    }

    /// If the process dies inside `compute`, the next one holds it against `work`.
    pub fn during<T>(&self, work: Option<Work>, compute: impl FnOnce() -> T) -> T {
        let is_alone = work.is_some_and(|work| work.alone.is_some());
        let _turn = if is_alone { (None, Some(self.computing.write())) } else { (Some(self.computing.read()), None) };
        let (Some(file), Some(work)) = (&self.file, work) else { return compute() };
        let mut slots = self.slots_in_use.lock();
        let slot = slots.iter().position(|in_use| !in_use).unwrap_or_else(|| {
            slots.push(false);
            slots.len() - 1
        });
        slots[slot] = true;
        drop(slots);
        let offset = ((self.history.len() + slot) * RECORD_BYTES) as u64;
        _ = file.write_at(&work.encode(), offset);
        let computed = compute();
        _ = file.write_at(&[0; RECORD_BYTES], offset);
        self.slots_in_use.lock()[slot] = false;
        computed
    }
}

/// A slot that is still filled becomes history.
fn take_history(file: &dyn DiskFile) -> Option<Vec<Work>> {
    let records = file.read_at(0, file.size().ok()?.min(1 << 20) as usize).ok()?;
    let mut history: Vec<Work> = records.chunks_exact(RECORD_BYTES).filter_map(Work::decode).collect();
    history.drain(..history.len().saturating_sub(MAX_HISTORY));
    let records: Vec<u8> = history.iter().flat_map(|work| work.encode()).collect();
    _ = file.write_at(&records, 0).and_then(|()| file.truncate(records.len() as u64));
    Some(history)
}
