//! Connections to the place where files are kept.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use weirline_crds::{self as crds, Secret};
use weirline_files::{Local, Service, Session};
use weirline_sftp::Sftp;

/// `None` is the local disk.
pub(crate) fn open(service: Option<&crds::Sftp>, secrets: &Path) -> anyhow::Result<Arc<dyn Service>> {
    let Some(sftp) = service else { return Ok(Arc::new(Local)) };
    let path = |secret: &Option<Secret>| secret.as_ref().map(|secret| secret.path(secrets));
    Ok(Arc::new(Sftp::new(weirline_sftp::Settings {
        address: sftp.address.trim().into(),
        username: sftp.username.clone(),
        password: path(&sftp.password),
        private_key: path(&sftp.private_key),
        passphrase: path(&sftp.passphrase),
        known_hosts: path(&sftp.known_hosts),
        checks_host_key: !sftp.insecure_skip_host_key_check,
        timeout: sftp.timeout.map_or(Duration::from_secs(30), |timeout| timeout.0),
    })))
}

/// The sessions that nobody uses just now. One that had an error is not given back.
pub(crate) struct Sessions {
    service: Arc<dyn Service>,
    idle: Mutex<Vec<Box<dyn Session>>>,
}

impl Sessions {
    pub fn new(service: Arc<dyn Service>) -> Sessions {
        Sessions { service, idle: Mutex::default() }
    }

    /// Blocks.
    pub fn take(&self) -> io::Result<Box<dyn Session>> {
        let idle = self.idle.lock().pop();
        idle.map_or_else(|| self.service.connect(), Ok)
    }

    pub fn give_back(&self, session: Box<dyn Session>) {
        self.idle.lock().push(session);
    }

    /// For when the work has run out, since servers drop connections that are idle.
    pub fn close_idle(&self) {
        let idle = std::mem::take(&mut *self.idle.lock());
        if !idle.is_empty() {
            tokio::task::spawn_blocking(move || drop(idle));
        }
    }
}

/// Runs work that waits for a disk or a server.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(result) => result,
        // A panic aborts, so the runtime is shutting down.
        Err(_) => std::future::pending().await,
    }
}
