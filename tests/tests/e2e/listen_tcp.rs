use std::io::{Read, Write};
use std::net::TcpStream;

use weirline_tests::{Flow, root, send};

const LISTEN: &str = "name: listen, listenTcp: {port: 5140}";
const PRINT: &str = "name: print, writeStdout: {}";

#[test]
fn the_quickstart_does_what_the_readme_shows() {
    let flow = Flow::example("quickstart");
    let worker = flow.start();
    send(flow.listener(), std::fs::read(root().join("examples/payments.jsonl")).unwrap());
    worker.wait_for("the payments", |metrics| metrics.succeeded("print") == 2);
    let printed = worker.stop();
    assert!(include_str!("../../../README.md").contains(&printed), "{printed}");
    assert_eq!(flow.dead_letters().len(), 1);
}

#[test]
fn the_last_line_needs_no_newline() {
    let flow = Flow::of(&[LISTEN, PRINT]);
    let worker = flow.start();
    send(flow.listener(), "one\n\ntwo");
    worker.wait_for("both lines", |metrics| metrics.succeeded("print") == 2);
    assert_eq!(worker.stop(), "one\ntwo\n");
}

#[test]
fn an_oversized_line_is_one_dead_letter() {
    let flow = Flow::of(&[LISTEN, PRINT]);
    let worker = flow.start();
    send(flow.listener(), format!("before\n{}\nafter\n", "x".repeat(40 << 20)));
    worker.wait_for("the other lines", |metrics| metrics.succeeded("print") == 2);
    assert_eq!(worker.stop(), "before\nafter\n");
    let [letter] = &flow.dead_letters()[..] else { panic!("expected one dead letter") };
    assert!(letter["reason"].as_str().unwrap().contains("longer than"));
}

#[test]
fn a_stop_closes_its_half_and_keeps_what_still_comes() {
    let flow = Flow::of(&[LISTEN, PRINT]);
    let worker = flow.start();
    let mut sender = TcpStream::connect(flow.listener()).unwrap();
    sender.write_all(b"early\nla").unwrap();
    worker.wait_for("the first line", |metrics| metrics.succeeded("print") == 1);
    worker.terminate();
    assert_eq!(sender.read(&mut [0]).unwrap(), 0);
    sender.write_all(b"te\n").unwrap();
    drop(sender);
    assert_eq!(worker.finish(), "early\n");
    assert_eq!(flow.run_once("").lines(0), ["late"]);
}

#[test]
fn a_full_queue_holds_the_sender_back() {
    let flow =
        Flow::of(&["name: listen, listenTcp: {port: 5140, maxQueueBytes: 1Mi}", "name: out, publishKafka: {topic: t}"]);
    let worker = flow.start();
    let mut sender = TcpStream::connect(flow.listener()).unwrap();
    sender.set_write_timeout(Some(std::time::Duration::from_secs(1))).unwrap();
    assert!(sender.write_all("a line\n".repeat(20_000_000).as_bytes()).is_err());
    assert!((1 << 20..20 << 20).contains(&worker.metrics().get("queue_bytes", &[])));
}
