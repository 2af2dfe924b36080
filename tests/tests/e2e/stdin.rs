use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Seek};
use std::process::Stdio;

use weirline_tests::{Flow, Process};

#[test]
fn values_survive_and_a_truncated_line_fails_alone() {
    let flow = Flow::example("stdin");
    let input = [
        r#"{"id":12345678901234567890123,"status":"SETTLED","amount":1.10,"payer":{"z":"007","a":{"y":1e400,"b":null}}}"#,
        r#"{"id":2,"status":"SETTLED","amount":"#,
        r#"{"id":3,"status":"PENDING"}"#,
        r#"{"payer":{"é":"\n"},"status":"SETTLED","id":9007199254740993}"#,
    ];
    let expected = [
        r#"{"id":12345678901234567890123,"amount":1.10,"payer_z":"007","payer_a":{"y":1e400,"b":null}}"#,
        r#"{"id":9007199254740993,"payer_é":"\n"}"#,
    ];
    assert_eq!(flow.run_once(input.join("\n")).lines(3), expected);

    let [letter] = &flow.dead_letters()[..] else { panic!("expected one dead letter") };
    assert_eq!((&letter["content"], &letter["step"]), (&input[1].into(), &"read".into()));
    assert_eq!(letter["attributes"]["line.number"], "2");
    assert_eq!(letter["reason"], "the JSON ends before its value is complete");
}

#[test]
fn without_a_reader_lines_pass_byte_for_byte() {
    let input = b"caf\xE9\r\n\n{not json\nlast";
    let run = Flow::of(&["name: in, readStdin: {}", "name: out, writeStdout: {}"]).run_once(input);
    assert_eq!((run.code, run.stdout), (Some(0), [&input[..], b"\n"].concat()));
}

#[test]
fn order_holds_across_many_batches() {
    let input: String = (0..200_000).map(|id| format!("{{\"id\":{id},\"status\":\"SETTLED\"}}\n")).collect();
    let expected: Vec<String> = (0..200_000).map(|id| format!("{{\"id\":{id}}}")).collect();
    assert!(Flow::example("stdin").run_once(input).lines(0) == expected);
}

#[test]
fn a_closed_output_ends_the_run_with_an_error() {
    let flow = Flow::of(&["name: in, generate: {text: x, count: 100000000}", "name: out, writeStdout: {}"]);
    let mut child = flow.run_command().arg("--once").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to standard output"));
}

#[test]
fn a_stop_loses_nothing_that_was_read_and_delivers_no_cut_line() {
    let flow = Flow::of(&["name: in, readStdin: {}", "name: out, writeStdout: {}"]);
    let text: String = (0..64_000).map(|number| format!("{number:0998}\n")).collect();
    fs::write(flow.path("input"), &text).unwrap();
    // The two handles share their position, which shows how much the process has read.
    let mut input = File::open(flow.path("input")).unwrap();
    let mut child = flow.run_command().stdin(input.try_clone().unwrap()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdout, mut delivered) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    stdout.read_line(&mut delivered).unwrap();
    Process(child.id()).terminate();
    stdout.read_to_string(&mut delivered).unwrap();
    assert!(child.wait().unwrap().success());

    let cut: String = flow.dead_letters().iter().map(|letter| letter["content"].as_str().unwrap()).collect();
    assert!(delivered + &cut == text[..input.stream_position().unwrap() as usize]);
}
