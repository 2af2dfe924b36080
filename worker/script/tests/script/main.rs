mod limits;
mod numbers;
mod records;
mod sandbox;

use std::time::Duration;

use weirline_record::{Arena, json};
use weirline_script::{Limits, Script};

const LIMITS: Limits = Limits { time: Duration::from_secs(5), memory_bytes: 16 << 20 };

/// One runner takes all the records. Each outcome is the resulting records with a space between them, or the error.
fn run_all(script: &Script, records: &[&str]) -> Vec<String> {
    let (mut arena, mut runner, mut out) = (Arena::default(), script.runner(), Vec::new());
    let outcomes = records.iter().map(|record| {
        let record = json::parse_text(&mut arena, record).unwrap();
        let attributes = |_: &Arena, name: &[u8]| (name == b"kafka.topic").then(|| b"payments".to_vec());
        match runner.run(&mut arena, record, &attributes, &mut out) {
            Ok(()) => out.iter().map(|&record| json::to_string(&arena, record)).collect::<Vec<_>>().join(" "),
            Err(error) => error.to_string(),
        }
    });
    outcomes.collect()
}

fn run(source: &str, record: &str) -> String {
    Script::compile(source, LIMITS)
        .map_or_else(|error| error.to_string(), |script| run_all(&script, &[record]).remove(0))
}

/// Each case is a script and its outcome.
#[track_caller]
fn check(record: &str, cases: &[(&str, &str)]) {
    let outcomes = cases.iter().map(|(source, expected)| (source, expected, run(source, record)));
    let wrong: Vec<_> = outcomes.filter(|(_, expected, outcome)| *expected != outcome).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Each case is an expression and its JSON, or a part of its error after `!`.
#[track_caller]
fn check_values(record: &str, cases: &[(&str, &str)]) {
    let outcomes =
        cases.iter().map(|(source, expected)| (source, expected, run(&format!("return {{v = {source}}}"), record)));
    let wrong = outcomes.filter(|(_, expected, outcome)| match expected.strip_prefix('!') {
        Some(part) => !(outcome.starts_with("the script") && outcome.contains(part)),
        None => *outcome != format!(r#"{{"v":{expected}}}"#),
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
