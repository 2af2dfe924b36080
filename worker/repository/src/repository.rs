//! The directory: its lock, its format version and the places of its parts.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::log::Storage;
use crate::{Chunk, DeadLetter, Disk, DiskFile, LocalDisk, Log, Open};

/// The version is a file's name, so that it has no content to tear or damage.
const FORMAT_PREFIX: &str = "format-";
const FORMAT_VERSION: u32 = 1;
const SEGMENT_BYTES: u64 = 32 << 20;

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
        disk.ensure_directory(&root).map_err(failed)?;
        let lock = disk.open(&root.join("lock"), Open::Write).map_err(failed)?;
        if !lock.try_lock().map_err(failed)? {
            return Err(OpenError::Locked(root));
        }
        if !has_known_format(&*disk, &root)? {
            disk.open(&root.join(format!("{FORMAT_PREFIX}{FORMAT_VERSION}")), Open::Write).map_err(failed)?;
            disk.sync_directory(&root).map_err(failed)?;
        }
        Ok(Repository { root, storage: Storage { disk, segment_bytes, mode: Open::Write }, _lock: Some(lock) })
    }

    /// Opens the directory to read it, beside its writer if it has one. Nothing in it is changed.
    pub fn inspect(root: &Path) -> Result<Repository, OpenError> {
        if !has_known_format(&LocalDisk, root)? {
            return Err(OpenError::Missing(root.into()));
        }
        let storage = Storage { disk: Arc::new(LocalDisk), segment_bytes: SEGMENT_BYTES, mode: Open::Read };
        Ok(Repository { root: root.into(), storage, _lock: None })
    }

    /// The sources that have a queue.
    pub fn queue_names(&self) -> io::Result<Vec<String>> {
        let mut names = self.storage.disk.list(&self.root.join("queues"))?;
        names.sort();
        Ok(names)
    }

    /// A writer must open each queue only once.
    pub fn queue(&self, source: &str) -> io::Result<Log<Chunk>> {
        Log::open(self.storage.clone(), self.root.join("queues").join(source))
    }

    /// A writer must open them only once.
    pub fn dead_letters(&self) -> io::Result<Log<DeadLetter>> {
        Log::open(self.storage.clone(), self.root.join("dead-letters"))
    }
}

fn has_known_format(disk: &dyn Disk, root: &Path) -> Result<bool, OpenError> {
    let names = disk.list(root).map_err(|source| OpenError::Io { path: root.into(), source })?;
    match names.iter().filter_map(|name| name.strip_prefix(FORMAT_PREFIX)?.parse().ok()).max() {
        Some(version) if version > FORMAT_VERSION => Err(OpenError::TooNew { path: root.into(), version }),
        version => Ok(version.is_some()),
    }
}
