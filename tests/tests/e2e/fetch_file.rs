use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use weirline_tests::{Flow, files_in, output_of, wait_for};

use crate::list_files::{ledger, list_step, put, sorted};

const PRINT: &str = "name: out, writeStdout: {}";

fn fetching(settings: &str, steps: &[&str]) -> Flow {
    Flow::of(&[&[&*list_step(""), &format!("name: fetch, fetchFile: {{{settings}}}")], steps].concat())
}

fn names_in(flow: &Flow, directory: &str) -> Vec<String> {
    let root = flow.path(directory);
    files_in(&root).iter().map(|path| path.strip_prefix(&root).unwrap().display().to_string()).collect()
}

fn gzip(flow: &Flow, path: &str) {
    output_of(Command::new("gzip").arg("-1").arg(flow.path(path)), "");
}

fn numbers(count: usize) -> String {
    (0..count).map(|number| format!("{{\"n\":{number}}}\n")).collect()
}

#[test]
fn records_come_in_order_with_their_files_attributes_and_the_file_is_then_moved() {
    let tag = "name: tag, updateRecord: {updates: [{path: /n, value: '${filename}:${line.number}:${field.value}'}]}";
    let flow = fetching("reader: {json: {}}, afterDelivery: {moveTo: 'in/done/${path}'}", &[tag, PRINT]);
    put(flow.path("in/x/a"), numbers(100_000));
    gzip(&flow, "in/x/a");
    put(flow.path("in/empty"), "");
    let expected = (0..100_000).map(|number| format!(r#"{{"n":"a.gz:{}:{number}"}}"#, number + 1));
    assert!(flow.run_once("").lines(0).into_iter().eq(expected));
    assert_eq!(names_in(&flow, "in"), ["done/empty", "done/x/a.gz"]);

    // It has the name, size and time of the one before, and that one is in its way.
    put(flow.path("in/empty"), "");
    assert!(flow.run_once("").lines(0).is_empty(), "what has been moved within the tree is not listed");
    let names = names_in(&flow, "in");
    assert!(names.len() == 3 && names[1].starts_with("done/empty-"), "{names:?}");
}

#[test]
fn without_a_reader_a_file_is_copied_byte_for_byte() {
    let flow =
        fetching("maxBytes: 1Mi, afterDelivery: {delete: true}", &["name: out, putFile: {directory: 'out/${path}'}"]);
    put(flow.path("in/x/a"), numbers(1000));
    gzip(&flow, "in/x/a");
    put(flow.path("in/large"), vec![0; (1 << 20) + 1]);
    let packed = fs::read(flow.path("in/x/a.gz")).unwrap();
    flow.run_once("").lines(3);
    assert_eq!(fs::read(flow.path("out/x/a.gz")).unwrap(), packed);
    assert_eq!((names_in(&flow, "in"), ledger(&flow)), (vec!["large".into()], vec!["in/large failed".into()]));
    assert!(flow.dead_letter_reasons()[0].contains("`maxBytes` is 1Mi"));
    assert!(flow.run_once("").lines(0).is_empty(), "a file that failed is not tried again");

    flow.rewrite(&fs::read_to_string(flow.path("flow.yaml")).unwrap().replace("1Mi", "2Mi"));
    flow.replay_dead_letters();
    flow.run_once("").lines(0);
    assert_eq!((names_in(&flow, "in").len(), names_in(&flow, "out")), (0, vec!["large".into(), "x/a.gz".into()]));
}

#[test]
fn a_bad_row_fails_alone_and_a_damaged_file_stays() {
    let flow = fetching("reader: {csv: {}}, afterDelivery: {delete: true}", &[PRINT]);
    put(flow.path("in/good"), "a,b\n1,2\n");
    put(flow.path("in/row"), "a,b\n3,4\n5,6,7\n8,9");
    put(flow.path("in/cut"), b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b");
    let expected = [r#"{"a":"1","b":"2"}"#, r#"{"a":"3","b":"4"}"#, r#"{"a":"8","b":"9"}"#];
    assert_eq!(sorted(flow.run_once("").lines(3)), expected);
    assert_eq!(ledger(&flow), ["in/cut failed", "in/row failed"]);
    assert_eq!(names_in(&flow, "in"), ["cut", "row"]);
    let letters = flow.dead_letters();
    let letter = |name: &str| letters.iter().find(|letter| letter["attributes"]["filename"] == name).unwrap();
    assert!(letter("cut")["reason"].as_str().unwrap().starts_with("cannot decompress the file"));
    assert_eq!(
        (&letter("row")["content"], &letter("row")["attributes"]["line.number"]),
        (&"5,6,7".into(), &"3".into())
    );
}

#[test]
fn a_step_can_read_both_kinds_of_failure_and_a_failed_row_replays_by_itself() {
    let steps = ["name: drop, discard: {}", "name: out, from: [fetch.failure], writeStdout: {}"];
    let flow = fetching("reader: {json: {}}", &steps);
    put(flow.path("in/row"), "{}\n{oops\n{}\n");
    put(flow.path("in/cut"), b"\x1f\x8b\x08\0");
    assert_eq!(sorted(flow.run_once("").lines(0)), ["cut", "{oops"]);

    let query = |cast: &str| {
        format!(
            "name: q, queryRecord: {{queries: {{success: 'SELECT {cast} AS a FROM FLOWFILE'}}}}, dropOutputs: [unmatched]"
        )
    };
    let flow = fetching("reader: {csv: {}}", &[&query("CAST(a AS INT)"), PRINT]);
    put(flow.path("in/a"), "a\n1\nx\n");
    assert_eq!(flow.run_once("").lines(3), [r#"{"a":1}"#]);
    flow.rewrite(&fs::read_to_string(flow.path("flow.yaml")).unwrap().replace("CAST(a AS INT)", "a"));
    flow.replay_dead_letters();
    assert_eq!(flow.run_once("").lines(0), [r#"{"a":"x"}"#]);
}

#[test]
fn a_move_that_fails_is_tried_again_without_a_second_delivery() {
    let flow = fetching("afterDelivery: {moveTo: done}", &[PRINT]);
    put(flow.path("in/a"), "content");
    put(flow.path("done"), "a file in the way");
    let worker = flow.start();
    worker.wait_for("several tries", |metrics| metrics.get("retries_total", &["list"]) > 1);
    fs::remove_file(flow.path("done")).unwrap();
    wait_for("the move", || flow.path("done/a").exists());
    assert_eq!(worker.stop(), "content\n");
}

#[test]
fn a_file_stays_until_every_branch_has_its_ack_and_those_that_are_routed_away_stay() {
    let flow = Flow::of(&[
        &list_step(""),
        "name: route, routeOnAttribute: {routes: {success: '${filename:equals(\"a\")}'}}, dropOutputs: [unmatched]",
        "name: fetch, fetchFile: {afterDelivery: {delete: true}}",
        PRINT,
        "name: audit, from: [list], putFile: {directory: audit, roll: {maxAge: 1h}}",
    ]);
    ["a", "b"].iter().for_each(|name| put(flow.path("in").join(name), name));
    let worker = flow.start();
    worker.wait_for("the content", |metrics| metrics.succeeded("out") == 1);
    assert_eq!(names_in(&flow, "in"), ["a", "b"]);
    assert_eq!(worker.stop(), "a\n");
    assert_eq!((names_in(&flow, "in"), ledger(&flow)), (vec!["b".into()], vec!["in/b finished".into()]));
}

#[test]
fn more_files_than_are_claimed_at_once_pass_a_sink_that_holds_its_acks() {
    let flow = fetching("reader: {lines: {}}", &["name: out, putFile: {directory: out, roll: {maxAge: 1h}}"]);
    (0..10_000).for_each(|number| put(flow.path(&format!("in/{}/{number}", number % 10)), number.to_string()));
    flow.run_once("").lines(0);
    let files = files_in(&flow.path("out"));
    let text: String = files.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    assert_eq!((text.lines().count(), BTreeSet::from_iter(text.lines()).len()), (10_000, 10_000));
}

#[test]
fn a_stop_in_the_middle_of_a_file_resumes_with_nothing_twice() {
    let (flow, text) = (fetching("reader: {json: {}}", &[PRINT]), numbers(2_000_000));
    put(flow.path("in/a"), &text);
    let worker = flow.start();
    worker.wait_for("some records", |metrics| metrics.succeeded("out") > 0);
    let first = worker.stop();
    assert!([first.as_bytes(), &flow.run_once("").stdout].concat() == text.as_bytes());
}

#[test]
fn a_position_does_not_outlive_its_reader() {
    let (flow, text) = (fetching("reader: {json: {}}, maxBytes: 64Mi", &[PRINT]), numbers(2_000_000));
    put(flow.path("in/a"), &text);
    let worker = flow.start();
    worker.wait_for("some records", |metrics| metrics.succeeded("out") > 0);
    let first = worker.stop();
    flow.rewrite(&fs::read_to_string(flow.path("flow.yaml")).unwrap().replace("reader: {json: {}}, ", ""));
    assert!(flow.run_once("").stdout.starts_with(text.as_bytes()) || first == text);
}

#[test]
fn the_records_before_a_files_damage_are_delivered() {
    let (flow, text) = (fetching("reader: {json: {}}", &[PRINT]), numbers(5000));
    put(flow.path("a"), &text);
    gzip(&flow, "a");
    let packed = fs::read(flow.path("a.gz")).unwrap();
    put(flow.path("in/a.gz"), &packed[..packed.len() - 100]);
    let run = flow.run_once("");
    assert!(run.lines(3).len() > 4000 && text.as_bytes().starts_with(&run.stdout));
}

#[test]
fn a_move_that_a_link_leads_back_into_the_tree_is_refused() {
    let flow = fetching("afterDelivery: {moveTo: link/done}", &[PRINT]);
    put(flow.path("in/a"), "content");
    std::os::unix::fs::symlink("in", flow.path("link")).unwrap();
    let run = flow.run_once("");
    assert!(run.lines(1) == ["content"] && run.stderr.contains("it would be listed again"), "{}", run.stderr);
    assert_eq!(ledger(&flow), ["in/a delivered"]);
}

#[test]
fn flows_that_could_not_keep_their_promises_are_refused() {
    let (list, fetch) = (list_step(""), "name: fetch, fetchFile: {}");
    let cases: [(&[&str], &str); 5] = [
        (&["name: in, readStdin: {}", fetch], "must get its messages from one `listFiles`"),
        (&[&list, "name: merge, mergeContent: {}", fetch], "must get its messages from one `listFiles`"),
        (
            &[&list, fetch, "name: drop, discard: {}", "name: again, from: [list], fetchFile: {}"],
            "has a `fetchFile` already",
        ),
        (
            &[&list, "name: fetch, fetchFile: {afterDelivery: {moveTo: './in/${path}'}}"],
            "other than the one that is listed",
        ),
        (&[&list_step("service: k")], "no `sftp` service named `k`"),
    ];
    for (steps, expected) in cases {
        let run = Flow::of(&[steps, &[PRINT]].concat()).execute(&["check", "flow.yaml"]);
        assert!(run.lines(1).is_empty() && run.stderr.contains(expected), "{}", run.stderr);
    }
}
