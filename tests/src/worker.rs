//! A running `weirline` process.

use std::fs;
use std::process::{Child, Command, Stdio};

use tempfile::NamedTempFile;

use crate::metrics::http_get;
use crate::{Metrics, Process, free_ports, wait_for};

/// Dropping it is `kill -9`.
pub struct Worker {
    child: Child,
    pub admin_port: u16,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Worker {
    /// Returns when it is ready.
    pub fn start(mut command: Command) -> Worker {
        let (admin_port, stdout, stderr) =
            (free_ports(1), NamedTempFile::new().unwrap(), NamedTempFile::new().unwrap());
        command.arg(format!("--admin=127.0.0.1:{admin_port}")).stdin(Stdio::null());
        let child = command.stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap()).spawn().unwrap();
        let mut worker = Worker { child, admin_port, stdout, stderr };
        wait_for("the worker to be ready", || {
            assert!(!worker.has_ended(), "the worker ended");
            http_get(admin_port, "/readyz").is_some()
        });
        worker
    }

    pub fn metrics(&self) -> Metrics {
        Metrics(http_get(self.admin_port, "/metrics").expect("the worker serves no metrics"))
    }

    #[track_caller]
    pub fn wait_for(&self, what: &str, condition: impl Fn(&Metrics) -> bool) {
        wait_for(what, || condition(&self.metrics()));
    }

    #[track_caller]
    pub fn wait_for_log(&self, part: &str) {
        wait_for(part, || self.log().contains(part));
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.stderr.path()).unwrap()
    }

    pub fn stdout(&self) -> String {
        fs::read_to_string(self.stdout.path()).unwrap()
    }

    pub fn process(&self) -> Process {
        Process(self.child.id())
    }

    pub fn peak_memory_bytes(&self) -> u64 {
        self.process().memory_bytes("VmHWM")
    }

    pub fn terminate(&self) {
        self.process().terminate();
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    /// Waits for the process to end well, and returns all that it printed.
    #[track_caller]
    pub fn finish(mut self) -> String {
        wait_for("the worker to end", || self.has_ended());
        assert!(self.child.wait().unwrap().success());
        self.stdout()
    }

    #[track_caller]
    pub fn stop(self) -> String {
        self.terminate();
        self.finish()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the worker's log:\n{}{}", self.log(), http_get(self.admin_port, "/metrics").unwrap_or_default());
        }
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
