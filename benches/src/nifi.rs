//! The NiFi harness in `peers/nifi`, which checks its own counts.

use std::path::{Path, PathBuf};
use std::process::Command;

use weirline_tests::{output_of, root};

use crate::measure::{Sample, figure_before};

pub struct NiFi {
    build: PathBuf,
    /// NiFi 2 needs Java 21.
    recent_java: Option<PathBuf>,
    java_options: Option<&'static str>,
}

impl NiFi {
    pub fn find(cache: &Path) -> NiFi {
        let installed = std::fs::read_dir("/usr/lib/jvm").into_iter().flatten().flatten().map(|entry| entry.path());
        let mut homes = std::env::var_os("JAVA_HOME").map(PathBuf::from).into_iter().chain(installed);
        NiFi {
            build: cache.join("nifi"),
            recent_java: homes.find(|home| java_version(home) >= Some(21)),
            java_options: None,
        }
    }

    pub fn with_options(self, options: &'static str) -> NiFi {
        NiFi { java_options: Some(options), ..self }
    }

    fn release(&self) -> &str {
        if self.recent_java.is_some() { "2.3.0" } else { "1.28.1" }
    }

    /// The stateless engine is the faster one for flows that it can run.
    fn engine(&self, stateless: bool) -> &str {
        if stateless && self.recent_java.is_some() { "stateless" } else { "standard" }
    }

    pub fn name(&self, flow: &str, stateless: bool) -> String {
        format!("NiFi {} `{flow}`, {} engine", self.release(), self.engine(stateless))
    }

    /// It repeats the input until it has measured enough, so it has no wall clock to compare.
    pub fn run(&self, flow: &str, stateless: bool, address: &str, topic: &str, records: u64) -> Sample {
        let mut command = Command::new(root().join("benches/peers/nifi/run.sh"));
        command.arg(&self.build).args([
            self.release(),
            self.engine(stateless),
            flow,
            address,
            topic,
            &records.to_string(),
        ]);
        command.envs(self.java_options.map(|options| ("JAVA_OPTS", options)));
        let printed = output_of(command.envs(self.recent_java.iter().map(|home| ("JAVA_HOME", home))), "");
        let records_per_cpu_second = figure_before(&printed, "read per CPU second");
        Sample { records_per_cpu_second, wall_seconds: None, memory_mib: figure_before(&printed, "MiB") }
    }
}

fn java_version(home: &Path) -> Option<u32> {
    let release = std::fs::read_to_string(home.join("release")).ok()?;
    release.split_once("JAVA_VERSION=\"")?.1.split(['.', '"']).next()?.parse().ok()
}
