//! The local disk and real OpenSSH under the same cases, and what only SFTP has: logins, host keys and a network.

mod cases;
mod login;
mod network;
mod quirks;

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use weirline_files::{Metadata, Service, Session};
use weirline_sftp::{Settings, Sftp};
use weirline_tests::Sshd;

/// A server, and settings that log in to it.
struct Fixture {
    sshd: Sshd,
    settings: Settings,
    secrets: TempDir,
}

/// Leaves the test unless OpenSSH is there.
#[macro_export]
macro_rules! fixture {
    ($($setting:expr),*) => {{
        weirline_tests::require!(weirline_tests::Sshd::is_available(), "it needs OpenSSH's server and setfacl");
        $crate::Fixture::new(weirline_tests::Sshd::start_with(&[$($setting),*]))
    }};
}

impl Fixture {
    fn new(sshd: Sshd) -> Fixture {
        let secrets = tempfile::tempdir().unwrap();
        let settings = Settings {
            address: sshd.address.clone(),
            username: sshd.user.clone(),
            password: None,
            private_key: Some(write(secrets.path(), "key", sshd.private_key())),
            passphrase: None,
            known_hosts: Some(write(secrets.path(), "known_hosts", sshd.known_hosts())),
            checks_host_key: true,
            timeout: Duration::from_secs(60),
        };
        Fixture { sshd, settings, secrets }
    }

    fn secret(&self, name: &str, content: impl AsRef<[u8]>) -> Option<PathBuf> {
        Some(write(self.secrets.path(), name, content))
    }

    fn connect(&self) -> io::Result<Box<dyn Session>> {
        Sftp::new(self.settings.clone()).connect()
    }
}

fn write(directory: &Path, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
    let path = directory.join(name);
    std::fs::write(&path, content).unwrap();
    path
}

fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_bytes()
}

/// Its period is prime, so a piece out of place shows.
fn content(size: usize) -> Vec<u8> {
    (0..size).map(|index| (index % 251) as u8).collect()
}

/// Sorted by name.
fn list(session: &mut dyn Session, directory: &Path) -> io::Result<Vec<(Vec<u8>, Metadata)>> {
    let mut entries = Vec::new();
    session.list(bytes(directory), &mut |entry| {
        entries.push((entry.name.to_vec(), entry.metadata));
        ControlFlow::Continue(())
    })?;
    entries.sort_by(|left, right| left.0.cmp(&right.0));
    Ok(entries)
}

fn read(session: &mut dyn Session, path: &Path) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    session.open(bytes(path))?.0.read_to_end(&mut content)?;
    Ok(content)
}

#[track_caller]
fn failure<T>(outcome: io::Result<T>) -> io::ErrorKind {
    outcome.err().expect("it should have failed").kind()
}
