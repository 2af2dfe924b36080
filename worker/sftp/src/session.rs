use std::io::{self, ErrorKind, Read};
use std::ops::ControlFlow;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ssh2::{ErrorCode, FileStat, FileType, RenameFlags};
use weirline_files::{Entry, Kind, Metadata, Session, as_path, join, not_a_file};

use crate::download::Download;
use crate::link::Link;

/// `LIBSSH2_ERROR_FILE`, which ssh2's `readdir` returns for a name of no length and for nothing else.
const NO_NAME: ErrorCode = ErrorCode::Session(-16);

pub struct Connection(pub Arc<Link>);

impl Session for Connection {
    fn list(&mut self, directory: &[u8], visit: &mut dyn FnMut(Entry) -> ControlFlow<()>) -> io::Result<()> {
        let mut handle = self.0.call(|sftp| sftp.opendir(as_path(directory)))?;
        let outcome = self.visit_entries(directory, &mut handle, visit);
        _ = self.0.call(|_| handle.close());
        outcome
    }

    fn metadata(&mut self, path: &[u8]) -> io::Result<Metadata> {
        describe(&self.0.call(|sftp| sftp.stat(as_path(path)))?).ok_or_else(|| undescribed(path))
    }

    fn real_path(&mut self, path: &[u8]) -> io::Result<Vec<u8>> {
        // OpenSSH would resolve a path whose last name is missing.
        let resolved = self.0.call(|sftp| sftp.stat(as_path(path)).and_then(|_| sftp.realpath(as_path(path))))?;
        Ok(resolved.into_os_string().into_vec())
    }

    fn open(&mut self, path: &[u8]) -> io::Result<(Box<dyn Read + Send>, Metadata)> {
        // Asked first, as the server would wait in opening a FIFO.
        let metadata = self.metadata(path)?;
        if metadata.kind != Kind::File {
            return Err(not_a_file());
        }
        let file = self.0.call(|sftp| sftp.open(as_path(path)))?;
        Ok((Box::new(Download::new(file, metadata.size, self.0.clone())), metadata))
    }

    fn rename(&mut self, from: &[u8], to: &[u8]) -> io::Result<()> {
        let (from, to) = (as_path(from), as_path(to));
        let check_target = || {
            if self.entry_at(to)?.is_none() {
                return Ok(());
            }
            self.0.call(|sftp| sftp.lstat(from))?;
            Err(io::Error::new(ErrorKind::AlreadyExists, "the target exists"))
        };
        // Some servers replace the target although the protocol forbids it, and OpenSSH does not say why it refuses.
        check_target()?;
        match self.0.call(|sftp| sftp.rename(from, to, Some(RenameFlags::empty()))) {
            Err(error) if error.kind() == ErrorKind::Other => check_target().and(Err(error)),
            outcome => outcome,
        }
    }

    fn remove(&mut self, path: &[u8]) -> io::Result<()> {
        self.0.call(|sftp| sftp.unlink(as_path(path)))
    }

    fn create_directory(&mut self, path: &[u8]) -> io::Result<()> {
        let mut missing = Vec::new();
        for directory in as_path(path).ancestors().take_while(|directory| !directory.as_os_str().is_empty()) {
            match if_found(self.0.call(|sftp| sftp.stat(directory)))? {
                None => missing.push(directory),
                Some(found) if missing.is_empty() && !found.is_dir() => {
                    return Err(io::Error::new(ErrorKind::AlreadyExists, "it exists, and is not a directory"));
                }
                Some(_) => break,
            }
        }
        for directory in missing.into_iter().rev() {
            let created = self.0.call(|sftp| sftp.mkdir(directory, 0o777));
            // Another client may have been first.
            if created.is_err() && !self.0.call(|sftp| sftp.stat(directory)).is_ok_and(|found| found.is_dir()) {
                return created;
            }
        }
        Ok(())
    }
}

impl Connection {
    /// A faulty entry fails the listing only at its end, so that it hides no other.
    fn visit_entries(
        &self,
        directory: &[u8],
        handle: &mut ssh2::File,
        visit: &mut dyn FnMut(Entry) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let (mut outcome, mut is_blank) = (Ok(()), true);
        while let Some((name, attributes)) = self.next_entry(handle)? {
            is_blank = false;
            let name = name.as_os_str().as_bytes();
            if name == b"." || name == b".." {
                continue;
            }
            match self.describe_entry(directory, name, &attributes) {
                Ok(Some(metadata)) if visit(Entry { name, metadata }).is_break() => return outcome,
                Ok(_) => {}
                Err(error) if self.0.is_broken() => return Err(error),
                Err(error) => outcome = outcome.and(Err(error)),
            }
        }
        // OpenSSH leaves out what it cannot stat, so a directory that may be read but not searched looks empty.
        if is_blank
            && let Err(error) = self.entry_at(as_path(&join(directory, b".")))
            && error.kind() != ErrorKind::Other
        {
            return Err(error);
        }
        outcome
    }

    fn next_entry(&self, handle: &mut ssh2::File) -> io::Result<Option<(PathBuf, FileStat)>> {
        // libssh2 reports an empty name, and an empty batch, just as it does the end. The end is the one that repeats,
        // unless the server refuses to read on.
        self.0.call(|_| match handle.readdir() {
            Err(error) if error.code() == NO_NAME => match handle.readdir() {
                Err(error) if matches!(error.code(), NO_NAME | ErrorCode::SFTP(1..)) => Ok(None),
                entry => entry.map(Some),
            },
            entry => entry.map(Some),
        })
    }

    /// `None` if it has gone.
    fn describe_entry(&self, directory: &[u8], name: &[u8], attributes: &FileStat) -> io::Result<Option<Metadata>> {
        if name.contains(&b'/') || name.contains(&0) {
            let message = format!("the server listed the impossible name `{}`", name.escape_ascii());
            return Err(io::Error::new(ErrorKind::InvalidData, message));
        }
        if let Some(metadata) = describe(attributes).filter(|_| attributes.mtime.is_some()) {
            return Ok(Some(metadata));
        }
        let found = self.entry_at(as_path(&join(directory, name)))?;
        found.map(|attributes| describe(&attributes).ok_or_else(|| undescribed(name))).transpose()
    }

    fn entry_at(&self, path: &Path) -> io::Result<Option<FileStat>> {
        if_found(self.0.call(|sftp| sftp.lstat(path)))
    }
}

fn if_found<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// `None` without the type, or without the size of a file.
fn describe(attributes: &FileStat) -> Option<Metadata> {
    let kind = match attributes.file_type() {
        FileType::Other(0) => return None,
        FileType::RegularFile => attributes.size.and(Some(Kind::File))?,
        FileType::Directory => Kind::Directory,
        FileType::Symlink => Kind::Link,
        _ => Kind::Other,
    };
    // The protocol's seconds have 32 bits.
    let modified_millis = i64::from(attributes.mtime.unwrap_or(0) as u32) * 1000;
    Some(Metadata { kind, size: attributes.size.unwrap_or(0), modified_millis })
}

fn undescribed(path: &[u8]) -> io::Error {
    let message = format!("the server does not tell the type and size of `{}`", path.escape_ascii());
    io::Error::new(ErrorKind::InvalidData, message)
}
