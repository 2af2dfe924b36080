use std::process::Command;

use weirline_tests::{Flow, files_in, has_tool, output_of, require};

const READ: &str = "name: read, readStdin: {}";
const PRINT: &str = "name: print, writeStdout: {}";

#[test]
fn replacing_follows_java_and_keeps_attributes_as_text() {
    let cases = [
        (r"regex: '(\w+)@(\w+)', replacement: '$2 at ${price}'", "ann@home\r\nb", "home at $1\\\r\nb"),
        (r#"regex: '\b(\w)', replacement: "${'$1':toUpper()}""#, "ann lee", "Ann Lee"),
        (r"regex: '(?s)(^.*$)', replacement: '[$1]'", "a\nb\n", "[a]\n[b]\n"),
        (r"regex: '(?s)(^.*$)', replacement: '[$1]', byLine: false", "a\nb", "[a\nb]"),
        ("literal: '.', replacement: '$1'", "a.b.", "a$1b$1"),
        ("replacement: all, append: '!'", "", "all!"),
    ];
    for (settings, text, expected) in cases {
        let make = format!(r"name: make, generate: {{text: {text:?}, attributes: {{price: '$1\'}}}}");
        let run = Flow::of(&[&make, &format!("name: r, replaceText: {{{settings}}}"), PRINT]).run_once("");
        assert_eq!(String::from_utf8(run.stdout).unwrap(), format!("{expected}\n"), "{settings}: {}", run.stderr);
    }
}

#[test]
fn fragments_are_numbered_and_one_that_fails_is_replayed_from_the_split() {
    let split = "name: split, splitJson: {path: $.items}";
    let label = "name: label, replaceText: {append: ' ${fragment.index}/${fragment.count}'}";
    let strict = "name: strict, evaluateJsonPath: {attributes: {n: $.n}}";
    let flow = Flow::of(&[READ, split, strict, label, PRINT]);
    let input = "{\"items\":[{\"n\":1},\"not json\",[3]]}\n{\"items\":[]}\n{\"items\":7}";
    assert_eq!(flow.run_once(input).lines(3), [r#"{"n":1} 0/3"#, "[3] 2/3"]);
    let failed: Vec<_> = flow.dead_letters().iter().map(|letter| letter["content"].clone()).collect();
    assert_eq!(failed, [r#"{"items":7}"#, "not json"]);

    flow.rewrite(&Flow::text_of(&[READ, split, label, PRINT]));
    flow.replay_dead_letters();
    assert_eq!(flow.run_once("").lines(3), ["not json 1/3"]);
}

#[test]
fn text_is_split_by_size_without_empty_pieces() {
    let make = r#"name: make, generate: {text: "aa\r\nbb\ncccccccc\n\n\n\n\n\n\n\nd"}"#;
    let label = "name: label, replaceText: {byLine: false, prepend: '${fragment.index}:${text.line.count}:'}";
    let run = Flow::of(&[make, "name: split, splitText: {maxBytes: 7}", label, PRINT]).run_once("");
    assert_eq!(run.stdout, b"1:2:aa\r\nbb\n2:1:cccccccc\n3:1:d\n");
}

#[test]
fn the_usual_tools_read_what_is_compressed() {
    require!(["gzip", "zstd"].into_iter().all(has_tool), "it needs gzip and zstd");
    for tool in ["gzip", "zstd"] {
        let pack = format!("name: pack, compressContent: {{format: {tool}, level: 1}}");
        let flow = Flow::of(&[READ, &pack, "name: store, putFile: {directory: out}"]);
        flow.run_once("hello").lines(0);
        let file = &files_in(&flow.path("out"))[0];
        assert_eq!(output_of(Command::new(tool).arg("-dc").arg(file), ""), "hello");
    }
}

#[test]
fn a_log_line_cannot_be_forged_by_data() {
    let make = r#"name: make, generate: {text: "a\nb", attributes: {x: "c\nd"}}"#;
    let run =
        Flow::of(&[make, "name: note, log: {message: '${x}', content: true}", "name: end, discard: {}"]).run_once("");
    let line = run.stderr.lines().next().unwrap();
    assert!([r#"text="c\nd""#, r#""x":"c\nd""#, r#"content="a\nb""#].iter().all(|part| line.contains(part)), "{line}");
}
