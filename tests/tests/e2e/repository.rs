//! What a repository keeps over edits of the flow, and the commands that work on it.

use std::fs;
use std::process::Command;

use weirline_tests::{Flow, Worker, files_in, http, output_of, require, root, send};

const PRINT: &str = "name: print, writeStdout: {}";

fn contents(flow: &Flow) -> Vec<String> {
    flow.dead_letters().iter().map(|letter| letter["content"].as_str().unwrap().into()).collect()
}

/// Leaves the lines in the queue of a listener with this name.
fn queue_up(flow: &Flow, name: &str, lines: &str) {
    flow.rewrite(&(Flow::text_of(&[&format!("name: {name}, listenTcp: {{port: 5140}}"), PRINT]) + "  suspend: true\n"));
    let worker = flow.start();
    send(flow.listener(), lines);
    worker.wait_for("the lines", |metrics| {
        metrics.get("queue_synced_messages_total", &[]) == lines.lines().count() as u64
    });
    assert_eq!(worker.stop(), "");
}

#[test]
fn a_renamed_listener_keeps_its_queue() {
    let flow = Flow::of(&[]);
    queue_up(&flow, "old", "a\nb\n");
    let renamed = Flow::text_of(&["name: new, renamedFrom: old, listenTcp: {port: 5140}", PRINT]);
    flow.rewrite(&renamed);
    assert_eq!(flow.run_once("").lines(0), ["a", "b"]);

    // The edit is rolled back, and then made again.
    queue_up(&flow, "old", "c\n");
    flow.rewrite(&renamed);
    assert_eq!(flow.run_once("").lines(0), ["c"]);
}

#[test]
fn a_queue_whose_listener_has_left_becomes_dead_letters_that_can_be_replayed() {
    let flow = Flow::of(&[]);
    queue_up(&flow, "old", "a\nb\n");
    flow.rewrite(&Flow::text_of(&["name: new, listenTcp: {port: 5140}", PRINT]));
    assert!(flow.run_once("").lines(3).is_empty());
    assert_eq!(contents(&flow), ["a", "b"]);

    flow.execute(&["dead-letters", "replay", "--data", "data"]).lines(0);
    flow.rewrite(&Flow::text_of(&["name: new, renamedFrom: old, listenTcp: {port: 5140}", PRINT]));
    assert_eq!(flow.run_once("").lines(0), ["a", "b"]);
    assert!(flow.dead_letters().is_empty());
}

