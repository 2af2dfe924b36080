//! Input that would take any amount of time or memory fails alone.

use std::process::Command;

use weirline_tests::{Flow, has_tool, http, output_of, require};

const READ: &str = "name: read, readStdin: {}";
const PRINT: &str = "name: print, writeStdout: {}";

#[track_caller]
fn assert_fails_alone(steps: &[&str], bad: &str, reason: &str) {
    let (flow, good) = (Flow::of(&[&[READ], steps, &[PRINT]].concat()), r#"{"a":1}"#);
    assert_eq!(flow.run_once([good, bad, good].join("\n")).lines(3), [good, good]);
    let reasons = flow.dead_letter_reasons();
    assert!(matches!(&reasons[..], [only] if only.contains(reason)), "{reasons:?}");
}

#[test]
fn deep_nesting() {
    let deep = format!("{}1{}", r#"{"a":"#.repeat(100_000), "}".repeat(100_000));
    assert_fails_alone(&["name: s, convertRecord: {}"], &deep, "deeper than 512");
    assert_fails_alone(&["name: s, evaluateJsonPath: {attributes: {a: $..a}}"], &deep, "deeper than 512");
}

#[test]
fn a_script_that_never_ends() {
    let script = "name: s, scriptedTransformRecord: {timeout: 100ms, script: 'while record.spin do pcall(error) end return record'}";
    assert_fails_alone(&[script], r#"{"spin":true}"#, "100ms");
}

#[test]
fn a_regex_that_never_ends() {
    let replace = r"name: s, replaceText: {regex: '^(x+x+)+\1y', replacement: z}";
    assert_fails_alone(&[replace], &"x".repeat(200), "regex");
}

#[test]
fn an_avro_length_that_lies() {
    let schema = r#"{"type":"record","name":"r","fields":[{"name":"s","type":"string"}]}"#;
    let flow =
        Flow::of(&[READ, "name: s, convertRecord: {reader: {avro: {schema: r}}}", PRINT]).with_schema("r", schema);
    assert_eq!(flow.run_once(b"\x02a\n\xfe\xff\xff\xff\xff\x0fa\n\x02b").lines(3), [r#"{"s":"a"}"#, r#"{"s":"b"}"#]);
    assert!(flow.dead_letter_reasons()[0].contains("ends too early"));
}

#[test]
fn a_decompression_bomb_and_many_small_ones_in_one_batch() {
    require!(has_tool("zstd"), "it needs zstd");
    let listen = "name: listen, listenHttp: {port: 5140}";
    let steps = [listen, "name: unpack, compressContent: {mode: decompress}", "name: end, discard: {}"];
    let flow = Flow::new(&(Flow::text_of(&steps) + "  suspend: true\n"));
    let zeros = |size: &str| {
        output_of(
            Command::new("sh")
                .arg("-c")
                .arg(format!("head -c {size} /dev/zero | zstd >zeros"))
                .current_dir(flow.path("")),
            "",
        );
        std::fs::read(flow.path("zeros")).unwrap()
    };
    let (worker, small, bomb) = (flow.start(), zeros("4M"), zeros("1G"));
    for body in std::iter::repeat_n(&small, 300).chain([&bomb, &small]) {
        assert!(http(flow.port, "POST /", &[], body).unwrap().contains(" 200 "));
    }
    worker.stop();

    flow.rewrite(&Flow::text_of(&steps));
    let worker = flow.start();
    worker.wait_for("all of them", |metrics| metrics.succeeded("end") == 301 && metrics.get("dead_letters", &[]) == 1);
    assert!(worker.peak_memory_bytes() < 128 << 20, "{}", worker.peak_memory_bytes());
    worker.stop();
    assert!(flow.dead_letter_reasons()[0].contains("larger than 33554432 bytes"));
}
