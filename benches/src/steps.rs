//! Each step, reader and writer by itself, on payments of 1 KB.

use std::cell::Cell;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use weirline_tests::{Flow, Kafka};

use crate::measure::measure;
use crate::report::{median, sorted, thousands};
use crate::{Options, payments};

const JSON: &str = "json: {}";
const CONTAINER: &str = "avro: {schema: payment, framing: container}";

/// A name, the share of the plain rate that is its target, its step, and a part of what it must print. They read JSON
/// and write JSON.
const STEPS: &[(&str, f64, &str, &str)] = &[
    ("`convertRecord`", 0.5, "convertRecord: {writer: {csv: {header: false}}}", ",SETTLED,"),
    ("`partitionRecord`", 0.5, "partitionRecord: {attributes: {status: /status}}", r#""payer":{"#),
    (
        "`updateRecord`",
        0.5,
        "updateRecord: {updates: [{path: /payer/country, value: '${field.value:toLower()}'}]}",
        r#""de""#,
    ),
    (
        "`joltTransformRecord`",
        0.5,
        r#"joltTransformRecord: {spec: '[{"operation":"shift","spec":{"payer":{"*":"p_&"},"*":"&"}}]'}"#,
        "p_bank",
    ),
    (
        "`joltTransformRecord`, modify",
        0.5,
        r#"joltTransformRecord: {spec: '[{"operation":"modify-overwrite-beta","spec":{"channel":"=toUpper"}}]'}"#,
        "WEB",
    ),
    (
        "`queryRecord`",
        0.25,
        "queryRecord: {queries: {success: 'SELECT *, amount + fee AS total FROM FLOWFILE WHERE amount >= 0'}}, dropOutputs: [unmatched]",
        "total",
    ),
    (
        "`scriptedTransformRecord`",
        0.25,
        "scriptedTransformRecord: {script: 'record.total = record.category + record.attempt record.who = record.payer.name return record'}",
        "who",
    ),
    ("`validateRecord`", 0.5, "validateRecord: {schema: payment}, dropOutputs: [invalid]", r#""payer":{"#),
    (
        "`routeOnAttribute`",
        0.5,
        "routeOnAttribute: {routes: {success: '${line.number:gt(0)}'}}, dropOutputs: [unmatched]",
        r#""payer":{"#,
    ),
    ("`updateAttribute`", 0.5, "updateAttribute: {attributes: {filename: 'part-${line.number}.json'}}", r#""payer":{"#),
    ("`evaluateJsonPath`", 0.5, "evaluateJsonPath: {attributes: {id: $.id, bank: $.payer.bank}}", r#""payer":{"#),
    ("`attributesToJson`", 0.5, "attributesToJson: {}", "line.number"),
    (
        "`extractText`",
        0.25,
        r"extractText: {attributes: {order: 'order=(\d+)'}}, dropOutputs: [unmatched]",
        r#""payer":{"#,
    ),
    ("`replaceText`", 0.25, r"replaceText: {regex: 'XX\d{14}(\d{4})', replacement: '****$1'}", "****"),
    ("`splitJson`", 0.5, r#"splitJson: {path: '$..payer'}"#, r#"{"name":"#),
    ("`splitText`", 0.5, "splitText: {}", r#""payer":{"#),
    ("`mergeContent`", 0.5, "mergeContent: {}", r#""payer":{"#),
];

/// A name, a writer, and the reader of what that writes.
const FORMATS: &[(&str, &str, &str)] = &[
    ("`json`, as one array", "json: {array: true}", JSON),
    ("`json`, indented", "json: {pretty: true}", JSON),
    ("`avro`", CONTAINER, "avro: {}"),
    ("`csv`", "csv: {}", "csv: {}"),
    ("`csv`, with a schema", "csv: {schema: payment}", "csv: {schema: payment}"),
    ("`lines`", "lines: {field: description}", "lines: {field: description}"),
];

struct Bench<'a> {
    options: &'a Options,
    input: &'a Path,
    records: u64,
}

pub fn run(options: &Options) {
    let (directory, records) = (tempfile::tempdir().unwrap(), options.records.unwrap_or(300_000));
    let (input, other) = (directory.path().join("input"), directory.path().join("other"));
    payments::write(&input, records);
    println!("\nEach step by itself, {records} payments\n");
    println!("| Step | Records per CPU second | Set against | Share of that | Target |\n|---|--:|---|--:|--:|");
    let bench = Bench { options, input: &input, records };
    let plain = flow(JSON, &[], JSON);
    let against_plain = |name: &str, target, run: &dyn Fn() -> f64| {
        bench.row(name, target, run, "plain JSON", || bench.rate(&plain, &input, r#""payer":{"#));
    };
    for (name, target, step, part) in STEPS {
        against_plain(name, *target, &|| bench.rate(&flow(JSON, &[step], JSON), &input, part));
    }
    for (name, writer, reader) in FORMATS {
        let writing = flow(JSON, &[], writer);
        std::fs::write(&other, measure(&writing.run_command(), Some(&input), records).1.stdout).unwrap();
        against_plain(&format!("Writer {name}"), 0.5, &|| bench.printing(&writing, &other));
        against_plain(&format!("Reader {name}"), 0.5, &|| bench.rate(&flow(reader, &[], JSON), &other, "description"));
    }
    let generate = format!(
        "name: in, generate: {{count: {records}, text: '{{\"n\":${{nextInt()}},\"pad\":\"{}\"}}'}}",
        "x".repeat(980)
    );
    against_plain("`generate`", 0.5, &|| {
        bench.rate(&Flow::of(&[&generate, "name: out, writeStdout: {}"]).with("--once"), &input, "pad")
    });
    bench.those_with_a_floor(&other);
}

fn flow(reader: &str, steps: &[&str], writer: &str) -> Flow {
    let steps = steps.iter().enumerate().map(|(number, step)| format!("name: step{number}, {step}"));
    // Text steps leave bytes, which a writer would parse again.
    let writer = if writer == JSON { String::new() } else { format!("writer: {{{writer}}}") };
    let ends =
        [format!("name: in, readStdin: {{reader: {{{reader}}}}}"), format!("name: out, writeStdout: {{{writer}}}")];
    let all: Vec<String> = [ends[0].clone()].into_iter().chain(steps).chain([ends[1].clone()]).collect();
    Flow::of(&all.iter().map(String::as_str).collect::<Vec<_>>())
        .with_schema("payment", payments::SCHEMA)
        .with("--once")
}

impl Bench<'_> {
    /// Each run is followed by one of what it is set against, so that a change in the machine's load hits both alike.
    fn row(&self, name: &str, target: f64, ours: impl Fn() -> f64, against: &str, theirs: impl Fn() -> f64) {
        if self.options.wants(name) {
            let pairs: Vec<(f64, f64)> = (0..self.options.runs).map(|_| (ours(), theirs())).collect();
            let [rate, base] =
                [|it: &(f64, f64)| it.0, |it: &(f64, f64)| it.1].map(|side| median(&sorted(pairs.iter().map(side))));
            let (rate_text, base_text, share) = (thousands(rate), thousands(base), 100.0 * rate / base);
            println!("| {name} | {rate_text} | {against}, {base_text} | {share:.0}% | {:.0}% |", 100.0 * target);
        }
    }

    /// The flow must print a line for each record, and each must have `part`.
    fn rate(&self, flow: &Flow, input: &Path, part: &str) -> f64 {
        let (sample, printed) = measure(&flow.run_command(), Some(input), self.records);
        let has_part = |line: &&[u8]| memchr::memmem::find(line, part.as_bytes()).is_some();
        let first = printed.stdout.split(|byte| *byte == b'\n').take(7).filter(has_part);
        assert_eq!((printed.line_count(), first.count()), (self.records, 7), "{part}");
        sample.records_per_cpu_second
    }

    /// The flow must print as much as that file has, which the format's reader checks.
    fn printing(&self, flow: &Flow, expected: &Path) -> f64 {
        let (sample, printed) = measure(&flow.run_command(), Some(self.input), self.records);
        assert!(
            printed.stdout.len().abs_diff(expected.metadata().unwrap().len() as usize) < printed.stdout.len() / 1000
        );
        sample.records_per_cpu_second
    }

    /// These take lines as bytes and print nothing, as their floors do.
    fn those_with_a_floor(&self, scratch: &Path) {
        let (kafka, groups) = (Kafka::start(&["num.partitions=8"]), Cell::new(0));
        let row = |name: &str, steps: &[&str], library: &str, floor: &[&str]| {
            let ours = || {
                let group = groups.replace(groups.get() + 1).to_string();
                let source = (!steps[0].contains("consumeKafka")).then_some("readStdin: {}");
                let is_sink = ["putFile", "publishKafka"].iter().any(|sink| steps[0].starts_with(sink));
                let end = (!is_sink).then_some("discard: {}");
                let all = source.iter().chain(steps).chain(&end).enumerate();
                let all: Vec<String> =
                    all.map(|(n, step)| format!("name: s{n}, {}", step.replace("GROUP", &group))).collect();
                let flow =
                    Flow::of(&all.iter().map(String::as_str).collect::<Vec<_>>()).with_kafka(&kafka).with("--once");
                let (sample, printed) = measure(&flow.run_command(), Some(self.input), self.records);
                assert_eq!(printed.received_by(&format!("s{}", all.len() - 1)), self.records);
                sample.records_per_cpu_second
            };
            let mut command = Command::new(std::env::current_exe().unwrap());
            command.args(floor);
            self.row(name, 0.8, ours, library, || {
                measure(&command, Some(self.input), self.records).0.records_per_cpu_second
            });
        };
        let (zstd, url, count) = ("compressContent: {format: zstd}", serve(), self.records.to_string());
        row("`compressContent`, gzip", &["compressContent: {}"], "zlib-rs", &["gzip"]);
        row("`compressContent`, zstd", &[zstd], "zstd", &["zstd"]);
        row(
            "`compressContent`, zstd and back",
            &[zstd, "compressContent: {mode: decompress}"],
            "zstd",
            &["zstd-and-back"],
        );
        row("`log`", &["log: {}"], "tracing", &["log"]);
        row("`invokeHttp`", &[&format!("invokeHttp: {{url: '{url}', method: POST}}")], "reqwest", &["http", &url]);
        row(
            "`putFile`",
            &["putFile: {directory: out, roll: {}}"],
            "write and sync",
            &["file", scratch.to_str().unwrap()],
        );
        row("`publishKafka`", &["publishKafka: {topic: out}"], "librdkafka", &["produce", &kafka.address, "out"]);
        if self.options.wants("`consumeKafka`") {
            let mut fill = Command::new(std::env::current_exe().unwrap());
            measure(fill.args(["produce", &kafka.address, "in"]), Some(self.input), self.records);
        }
        row(
            "`consumeKafka`",
            &["consumeKafka: {topics: [in], groupId: gGROUP}"],
            "librdkafka",
            &["consume", &kafka.address, "in", &count],
        );
    }
}

/// Answers each POST with two bytes, and returns its URL.
fn serve() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(|stream| BufReader::new(stream.unwrap())) {
            std::thread::spawn(move || {
                let (mut line, mut length) = (String::new(), 0);
                while stream.read_line(&mut line).is_ok_and(|count| count > 0) {
                    length = line.strip_prefix("content-length: ").map_or(length, |text| text.trim().parse().unwrap());
                    if std::mem::take(&mut line) == "\r\n" {
                        stream.read_exact(&mut vec![0; length]).unwrap();
                        stream.get_mut().write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n{}").unwrap();
                    }
                }
            });
        }
    });
    url
}
