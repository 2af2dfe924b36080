//! The example on each step's reference page does what its comments say.

use std::fs;
use std::process::Command;

use weirline_tests::{Flow, HBase, Kafka, files_in, has_tool, output_of, require, require_servers, root, wait_for};

/// The indented comment lines below a heading.
fn section(example: &str, heading: &str) -> Option<String> {
    let lines = example.split_once(&format!("# {heading}:\n"))?.1.lines().map_while(|line| line.strip_prefix("#   "));
    Some(lines.map(|line| format!("{line}\n")).collect())
}

fn examples(need_servers: bool) -> Vec<String> {
    let all = files_in(&root().join("examples/steps")).into_iter().map(|file| fs::read_to_string(file).unwrap());
    let chosen: Vec<String> = all.filter(|text| text.contains("services:") == need_servers).collect();
    assert!(!chosen.is_empty());
    chosen
}

fn check(flow: &Flow, example: &str) {
    let expected = section(example, "Standard output").unwrap();
    if let Some(input) = section(example, "Standard input") {
        return assert_eq!(flow.run_once(input).lines(0), expected.lines().collect::<Vec<_>>(), "{example}");
    }
    let worker = flow.start();
    if let Some(script) = section(example, "While it runs") {
        output_of(Command::new("bash").arg("-ec").arg(flow.with_port(&script)).current_dir(flow.path("")), "");
    }
    wait_for("the example's output", || worker.stdout().len() >= expected.len());
    assert!(worker.stop().starts_with(&expected), "{example}");
}

#[test]
fn those_that_need_no_server() {
    require!(has_tool("curl"), "it needs curl");
    for example in examples(false) {
        check(&Flow::new(&example), &example);
    }
}

#[test]
fn those_that_need_kafka_or_hbase() {
    require_servers!();
    let (kafka, hbase) = (Kafka::start(&[]), HBase::start(&[]));
    hbase.create_table("payments");
    kafka.create_topic("greetings", "");
    for example in examples(true) {
        let flow = Flow::new(&example);
        check(&if example.contains("zookeeper") { flow.with_hbase(&hbase) } else { flow.with_kafka(&kafka) }, &example);
    }
}
