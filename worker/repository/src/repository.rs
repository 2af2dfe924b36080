//! The directory: its lock, its format version and the places of its parts.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::log::Storage;
use crate::{Chunk, CrashWatch, DeadLetters, Disk, DiskFile, LocalDisk, Log, Open, Selection};

/// The version is a file's name, so that it has no content to tear or damage.
const FORMAT_PREFIX: &str = "format-";
const FORMAT_VERSION: u32 = 1;
const SEGMENT_BYTES: u64 = 32 << 20;
/// How much is moved from one log to another with one sync.
pub(crate) const COPY_BYTES: u64 = 1 << 20;

/// Dead letters wait to be replayed in a queue that has their source's name and this.
pub const REPLAY_SUFFIX: &str = ".replay";

/// The parts stop growing at different times, so that a disk which queues have filled can still be emptied.
#[derive(Clone, Copy)]
pub enum Part {
    Queues,
    DeadLetters,
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("another process is using the repository {}", .0.display())]
    Locked(PathBuf),
    #[error("{} is not a repository", .0.display())]
    Missing(PathBuf),
    #[error("the repository {} has format {version}; this build knows formats up to {FORMAT_VERSION}", path.display())]
    TooNew { path: PathBuf, version: u32 },
    #[error("cannot open the repository {}", path.display())]
    Io { path: PathBuf, source: io::Error },
}

pub struct Repository {
    root: PathBuf,
    storage: Storage,
    /// Each log is opened once, since it knows where it ends.
    queues: Mutex<HashMap<String, Arc<Log<Chunk>>>>,
    dead_letters: Arc<DeadLetters>,
    _lock: Option<Box<dyn DiskFile>>,
}

impl Repository {
    /// Opens the directory as its one writer, and creates it if need be.
    pub fn open(root: &Path) -> Result<Repository, OpenError> {
        Repository::open_on(Arc::new(LocalDisk), root, SEGMENT_BYTES)
    }

    pub fn open_on(disk: Arc<dyn Disk>, root: &Path, segment_bytes: u64) -> Result<Repository, OpenError> {
        let failed = |source| OpenError::Io { path: root.into(), source };
        let root = std::path::absolute(root).map_err(failed)?;
        disk.create_directories(&root).map_err(failed)?;
        let lock = disk.open(&root.join("lock"), Open::Write).map_err(failed)?;
        if !lock.try_lock().map_err(failed)? {
            return Err(OpenError::Locked(root));
        }
        // Nothing here is synced until a segment is started.
        if !has_known_format(&*disk, &root)? {
            disk.open(&root.join(format!("{FORMAT_PREFIX}{FORMAT_VERSION}")), Open::Write).map_err(failed)?;
        }
        Repository::with(&root, Storage { disk, segment_bytes, mode: Open::Write }, Some(lock))
    }

    /// Opens the directory to read it, beside its writer if it has one. Nothing in it is changed.
    pub fn inspect(root: &Path) -> Result<Repository, OpenError> {
        if !has_known_format(&LocalDisk, root)? {
            return Err(OpenError::Missing(root.into()));
        }
        let storage = Storage { disk: Arc::new(LocalDisk), segment_bytes: SEGMENT_BYTES, mode: Open::Read };
        Repository::with(root, storage, None)
    }

    fn with(root: &Path, storage: Storage, lock: Option<Box<dyn DiskFile>>) -> Result<Repository, OpenError> {
        let dead_letters = DeadLetters::open(&storage, root.join("dead-letters"));
        let dead_letters = Arc::new(dead_letters.map_err(|source| OpenError::Io { path: root.into(), source })?);
        Ok(Repository { root: root.into(), storage, queues: Mutex::default(), dead_letters, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.root
    }

    /// The sources that have a queue.
    pub fn queue_names(&self) -> io::Result<Vec<String>> {
        let mut names = self.storage.disk.list(&self.root.join("queues"))?;
        names.sort();
        Ok(names)
    }

    /// Nothing is created until something is appended.
    pub fn queue(&self, name: &str) -> io::Result<Arc<Log<Chunk>>> {
        let mut queues = self.queues.lock();
        if !queues.contains_key(name) {
            queues.insert(name.into(), Arc::new(Log::open(self.storage.clone(), self.root.join("queues").join(name))?));
        }
        Ok(queues[name].clone())
    }

    /// Gives what is in one queue to another. Neither may be in use.
    pub fn rename_queue(&self, old: &str, new: &str) -> io::Result<()> {
        let (names, directory) = (self.queue_names()?, self.root.join("queues"));
        let exists = |name| names.iter().any(|known| known == name);
        if exists(old) && !exists(new) {
            self.queues.lock().retain(|name, _| name != old && name != new);
            self.storage.disk.rename_directory(&directory.join(old), &directory.join(new))?;
            return self.storage.disk.sync_directory(&directory);
        }
        let (old, new) = (self.queue(old)?, self.queue(new)?);
        let mut reader = old.reader();
        loop {
            let frames = reader.read_about(COPY_BYTES)?;
            if frames.is_empty() {
                return old.sync_cursor();
            }
            new.append(frames.iter().map(|frame| &frame.entry))?;
            old.release(reader.position())?;
        }
    }

    pub fn dead_letters(&self) -> &Arc<DeadLetters> {
        &self.dead_letters
    }

    /// Moves dead letters to the replay queue of the step that `destination` names for their source. Those for which it
    /// names none stay. Returns how many were moved.
    pub fn replay(&self, selection: &Selection, destination: impl Fn(&str) -> Option<String>) -> io::Result<u64> {
        let wanted = |letter: &crate::DeadLetter| destination(&letter.source).is_some();
        self.dead_letters.remove(selection, wanted, |letters| {
            let mut queues = HashMap::<String, Vec<Chunk>>::new();
            for letter in letters {
                queues.entry(destination(&letter.source).unwrap_or_default()).or_default().push(letter.into());
            }
            queues
                .iter()
                .try_for_each(|(step, chunks)| self.queue(&format!("{step}{REPLAY_SUFFIX}"))?.append(chunks).map(drop))
        })
    }

    pub fn crash_watch(&self) -> CrashWatch {
        CrashWatch::open(&*self.storage.disk, &self.root.join("crashes"))
    }

    /// The reserve is a tenth of the disk, but 32 to 512 MiB. Queues leave all of it free, and dead letters a quarter.
    pub fn has_room_for(&self, part: Part) -> bool {
        let Ok(space) = self.storage.disk.space(&self.root) else { return true };
        let reserve = (space.total_bytes / 10).clamp(32 << 20, 512 << 20).min(space.total_bytes / 2);
        match part {
            Part::Queues => space.available_bytes >= reserve,
            Part::DeadLetters => space.available_bytes >= reserve / 4,
        }
    }
}

fn has_known_format(disk: &dyn Disk, root: &Path) -> Result<bool, OpenError> {
    let names = disk.list(root).map_err(|source| OpenError::Io { path: root.into(), source })?;
    match names.iter().filter_map(|name| name.strip_prefix(FORMAT_PREFIX)?.parse().ok()).max() {
        Some(version) if version > FORMAT_VERSION => Err(OpenError::TooNew { path: root.into(), version }),
        version => Ok(version.is_some()),
    }
}
