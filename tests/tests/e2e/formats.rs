//! Readers and writers in a flow.

use std::fs;

use weirline_tests::{Flow, files_in};

const PRINT: &str = "name: print, writeStdout: {}";
const SCHEMA: &str = r#"{"type":"record","name":"r","fields":[{"name":"n","type":"long"}]}"#;

fn numbered(count: usize) -> String {
    (0..count).map(|n| format!("{{\"n\":{n}}}\n")).collect()
}

#[test]
fn a_document_of_many_batches_is_read_back_from_standard_output_and_from_each_rolled_file() {
    let formats = [
        ("json: {array: true, pretty: true}", "json: {}", "json"),
        ("csv: {}", "csv: {schema: r}", "csv"),
        ("avro: {schema: r, framing: container, codec: zstandard}", "avro: {}", "avro"),
    ];
    let input = numbered(30_000);
    for (writer, reader, extension) in formats {
        let print = format!("name: print, writeStdout: {{writer: {{{writer}}}}}");
        let store = format!(
            "name: store, from: [in], putFile: {{directory: out, roll: {{maxBytes: 20k}}, writer: {{{writer}}}}}"
        );
        let writing = Flow::of(&["name: in, readStdin: {}", &print, &store]).with_schema("r", SCHEMA);
        let reading =
            Flow::of(&[&format!("name: in, readStdin: {{reader: {{{reader}}}}}"), PRINT]).with_schema("r", SCHEMA);
        assert!(reading.run_once(writing.run_once(&input).stdout).stdout == input.as_bytes(), "{writer}");

        let files = files_in(&writing.path("out"));
        assert!(files.len() > 1 && files.iter().all(|file| file.extension().unwrap() == extension));
        let read_back: Vec<u8> =
            files.iter().flat_map(|file| reading.run_once(fs::read(file).unwrap()).stdout).collect();
        assert!(read_back == input.as_bytes(), "{writer}");
    }
}

#[test]
fn an_empty_input_is_an_empty_array() {
    let flow = Flow::of(&["name: in, readStdin: {}", "name: print, writeStdout: {writer: {json: {array: true}}}"]);
    assert_eq!(flow.run_once("").lines(0), ["[", "]"]);
}

#[test]
fn a_bad_row_fails_alone_and_is_replayed_with_its_header() {
    let steps = ["name: in, readStdin: {reader: {csv: {schema: r}}}", PRINT];
    let flow = Flow::of(&steps).with_schema("r", SCHEMA);
    assert_eq!(flow.run_once("name;n\na;1\nb;2.5\nc;3\n").lines(3), [r#"{"name":"a","n":1}"#, r#"{"name":"c","n":3}"#]);
    let [letter] = &flow.dead_letters()[..] else { panic!("expected one dead letter") };
    assert_eq!((&letter["content"], &letter["attributes"]["line.number"]), (&"b;2.5".into(), &"3".into()));
    assert_eq!(letter["reason"], "the CSV column `n` holds `2.5`: expected a whole number, found a fraction");

    flow.rewrite(&Flow::text_of(&steps));
    let flow = flow.with_schema("r", &SCHEMA.replace("long", "double"));
    flow.replay_dead_letters();
    assert_eq!(flow.run_once("").lines(0), [r#"{"name":"b","n":2.5}"#]);
}

#[test]
fn a_record_of_a_container_is_replayed_with_its_schema() {
    let pack = Flow::of(&[
        "name: in, readStdin: {}",
        "name: out, writeStdout: {writer: {avro: {schema: r, framing: container}}}",
    ]);
    let file = pack.with_schema("r", SCHEMA).run_once(numbered(3)).stdout;
    let read = "name: in, readStdin: {reader: {avro: {}}}";
    let flow = Flow::of(&[
        read,
        "name: q, updateRecord: {updates: [{path: /n, value: '${literal(6):divide(${field.value})}'}]}",
        PRINT,
    ]);
    assert_eq!(flow.run_once(file).lines(3), [r#"{"n":6}"#, r#"{"n":3}"#]);
    flow.rewrite(&Flow::text_of(&[read, PRINT]));
    flow.replay_dead_letters();
    assert_eq!(flow.run_once("").lines(0), [r#"{"n":0}"#]);
}

#[test]
fn converting_leaves_out_only_the_records_that_fail() {
    let convert = "name: convert, convertRecord: {writer: {csv: {columns: ['n']}}}";
    let flow = Flow::of(&["name: in, readStdin: {}", convert, PRINT]);
    assert_eq!(flow.run_once(r#"[{"n":1}, 2, {"other":3}, {"n":4}]"#).lines(3), ["n", "1", "4"]);
    let failed: Vec<_> = flow
        .dead_letters()
        .iter()
        .map(|it| (it["content"].clone(), it["attributes"]["record.index"].clone()))
        .collect();
    assert_eq!(failed, [("2".into(), "1".into()), (r#"{"other":3}"#.into(), "2".into())]);
}

#[test]
fn standard_input_takes_lines_and_syslog() {
    let lines = Flow::of(&["name: in, readStdin: {reader: {lines: {field: text}}}", PRINT]);
    assert_eq!(lines.run_once("\u{feff}a\r\n\r\nb").lines(0), [r#"{"text":"a"}"#, r#"{"text":"b"}"#]);
    let syslog = Flow::of(&[
        "name: in, readStdin: {reader: {syslog: {}}}",
        "name: out, writeStdout: {writer: {lines: {field: message}}}",
    ]);
    assert_eq!(syslog.run_once("<13>1 - h a - - - hello\n").lines(0), ["hello"]);
}
