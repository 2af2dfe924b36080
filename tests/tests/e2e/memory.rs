//! No sender can take the worker over its budget.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use weirline_tests::{Flow, Worker, require, send};

const LISTEN: &str = "name: listen, listenSyslog: {protocol: tcp, port: 5514}";
const LINE: &str = "<134>1 2027-01-02T00:00:00Z web app 1 - [meta seq=\"1\"] an ordinary line of an ordinary length\n";

#[track_caller]
fn assert_within_budget(what: &str, worker: &Worker) {
    let (peak, budget) = (worker.peak_memory_bytes(), worker.metrics().get("memory_budget_bytes", &[]));
    println!("{what}: peak memory {} MiB of a budget of {} MiB", peak >> 20, budget >> 20);
    assert!(peak < budget);
}

#[test]
fn ten_thousand_idle_connections_beside_a_busy_one() {
    let (_, most_files) = getrlimit(Resource::RLIMIT_NOFILE).unwrap();
    require!(most_files > 11_000, "it needs a hard limit of 11,000 open files");
    let flow = Flow::of(&[LISTEN, "name: keep, putFile: {directory: out, roll: {maxAge: 1s}}"]);
    let worker = flow.start();
    setrlimit(Resource::RLIMIT_NOFILE, most_files, most_files).unwrap();
    let connect = |_| {
        let mut stream = TcpStream::connect(flow.listener()).unwrap();
        stream.write_all(LINE.as_bytes()).map(|()| stream).unwrap()
    };
    let _idle: Vec<TcpStream> = (0..10_000).map(connect).collect();
    worker.wait_for("the connections", |metrics| metrics.get("connections", &[]) == 10_000);
    send(flow.listener(), LINE.repeat(1_000_000));
    worker.wait_for("every line", |metrics| metrics.succeeded("keep") == 1_010_000);
    assert_within_budget("10,000 connections", &worker);
}

#[test]
fn an_endless_line_and_slow_senders_leave_room_for_the_others() {
    let flow = Flow::of(&[LISTEN, "name: end, discard: {}"]);
    let (worker, megabyte) = (flow.start(), vec![b'x'; 1 << 20]);
    let mut endless = TcpStream::connect(flow.listener()).unwrap();
    (0..500).for_each(|_| endless.write_all(&megabyte).unwrap());

    // Together these would be three times the budget.
    let start_a_long_line = |_| {
        let mut stream = TcpStream::connect(flow.listener()).unwrap();
        stream.set_write_timeout(Some(Duration::from_millis(5))).unwrap();
        _ = stream.write_all(b"<13>").and_then(|()| stream.write_all(&megabyte));
        stream
    };
    let slow: Vec<TcpStream> = (0..400).map(start_a_long_line).collect();
    send(flow.listener(), LINE.repeat(10_000));
    worker.wait_for("the ordinary lines", |metrics| metrics.succeeded("end") == 10_000);
    drop(slow);
    worker.wait_for("the long lines", |metrics| metrics.succeeded("end") == 10_400);
    assert_within_budget("long lines", &worker);
    assert_eq!(flow.dead_letters().len(), 1);
}

#[test]
fn a_blocked_sink_fills_the_disk_and_not_the_memory() {
    let flow = Flow::of(&[LISTEN, "name: out, publishKafka: {topic: t}"]);
    let worker = flow.start();
    send(flow.listener(), LINE.repeat(4_000_000));
    worker.wait_for("every line to be queued", |metrics| metrics.get("queue_messages", &[]) == 4_000_000);
    assert_within_budget("a blocked sink", &worker);
}
