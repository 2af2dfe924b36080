use std::fs;
use std::process::Command;

use crate::output_of;

/// A running process, seen from outside.
#[derive(Clone, Copy)]
pub struct Process(pub u32);

impl Process {
    pub fn terminate(self) {
        self.signal("TERM");
    }

    pub fn signal(self, name: &str) {
        output_of(Command::new("sh").arg("-c").arg(format!("kill -{name} {}", self.0)), "");
    }

    /// `VmRSS` is what it has now, and `VmHWM` its peak.
    pub fn memory_bytes(self, field: &str) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0)).unwrap();
        let kib = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':')?.strip_suffix("kB"));
        kib.unwrap().trim().parse::<u64>().unwrap() * 1024
    }

    /// It has ended, and its parent has not yet collected it.
    pub fn is_zombie(self) -> bool {
        fs::read_to_string(format!("/proc/{}/status", self.0)).unwrap().contains("State:\tZ")
    }

    /// User and system time of all its threads.
    pub fn cpu_seconds(self) -> f64 {
        let clock = nix::time::clock_getcpuclockid(nix::unistd::Pid::from_raw(self.0 as i32)).unwrap();
        std::time::Duration::from(clock.now().unwrap()).as_secs_f64()
    }
}
