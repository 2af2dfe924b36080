use weirline_tests::{Flow, send};

const READ: &str = "name: read, readStdin: {}";
const LISTEN: &str = "name: listen, listenTcp: {port: 5140}";
const PRINT: &str = "name: print, writeStdout: {}";

#[test]
fn bins_close_by_count_and_size_and_keep_what_their_messages_share() {
    let flow = Flow::of(&[
        READ,
        "name: key, dropOutputs: [unmatched], extractText: {attributes: {key: ^.}}",
        "name: merge, mergeContent: {byAttribute: key, maxMessages: 3, maxBytes: 9, maxAge: 1h, demarcator: +}",
        "name: label, replaceText: {append: ' ${key} ${merge.count} ${line.number}'}",
        PRINT,
    ]);
    let expected = ["a1+a2+a3 a 3 ", "b1 b 1 2", "b23456789 b 1 5", "a4 a 1 6"];
    assert_eq!(flow.run_once("a1\nb1\na2\na3\nb23456789\na4").lines(0), expected);
}

#[test]
fn order_holds_through_two_merges_of_many_batches() {
    let input: String = (0..100_000).map(|number| format!("{number}\n")).collect();
    let merges = ["name: a, mergeContent: {maxMessages: 7}", "name: b, mergeContent: {}"];
    assert!(Flow::of(&[READ, merges[0], merges[1], PRINT]).run_once(&input).stdout == input.as_bytes());
}

#[test]
fn a_bin_closes_by_its_age() {
    let flow = Flow::of(&[LISTEN, "name: merge, mergeContent: {maxAge: 50ms}", PRINT]);
    let worker = flow.start();
    send(flow.listener(), "a\n");
    worker.wait_for("the merged message", |metrics| metrics.succeeded("print") == 1);
}

#[test]
fn what_is_held_survives_a_kill_and_is_flushed_once_by_a_stop() {
    let flow = Flow::of(&[LISTEN, "name: merge, mergeContent: {maxAge: 1h, demarcator: +}", PRINT]);
    for (line, count) in [("a\n", 1), ("b\n", 2)] {
        let worker = flow.start();
        send(flow.listener(), line);
        worker.wait_for("the lines to be held", |metrics| metrics.get("messages_in_total", &["merge"]) == count);
        if count == 2 {
            assert_eq!(worker.stop(), "a+b\n");
        }
    }
    assert!(flow.run_once("").lines(0).is_empty());
}

#[test]
fn a_merged_message_that_fails_is_replayed_after_the_merge() {
    let steps = [READ, "name: mark, replaceText: {prepend: '>'}", "name: merge, mergeContent: {demarcator: +}"];
    let flow = Flow::of(&[&steps[..], &["name: parse, convertRecord: {}", PRINT]].concat());
    assert!(flow.run_once("a\nb").lines(3).is_empty());
    flow.rewrite(&Flow::text_of(&[&steps[..], &[PRINT]].concat()));
    flow.replay_dead_letters();
    assert_eq!(flow.run_once("").lines(0), [">a+>b"]);
}

#[test]
fn many_bins_are_closed_early_rather_than_outgrow_the_budget() {
    let make = "name: make, generate: {count: 300000, interval: 1h, attributes: {n: '${nextInt()}'}, text: \"${n:padLeft(1000)}\"}";
    let flow = Flow::of(&[make, "name: merge, mergeContent: {byAttribute: 'n', maxAge: 1h}", "name: end, discard: {}"]);
    let worker = flow.start();
    worker.wait_for("most to be passed on", |metrics| metrics.succeeded("end") > 280_000);
    assert!(worker.peak_memory_bytes() < 128 << 20, "{}", worker.peak_memory_bytes());
}
