use std::process::Command;

use weirline_tests::output_of;

/// One run of one engine.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub records_per_cpu_second: f64,
    pub wall_seconds: Option<f64>,
    pub memory_mib: f64,
}

/// Runs a command that reads `records`, and measures its whole process. Also returns what it printed.
pub fn measure(command: &Command, records: u64) -> (Sample, String) {
    let figures = tempfile::NamedTempFile::new().unwrap();
    let mut timed = Command::new("/usr/bin/time");
    timed.args(["--format=%U %S %e %M", "--output"]).arg(figures.path());
    timed.arg(command.get_program()).args(command.get_args());
    timed.current_dir(command.get_current_dir().unwrap_or(".".as_ref()));
    let printed = output_of(&mut timed, "");
    let figures = std::fs::read_to_string(figures.path()).unwrap();
    let figures: Vec<f64> = figures.split_whitespace().map(|figure| figure.parse().unwrap()).collect();
    let [user, system, wall, peak_kib] = figures[..] else { panic!("GNU time printed {figures:?}") };
    let sample = Sample {
        records_per_cpu_second: records as f64 / (user + system),
        wall_seconds: Some(wall),
        memory_mib: peak_kib / 1024.0,
    };
    (sample, printed)
}

/// The number that stands before the last `label` in a peer's report.
pub fn figure_before(printed: &str, label: &str) -> f64 {
    let figure = printed.rsplit_once(label).and_then(|(before, _)| before.split_whitespace().next_back()?.parse().ok());
    figure.unwrap_or_else(|| panic!("no figure for \"{label}\" in: {printed}"))
}
