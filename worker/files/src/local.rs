use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::ops::ControlFlow;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::{CWD, Mode, OFlags, RenameFlags};
use rustix::io::Errno;

use crate::{Entry, Kind, Metadata, Service, Session, as_path, not_a_file};

/// The local disk. Each change is synced before it is reported.
pub struct Local;

impl Service for Local {
    fn connect(&self) -> io::Result<Box<dyn Session>> {
        Ok(Box::new(Local))
    }
}

impl Session for Local {
    fn list(&mut self, directory: &[u8], visit: &mut dyn FnMut(Entry) -> ControlFlow<()>) -> io::Result<()> {
        for entry in fs::read_dir(as_path(directory)).map_err(classify)? {
            let entry = entry?;
            let metadata = match entry.metadata() {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                metadata => describe(&metadata?),
            };
            if visit(Entry { name: entry.file_name().as_bytes(), metadata }).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn metadata(&mut self, path: &[u8]) -> io::Result<Metadata> {
        Ok(describe(&fs::metadata(as_path(path)).map_err(classify)?))
    }

    fn real_path(&mut self, path: &[u8]) -> io::Result<Vec<u8>> {
        Ok(fs::canonicalize(as_path(path)).map_err(classify)?.into_os_string().into_vec())
    }

    fn open(&mut self, path: &[u8]) -> io::Result<(Box<dyn Read + Send>, Metadata)> {
        // Without `NONBLOCK`, a FIFO would wait for a writer.
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        let file = match rustix::fs::open(as_path(path), flags, Mode::empty()) {
            Err(Errno::NXIO) => return Err(not_a_file()),
            opened => File::from(opened.map_err(classify)?),
        };
        let metadata = describe(&file.metadata()?);
        if metadata.kind != Kind::File {
            return Err(not_a_file());
        }
        rustix::fs::fcntl_setfl(&file, OFlags::empty())?;
        Ok((Box::new(file), metadata))
    }

    fn rename(&mut self, from: &[u8], to: &[u8]) -> io::Result<()> {
        let (from, to) = (as_path(from), as_path(to));
        let (source, target) = (open_parent(from)?, open_parent(to)?);
        match rustix::fs::renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
            // NFS lacks the flag. A link never replaces either.
            Err(Errno::INVAL | Errno::NOSYS) => {
                fs::hard_link(from, to).map_err(classify)?;
                target.sync_all()?;
                fs::remove_file(from).inspect_err(|error| {
                    if error.kind() == ErrorKind::PermissionDenied {
                        _ = fs::remove_file(to);
                    }
                })?;
            }
            renamed => {
                renamed.map_err(classify)?;
                target.sync_all()?;
            }
        }
        source.sync_all()
    }

    fn remove(&mut self, path: &[u8]) -> io::Result<()> {
        let parent = open_parent(as_path(path))?;
        fs::remove_file(as_path(path)).map_err(classify)?;
        parent.sync_all()
    }

    fn create_directory(&mut self, path: &[u8]) -> io::Result<()> {
        let is_missing = |directory: &&Path| !directory.as_os_str().is_empty() && !directory.exists();
        let missing: Vec<&Path> = as_path(path).ancestors().take_while(is_missing).collect();
        fs::create_dir_all(as_path(path)).map_err(classify)?;
        missing.into_iter().try_for_each(|created| open_parent(created)?.sync_all())
    }
}

fn open_parent(path: &Path) -> io::Result<File> {
    let parent = as_path(path.parent().unwrap_or(path).as_os_str().as_bytes());
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    Ok(rustix::fs::open(parent, flags, Mode::empty()).map_err(classify)?.into())
}

/// A path through a file or around a loop of links leads nowhere.
fn classify(error: impl Into<io::Error>) -> io::Error {
    let error = error.into();
    match Errno::from_io_error(&error) {
        Some(Errno::NOTDIR | Errno::LOOP) => io::Error::new(ErrorKind::NotFound, error),
        _ => error,
    }
}

fn describe(metadata: &fs::Metadata) -> Metadata {
    let kind = match metadata.file_type() {
        kind if kind.is_file() => Kind::File,
        kind if kind.is_dir() => Kind::Directory,
        kind if kind.is_symlink() => Kind::Link,
        _ => Kind::Other,
    };
    let modified_millis = metadata.mtime().saturating_mul(1000).saturating_add(metadata.mtime_nsec() / 1_000_000);
    Metadata { kind, size: metadata.len(), modified_millis }
}
