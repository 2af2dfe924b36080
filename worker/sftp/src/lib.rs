//! An SFTP server as a file [`Service`], through libssh2. Each [`Session`] is an SSH connection of its own.

mod address;
mod download;
mod known_hosts;
mod link;
mod login;
mod session;

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use weirline_files::{Service, Session};

/// The paths are those of files with secrets, which are read again for each connection.
#[derive(Clone, Debug)]
pub struct Settings {
    /// `host` or `host:port`. An IPv6 address needs brackets if a port follows.
    pub address: String,
    pub username: String,
    pub password: Option<PathBuf>,
    pub private_key: Option<PathBuf>,
    pub passphrase: Option<PathBuf>,
    pub known_hosts: Option<PathBuf>,
    pub checks_host_key: bool,
    /// For connecting, and for each answer.
    pub timeout: Duration,
}

pub struct Sftp(Settings);

impl Sftp {
    pub fn new(settings: Settings) -> Sftp {
        Sftp(settings)
    }
}

impl Service for Sftp {
    fn connect(&self) -> io::Result<Box<dyn Session>> {
        let link = link::Link::open(&self.0).map_err(|error| {
            // The other kinds could pass for being about a path.
            let kind = if error.kind() == io::ErrorKind::TimedOut { error.kind() } else { io::ErrorKind::Other };
            io::Error::new(kind, format!("cannot connect to {}: {error}", self.0.address))
        })?;
        Ok(Box::new(session::Connection(link.into())))
    }
}
