//! The file system, behind a trait so that tests can lose, tear and corrupt writes.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileExt};
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Open {
    Read,
    /// Creates the file if it is missing.
    Write,
}

/// A change to a directory lasts only after [`Disk::sync_directory`].
pub trait Disk: Send + Sync {
    fn open(&self, path: &Path, mode: Open) -> io::Result<Box<dyn DiskFile>>;
    /// The names in a directory. One that does not exist is empty.
    fn list(&self, directory: &Path) -> io::Result<Vec<String>>;
    /// The parent must exist.
    fn create_directory(&self, path: &Path) -> io::Result<()>;
    fn remove_file(&self, path: &Path) -> io::Result<()>;
    fn sync_directory(&self, path: &Path) -> io::Result<()>;

    /// Creates a directory and those above it, so that they last.
    fn ensure_directory(&self, path: &Path) -> io::Result<()> {
        let Some(parent) = path.parent() else { return Ok(()) };
        match self.create_directory(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                self.ensure_directory(parent)?;
                self.create_directory(path)?;
            }
            // An earlier process may have stopped before it synced.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            other => other?,
        }
        self.sync_directory(parent)
    }
}

/// A change to a file lasts only after [`DiskFile::sync`].
pub trait DiskFile: Send + Sync {
    fn size(&self) -> io::Result<u64>;
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()>;
    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<()>;
    fn truncate(&self, size: u64) -> io::Result<()>;
    fn sync(&self) -> io::Result<()>;
    /// Takes an exclusive lock until the file is closed, or returns false if another holds it.
    fn try_lock(&self) -> io::Result<bool>;
}

pub struct LocalDisk;

impl Disk for LocalDisk {
    fn open(&self, path: &Path, mode: Open) -> io::Result<Box<dyn DiskFile>> {
        let writes = mode == Open::Write;
        Ok(Box::new(File::options().read(true).write(writes).create(writes).open(path)?))
    }

    fn list(&self, directory: &Path) -> io::Result<Vec<String>> {
        match fs::read_dir(directory) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect(),
        }
    }

    fn create_directory(&self, path: &Path) -> io::Result<()> {
        // Messages are not for other users of the machine to read.
        fs::DirBuilder::new().mode(0o770).create(path)
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn sync_directory(&self, path: &Path) -> io::Result<()> {
        File::open(path)?.sync_all()
    }
}

impl DiskFile for File {
    fn size(&self) -> io::Result<u64> {
        Ok(self.metadata()?.len())
    }

    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        self.read_exact_at(buffer, offset)
    }

    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        self.write_all_at(bytes, offset)
    }

    fn truncate(&self, size: u64) -> io::Result<()> {
        self.set_len(size)
    }

    fn sync(&self) -> io::Result<()> {
        self.sync_data()
    }

    fn try_lock(&self) -> io::Result<bool> {
        match File::try_lock(self) {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}
