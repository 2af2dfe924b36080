use std::io::{self, ErrorKind};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ssh2::{DisconnectCode, ErrorCode, MethodType};

use crate::Settings;
use crate::address::Address;
use crate::known_hosts::KnownHost;
use crate::login::{Credentials, read_secret};

/// A connection that is logged in, shared by a session and its downloads.
///
/// libssh2 keeps the state of a request that timed out, and would give its answer to the next one. It also waits for
/// the server whenever something is dropped. So the socket is shut at the first failure, and before the end.
pub struct Link {
    ssh: ssh2::Session,
    sftp: ssh2::Sftp,
    socket: Arc<TcpStream>,
    is_broken: AtomicBool,
}

impl Link {
    pub fn open(settings: &Settings) -> io::Result<Link> {
        let address = Address::parse(&settings.address)?;
        let credentials = Credentials::read(settings)?;
        let known_hosts = settings.known_hosts.as_deref().filter(|_| settings.checks_host_key);
        let host = KnownHost::find(address.name(), &read_secret("known hosts", known_hosts)?.unwrap_or_default());
        // To libssh2, zero is for ever.
        let timeout = settings.timeout.max(Duration::from_millis(1));

        let mut ssh = ssh2::Session::new()?;
        ssh.set_timeout(timeout.as_millis().try_into().unwrap_or(u32::MAX));
        ssh.method_pref(MethodType::HostKey, &host.algorithms())?;
        for direction in [MethodType::CryptCs, MethodType::CryptSc] {
            // Its first choice is its own portable ChaCha20, whereas AES runs in hardware.
            let mut ciphers = ssh.supported_algs(direction)?;
            ciphers.sort_by_key(|name| (!name.contains("-gcm"), !name.contains("-ctr")));
            ssh.method_pref(direction, &ciphers.join(","))?;
        }
        let socket = Arc::new(address.connect(timeout)?);
        socket.set_nodelay(true)?;
        ssh.set_tcp_stream(socket.clone());

        let mut start = || -> io::Result<_> {
            ssh.handshake()?;
            if settings.checks_host_key {
                host.check(ssh.host_key().ok_or_else(|| io::Error::other("it has no host key"))?.0)?;
            }
            credentials.log_in(&ssh)?;
            Ok(ssh.sftp()?)
        };
        let sftp = start().inspect_err(|_| _ = socket.shutdown(Shutdown::Both))?;
        Ok(Link { ssh, sftp, socket, is_broken: AtomicBool::new(false) })
    }

    /// Makes a request. One that the server refuses leaves the link whole.
    pub fn call<T>(&self, request: impl FnOnce(&ssh2::Sftp) -> Result<T, ssh2::Error>) -> io::Result<T> {
        self.check()?;
        request(&self.sftp).map_err(|error| match error.code() {
            ErrorCode::SFTP(status @ 1..) => refusal(status, error.message()),
            _ => self.fail(error.into()),
        })
    }

    pub fn check(&self) -> io::Result<()> {
        if self.is_broken() { Err(io::Error::new(ErrorKind::NotConnected, "the connection is lost")) } else { Ok(()) }
    }

    pub fn is_broken(&self) -> bool {
        self.is_broken.load(Ordering::Relaxed)
    }

    pub fn fail(&self, error: io::Error) -> io::Error {
        self.is_broken.store(true, Ordering::Relaxed);
        _ = self.socket.shutdown(Shutdown::Both);
        let kind = if error.kind() == ErrorKind::TimedOut { error.kind() } else { ErrorKind::ConnectionAborted };
        io::Error::new(kind, format!("the connection failed: {error}"))
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        if !self.is_broken() {
            _ = self.ssh.disconnect(Some(DisconnectCode::ByApplication), "done", None);
        }
        _ = self.socket.shutdown(Shutdown::Both);
    }
}

/// By the protocol's status codes.
fn refusal(status: i32, message: &str) -> io::Error {
    let kind = match status {
        2 | 10 | 19 | 21 => ErrorKind::NotFound,
        3 | 12 => ErrorKind::PermissionDenied,
        11 => ErrorKind::AlreadyExists,
        _ => ErrorKind::Other,
    };
    io::Error::new(kind, format!("the server answered: {message}"))
}
