use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::Process;

/// An rsyslog with a configuration of its own. Dropping it kills it.
pub struct Rsyslog {
    child: Child,
    _directory: TempDir,
}

impl Rsyslog {
    pub fn start(configuration: &str) -> Rsyslog {
        let directory = tempfile::tempdir().unwrap();
        let (file, pid) = (directory.path().join("rsyslog.conf"), directory.path().join("pid"));
        std::fs::write(&file, format!("global(workDirectory={:?})\n{configuration}\n", directory.path())).unwrap();
        let child =
            Command::new("rsyslogd").arg("-n").arg("-f").arg(file).arg("-i").arg(pid).stdin(Stdio::null()).spawn();
        Rsyslog { child: child.unwrap(), _directory: directory }
    }

    pub fn process(&self) -> Process {
        Process(self.child.id())
    }
}

impl Drop for Rsyslog {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
