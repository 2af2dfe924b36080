//! Temporary files, and their way to their real names.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;
use nix::unistd::{AccessFlags, access};
use tempfile::NamedTempFile;
use weirline_crds::steps::Compression;

use super::names::HIDDEN_PREFIX;

pub(super) struct Staging {
    pub root: PathBuf,
    pub compression: Option<Compression>,
    /// The same after a restart, and different for each worker that shares the root.
    prefix: String,
    is_swept: bool,
    /// Directories whose new entries have yet to be synced.
    unsynced: BTreeSet<PathBuf>,
}

impl Staging {
    /// `owner` tells this step of this worker from all others.
    pub fn new(root: &Path, compression: Option<Compression>, owner: &[u8]) -> io::Result<Staging> {
        let prefix = format!("{HIDDEN_PREFIX}{:08x}-", crc32fast::hash(owner));
        Ok(Staging {
            root: std::path::absolute(root)?,
            compression,
            prefix,
            is_swept: false,
            unsynced: BTreeSet::new(),
        })
    }

    /// It is deleted when it is dropped. Those that a crash has left are deleted before the first is made.
    pub fn create(&mut self) -> io::Result<NamedTempFile> {
        if !self.is_swept || !self.root.is_dir() {
            self.create_directory(&self.root.clone())?;
        }
        if !self.is_swept {
            for entry in fs::read_dir(&self.root)?.flatten() {
                if entry.file_name().as_encoded_bytes().starts_with(self.prefix.as_bytes()) {
                    fs::remove_file(entry.path())?;
                }
            }
            self.is_swept = true;
        }
        let mut builder = tempfile::Builder::new();
        builder.prefix(&self.prefix).suffix(".tmp").rand_bytes(12).permissions(Permissions::from_mode(0o666));
        builder.tempfile_in(&self.root)
    }

    /// A new temporary file with this content, compressed if need be, and synced.
    pub fn create_with(&mut self, mut content: impl Read) -> io::Result<NamedTempFile> {
        let mut file = self.create()?;
        match self.compression {
            None => drop(io::copy(&mut content, &mut file)?),
            Some(Compression::Zstd) => zstd::stream::copy_encode(content, &mut file, zstd::DEFAULT_COMPRESSION_LEVEL)?,
            Some(Compression::Gzip) => {
                let mut encoder = GzEncoder::new(&mut file, flate2::Compression::default());
                io::copy(&mut content, &mut encoder)?;
                encoder.finish()?;
            }
        }
        file.as_file().sync_data().map(|()| file)
    }

    /// The whole path of a file, whose directory then exists.
    pub fn prepare(&mut self, below_root: &Path) -> io::Result<PathBuf> {
        let path = self.root.join(below_root);
        self.create_directory(path.parent().expect("it is below the root"))?;
        Ok(match self.compression {
            None => path,
            Some(Compression::Gzip) => path.with_added_extension("gz"),
            Some(Compression::Zstd) => path.with_added_extension("zst"),
        })
    }

    fn create_directory(&mut self, directory: &Path) -> io::Result<()> {
        let changed = directory.ancestors().position(Path::is_dir).unwrap_or(0);
        fs::create_dir_all(directory)?;
        check_access(directory)?;
        self.unsynced.extend(directory.ancestors().take(changed + 1).map(Path::to_path_buf));
        Ok(())
    }

    /// Makes the files that were renamed since [`Staging::prepare`] last.
    pub fn sync_directories(&mut self) -> io::Result<()> {
        for directory in &self.unsynced {
            match File::open(directory) {
                // Whoever collects the files has been quick.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                opened => opened?.sync_all()?,
            }
        }
        self.unsynced.clear();
        Ok(())
    }

    /// Whether an error of [`Staging::prepare`] or of a rename comes from the name, so that trying again is no use.
    pub fn blames_the_name(&self, error: &io::Error) -> bool {
        use io::ErrorKind::*;
        match error.kind() {
            AlreadyExists | NotADirectory | IsADirectory | InvalidFilename => self.root.is_dir(),
            PermissionDenied | ReadOnlyFilesystem => check_access(&self.root).is_ok(),
            _ => false,
        }
    }
}

/// A directory such as `lost+found` exists, yet takes no file. That must be known before messages are taken for it.
fn check_access(directory: &Path) -> io::Result<()> {
    Ok(access(directory, AccessFlags::R_OK | AccessFlags::W_OK | AccessFlags::X_OK)?)
}
