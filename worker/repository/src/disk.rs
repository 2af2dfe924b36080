//! The file system, behind a trait so that tests can lose, tear and corrupt writes.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileExt};
use std::path::Path;

use rustix::buffer::spare_capacity;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Open {
    Read,
    /// Creates the file if it is missing.
    Write,
}

pub struct Space {
    pub available_bytes: u64,
    pub total_bytes: u64,
}

/// A change to a directory lasts only after [`Disk::sync_directory`].
pub trait Disk: Send + Sync {
    fn open(&self, path: &Path, mode: Open) -> io::Result<Box<dyn DiskFile>>;
    /// The names in a directory. One that does not exist is empty.
    fn list(&self, directory: &Path) -> io::Result<Vec<String>>;
    /// The parent must exist.
    fn create_directory(&self, path: &Path) -> io::Result<()>;
    fn remove_file(&self, path: &Path) -> io::Result<()>;
    /// `to` must not exist.
    fn rename_directory(&self, from: &Path, to: &Path) -> io::Result<()>;
    fn sync_directory(&self, path: &Path) -> io::Result<()>;
    /// Of the file system that holds `path`.
    fn space(&self, path: &Path) -> io::Result<Space>;

    /// Creates a directory, and those above it.
    fn create_directories(&self, path: &Path) -> io::Result<()> {
        match (self.create_directory(path), path.parent()) {
            (Err(error), Some(parent)) if error.kind() == io::ErrorKind::NotFound => {
                self.create_directories(parent)?;
                self.create_directories(path)
            }
            (Err(error), _) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            (outcome, _) => outcome,
        }
    }

    /// Makes a directory's entries last, and the way to it: an earlier process may have died before it synced that.
    fn sync_path(&self, directory: &Path) -> io::Result<()> {
        use io::ErrorKind::{InvalidInput, PermissionDenied, ReadOnlyFilesystem};
        self.sync_directory(directory)?;
        directory.ancestors().skip(1).try_for_each(|above| match self.sync_directory(above) {
            // Then we did not create anything in it.
            Err(error) if matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | InvalidInput) => Ok(()),
            outcome => outcome,
        })
    }
}

/// A change to a file lasts only after [`DiskFile::sync`].
pub trait DiskFile: Send + Sync {
    fn size(&self) -> io::Result<u64>;
    fn read_at(&self, offset: u64, length: usize) -> io::Result<Vec<u8>>;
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

    fn rename_directory(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn space(&self, path: &Path) -> io::Result<Space> {
        let counts = rustix::fs::statvfs(path)?;
        let bytes = |blocks: u64| blocks.saturating_mul(counts.f_frsize);
        Ok(Space { available_bytes: bytes(counts.f_bavail), total_bytes: bytes(counts.f_blocks) })
    }
}

impl DiskFile for File {
    fn size(&self) -> io::Result<u64> {
        Ok(self.metadata()?.len())
    }

    /// Unlike the standard library's, this need not zero its buffer first.
    fn read_at(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length);
        while bytes.len() < length {
            let at = offset + bytes.len() as u64;
            if rustix::io::retry_on_intr(|| rustix::io::pread(self, spare_capacity(&mut bytes), at))? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        bytes.truncate(length);
        Ok(bytes)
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
