use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

/// One run of one engine.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub records_per_cpu_second: f64,
    pub wall_seconds: Option<f64>,
    pub memory_mib: f64,
}

pub struct Printed {
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Printed {
    pub fn line_count(&self) -> u64 {
        memchr::memchr_iter(b'\n', &self.stdout).count() as u64
    }

    /// How many messages reached a step, by the summary of `weirline run --once`.
    pub fn received_by(&self, step: &str) -> u64 {
        let row = self.stderr.lines().rev().find_map(|line| line.strip_prefix(&format!("{step} ")));
        row.and_then(|row| row.split_whitespace().next()?.parse().ok()).expect("the summary has the step")
    }
}

/// Runs a command that reads `records`, and measures its whole process. Its output goes to a pipe.
pub fn measure(command: &Command, stdin: Option<&Path>, records: u64) -> (Sample, Printed) {
    let [figures, errors] = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
    let mut timed = Command::new("/usr/bin/time");
    timed.args(["--format=%U %S %e %M", "--output"]).arg(figures.path());
    timed.arg(command.get_program()).args(command.get_args());
    timed.current_dir(command.get_current_dir().unwrap_or(".".as_ref()));
    timed.stdin(stdin.map_or(Stdio::null(), |path| File::open(path).unwrap().into()));
    let (mut child, mut stdout) =
        (timed.stdout(Stdio::piped()).stderr(errors.reopen().unwrap()).spawn().unwrap(), Vec::new());
    child.stdout.take().unwrap().read_to_end(&mut stdout).unwrap();
    let (has_succeeded, stderr) = (child.wait().unwrap().success(), std::fs::read_to_string(errors.path()).unwrap());
    assert!(has_succeeded, "{command:?} failed:\n{stderr:.4000}");
    let figures = std::fs::read_to_string(figures.path()).unwrap();
    let figures: Vec<f64> = figures.split_whitespace().map(|figure| figure.parse().unwrap()).collect();
    let [user, system, wall, peak_kib] = figures[..] else { panic!("GNU time printed {figures:?}") };
    let sample = Sample {
        records_per_cpu_second: records as f64 / (user + system),
        wall_seconds: Some(wall),
        memory_mib: peak_kib / 1024.0,
    };
    (sample, Printed { stdout, stderr })
}

/// The number that stands before the last `label` in a peer's report.
pub fn figure_before(printed: &str, label: &str) -> f64 {
    let figure = printed.rsplit_once(label).and_then(|(before, _)| before.split_whitespace().next_back()?.parse().ok());
    figure.unwrap_or_else(|| panic!("no figure for \"{label}\" in: {printed}"))
}
