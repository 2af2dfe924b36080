//! What a run that ends by itself prints last.

use std::path::Path;
use std::time::Duration;

use weirline_engine::StepCounts;

pub fn print(steps: &[StepCounts], elapsed: Duration, repository: &Path) {
    let width = steps.iter().map(|step| step.name.len()).max().unwrap_or(0).max("step".len());
    eprintln!("{:width$} {:>11} {:>11} {:>11} {:>13}", "step", "in", "out", "dropped", "dead letters");
    for StepCounts { name, received, sent, dropped, dead_letters } in steps {
        eprintln!("{name:width$} {received:>11} {sent:>11} {dropped:>11} {dead_letters:>13}");
    }
    eprintln!("finished in {:.2} s", elapsed.as_secs_f64());
    if steps.iter().any(|step| step.dead_letters > 0) {
        eprintln!("to see the dead letters: weirline dead-letters list --data {}", repository.display());
    }
}
