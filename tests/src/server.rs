//! A server that one of the scripts in `tests/services` runs.

use std::fs::File;
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::{Process, root, wait_for};

/// Where a server listens, and the name that it tells its clients.
#[derive(Clone)]
pub struct Host {
    pub address: String,
    pub name: String,
}

impl Host {
    pub fn local() -> Host {
        Host { address: "127.0.0.1".into(), name: "localhost".into() }
    }
}

pub(crate) struct Server {
    command: Command,
    child: Option<Child>,
    /// The last port that it opens.
    ready_at: (String, u16),
    directory: TempDir,
}

impl Server {
    pub fn start(script: &str, host: &Host, port: u16, ready_port: u16, settings: &[&str]) -> Server {
        let directory = tempfile::tempdir().unwrap();
        let log = File::create(directory.path().join("log")).unwrap();
        let mut command = Command::new(root().join("tests/services").join(script));
        command.arg(directory.path().join("state")).arg(port.to_string()).args(settings);
        command.env("BIND", &host.address).env("HOST", &host.name);
        command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log);
        let mut server = Server { command, child: None, ready_at: (host.address.clone(), ready_port), directory };
        server.restart();
        server
    }

    pub fn restart(&mut self) {
        self.kill();
        let child = self.child.insert(self.command.spawn().unwrap());
        wait_for("the server to listen", || {
            let log = || std::fs::read_to_string(self.directory.path().join("log")).unwrap();
            assert!(child.try_wait().unwrap().is_none(), "the server ended:\n{}", log());
            TcpStream::connect((&*self.ready_at.0, self.ready_at.1)).is_ok()
        });
    }

    pub fn process(&self) -> Process {
        Process(self.child.as_ref().unwrap().id())
    }

    pub fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            _ = child.kill();
            _ = child.wait();
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}
