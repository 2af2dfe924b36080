//! examples/stdin.yaml: against `jq`, with ten more steps, and on an empty input.

use std::cell::OnceCell;
use std::process::Command;
use std::time::Instant;

use weirline_tests::Flow;

use crate::measure::measure;
use crate::report::{Engine, compare, median, sorted};
use crate::{Options, payments};

const JQ: &str = r#"select(.status == "SETTLED") | {id, amount} + (.payer | with_entries(.key |= "payer_" + .))"#;

pub fn run(options: &Options) {
    let (text, records) = (Flow::example_text("stdin"), options.records.unwrap_or(500_000));
    let setters: String = (0..10)
        .map(|n| format!("    - {{name: set{n}, updateAttribute: {{attributes: {{a{n}: constant}}}}}}\n"))
        .collect();
    let plain = Flow::new(&text).with("--once");
    let longer =
        Flow::new(&text.replace("    - name: by-status", &format!("{setters}    - name: by-status"))).with("--once");
    let (input, first_records) = (plain.path("input"), OnceCell::new());
    payments::write(&input, records);

    let checked = |command: &Command| {
        let (sample, printed) = measure(command, Some(&input), records);
        let first = serde_json::Deserializer::from_slice(&printed.stdout).into_iter().take(1000).map(Result::unwrap);
        // jq spells `1.10` and `1.00` otherwise.
        let first =
            first.map(|mut record: serde_json::Value| (record["amount"].take().as_f64(), record)).collect::<Vec<_>>();
        assert!(printed.line_count() == records / 10 * 7 && *first_records.get_or_init(|| first.clone()) == first);
        sample
    };
    let engines = vec![
        Engine::new("Weirline", None, || checked(&plain.run_command())),
        Engine::new("Weirline, with ten more steps that each set an attribute", None, || {
            checked(&longer.run_command())
        }),
        Engine::new("jq", Some(10.0), || checked(Command::new("jq").args(["-c", JQ]))),
    ];
    compare(&format!("Standard input, {records} payments"), engines, options);

    let times = sorted((0..21).map(|_| {
        let (flow, started) = (Flow::new(&text), Instant::now());
        flow.run_once("").lines(0);
        started.elapsed().as_secs_f64() * 1000.0
    }));
    println!(
        "\nOn an empty input and a new repository, it starts and ends in {:.0} ms (the median of 21).",
        median(&times)
    );
}
