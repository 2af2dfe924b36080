use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, Uid, User};
use tempfile::TempDir;

use crate::server::{Host, Server};
use crate::{free_ports, has_tool, output_of, wait_for};

/// OpenSSH's SFTP server on loopback. Its user is the test's own, or `nobody` in place of root.
pub struct Sshd {
    server: Server,
    is_running: bool,
    directory: TempDir,
    pub address: String,
    pub user: String,
    /// Empty at first. Whatever is made below it, both the test and the user can change, until its mode is set.
    pub root: PathBuf,
}

impl Sshd {
    pub fn is_available() -> bool {
        (has_tool("sshd") || Path::new("/usr/sbin/sshd").exists()) && has_tool("ssh-keygen") && has_tool("setfacl")
    }

    pub fn start() -> Sshd {
        Sshd::start_with(&[])
    }

    /// Each setting is `Name=value`.
    pub fn start_with(settings: &[&str]) -> Sshd {
        let directory = tempfile::Builder::new().permissions(Permissions::from_mode(0o755)).tempdir().unwrap();
        let (keys, root) = (directory.path(), directory.path().join("root"));
        fs::create_dir(&root).unwrap();
        output_of(Command::new("setfacl").args(["-m", "o::rwx,d:u::rwx,d:g::rwx,d:o::rwx"]).arg(&root), "");
        for (name, kind) in [("ed25519", "ed25519"), ("ecdsa", "ecdsa"), ("id", "ed25519")] {
            output_of(Command::new("ssh-keygen").args(["-q", "-N", "", "-t", kind, "-f"]).arg(keys.join(name)), "");
        }
        let can_mount = || Command::new("unshare").args(["--mount", "true"]).output().is_ok_and(|o| o.status.success());
        if has_tool("openssl") && can_mount() {
            fs::write(keys.join("password"), format!("pass {:x}", fastrand::u128(..))).unwrap();
        }
        let uid = Uid::effective();
        let user = if uid.is_root() { "nobody".into() } else { User::from_uid(uid).unwrap().unwrap().name };
        let (port, arguments) = (free_ports(1), [&[keys.to_str().unwrap(), &user], settings].concat());
        let server = Server::start("sshd.sh", &Host::local(), port, port, &arguments);
        Sshd { server, is_running: true, directory, address: format!("127.0.0.1:{port}"), user, root }
    }

    /// Ends its sessions too.
    pub fn kill(&mut self) {
        if std::mem::take(&mut self.is_running) {
            kill_tree(self.server.process().0);
            self.server.kill();
        }
    }

    pub fn restart(&mut self) {
        self.kill();
        self.server.restart();
        self.is_running = true;
    }

    pub fn private_key(&self) -> Vec<u8> {
        fs::read(self.directory.path().join("id")).unwrap()
    }

    /// There is one only where the test may mount, as it takes a private `/etc/shadow`.
    pub fn password(&self) -> Option<Vec<u8>> {
        fs::read(self.directory.path().join("password")).ok()
    }

    /// Whether the user has a shell, which a `ForceCommand` needs.
    pub fn runs_commands(&self) -> bool {
        let shell = User::from_name(&self.user).unwrap().unwrap().shell;
        self.password().is_some() || !(shell.ends_with("nologin") || shell.ends_with("false"))
    }

    pub fn known_hosts(&self) -> Vec<u8> {
        let key = fs::read_to_string(self.directory.path().join("ed25519.pub")).unwrap();
        format!("[{} {key}", self.address.replace(':', "]:")).into()
    }
}

impl Drop for Sshd {
    fn drop(&mut self) {
        self.kill();
        // Only root could remove what a test has made unreadable.
        _ = Command::new("chmod").args(["-R", "u+rwX"]).arg(&self.root).output();
    }
}

/// Each session leaves the server's process group. A process is stopped first, so that it starts no other.
fn kill_tree(process: u32) {
    let status = |process: u32| fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let wait_for_state = |states: &[&str]| {
        wait_for("sshd to take a signal", || {
            let status = status(process);
            status.is_empty() || states.iter().any(|state| status.contains(&format!("State:\t{state}")))
        });
    };
    _ = kill(Pid::from_raw(process as i32), Signal::SIGSTOP);
    wait_for_state(&["T", "Z"]);
    let all = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    all.filter(|&other| status(other).contains(&format!("PPid:\t{process}\n"))).for_each(kill_tree);
    _ = kill(Pid::from_raw(process as i32), Signal::SIGKILL);
    wait_for_state(&["Z"]);
}