#[test]
fn a_running_flow_lists_replays_and_discards_its_dead_letters() {
    let flow = Flow::of(&["name: listen, listenTcp: {port: 5140, reader: {json: {}}}", PRINT]);
    let worker = flow.start();
    send(flow.listener(), "a\nb\nc\nd\n");
    worker.wait_for("the dead letters", |metrics| metrics.get("dead_letters", &[]) == 4);
    worker.stop();

    flow.rewrite(&Flow::text_of(&["name: listen, listenTcp: {port: 5140}", PRINT]));
    let worker = flow.start();
    let admin = format!("--admin=localhost:{}", worker.admin_port);
    let command = |arguments: &[&str]| flow.execute(&[&["dead-letters"], arguments, &[&admin]].concat());
    command(&["discard"]).lines(2);
    command(&["discard", "--id", "2"]).lines(0);
    command(&["replay", "--id", "1,4"]).lines(0);
    worker.wait_for("the replay", |metrics| metrics.succeeded("print") == 2 && metrics.get("dead_letters", &[]) == 1);
    assert!(matches!(command(&["list"]).lines(0)[..], [line] if line.contains(r#""content":"c""#)));
    assert!(flow.execute(&["dead-letters", "replay", "--data", "data"]).stderr.contains("use --admin"));

    // As a web page would send them.
    for headers in
        [["Host: localhost", "Content-Type: text/plain"], ["Host: rebound.example", "Content-Type: application/json"]]
    {
        assert!(http(worker.admin_port, "POST /dead-letters/discard", &headers, b"{}").unwrap().contains(" 403 "));
    }
    assert_eq!(worker.stop(), "a\nd\n");
    assert_eq!(contents(&flow), ["c"]);
}

#[test]
fn full_dead_letters_push_back_until_some_are_discarded() {
    let steps = ["name: listen, listenTcp: {port: 5140, reader: {json: {}}}", PRINT];
    let flow = Flow::new(&(Flow::text_of(&steps) + "  workers: {storage: {maxDeadLetterBytes: 1}}\n"));
    let worker = flow.start();
    send(flow.listener(), "first\n");
    worker.wait_for("the first", |metrics| metrics.get("dead_letters", &[]) == 1);
    send(flow.listener(), "second\n");
    worker.wait_for_log("no room for more dead letters");
    flow.execute(&["dead-letters", "discard", "--all", &format!("--admin=127.0.0.1:{}", worker.admin_port)]).lines(0);
    worker.wait_for("the second", |metrics| metrics.get("dead_letters_total", &[]) == 2);
    assert_eq!(contents(&flow), ["second"]);
}

#[test]
fn a_full_disk_pushes_back_and_can_still_be_emptied() {
    let can_mount = Command::new("unshare").args(["--mount", "true"]).status().is_ok_and(|status| status.success());
    require!(can_mount, "it needs root, to mount a small disk");
    let steps =
        ["name: listen, listenHttp: {port: 5140, reader: {json: {}}}", "name: keep, putFile: {directory: blocked/out}"];
    let flow = Flow::of(&steps);
    fs::write(flow.path("blocked"), "a file, where the sink needs a directory").unwrap();
    let (run, mut confined) = (flow.run_command(), Command::new("unshare"));
    confined.args(["--mount", "sh", "-c", "mkdir data && mount -t tmpfs -o size=16m tmpfs data && exec \"$@\"", "sh"]);
    confined.current_dir(flow.path("")).arg(run.get_program()).args(run.get_args());
    let worker = Worker::start(confined);

    let body = format!("{{\"text\":\"{}\"}}", "x".repeat(100_000));
    let posts = |body: &str| http(flow.port, "POST /", &[], body.as_bytes()).unwrap().contains(" 200 ");
    assert!(posts(&body) && posts("a dead letter"));
    let accepted = 1 + (0..1_000).take_while(|_| posts(&body)).count();
    assert!((50..160).contains(&accepted), "{accepted}");
    fs::remove_file(flow.path("blocked")).unwrap();
    worker.wait_for("the queue to empty", |metrics| metrics.get("queue_messages", &[]) == 0);
    assert_eq!((files_in(&flow.path("blocked")).len(), worker.metrics().get("dead_letters", &[])), (accepted, 1));
    weirline_tests::wait_for("room again", || posts(&body));
}

#[test]
fn verify_finds_damage_and_a_run_goes_round_it() {
    let flow = Flow::of(&[]);
    for lines in ["a\n", "damaged\nwith it\n", "b\n"] {
        queue_up(&flow, "listen", lines);
    }
    assert_eq!(flow.execute(&["repository", "verify", "data"]).lines(0)[0], "queue listen: 4 messages, none damaged");
    let segment = &files_in(&flow.path("data/queues"))[1];
    let mut bytes = fs::read(segment).unwrap();
    bytes[50] ^= 1;
    fs::write(segment, bytes).unwrap();
    assert!(flow.execute(&["repository", "verify", "data"]).lines(1)[0].contains("2 of them damaged"));

    flow.rewrite(&Flow::text_of(&["name: listen, listenTcp: {port: 5140}", PRINT]));
    let worker = flow.start();
    worker.wait_for("the rest", |metrics| {
        metrics.succeeded("print") == 2 && metrics.get("queue_damaged_messages_total", &[]) == 2
    });
    assert_eq!(worker.stop(), "a\nb\n");
}

/// The fixture is never written again. A later format must open it, or migrate it.
#[test]
fn a_repository_of_format_1_opens_whole() {
    let fixture = root().join("tests/fixtures/format-1");
    let flow = Flow::new(&fs::read_to_string(fixture.join("flow.yaml")).unwrap());
    output_of(Command::new("cp").arg("-R").arg(fixture.join("data")).arg(flow.path("data")), "");
    flow.execute(&["repository", "verify", "data"]).lines(0);
    let letters = flow.execute(&["dead-letters", "list", "--data", "data"]);
    assert_eq!(
        letters.lines(0),
        fs::read_to_string(fixture.join("dead-letters.jsonl")).unwrap().lines().collect::<Vec<_>>()
    );

    // The flow's sink names each file for the message's attributes.
    flow.run_once("").lines(3);
    let describe = |file: &std::path::PathBuf| {
        format!("{} {}", file.file_name().unwrap().display(), fs::read_to_string(file).unwrap())
    };
    let found: Vec<String> = files_in(&flow.path("out")).iter().map(describe).collect();
    assert_eq!(found, fs::read_to_string(fixture.join("files.txt")).unwrap().lines().collect::<Vec<_>>());
}
