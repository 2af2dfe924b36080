use std::io::{Read, Write};
use std::net::TcpStream;

use weirline_tests::{Flow, require, root, send};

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
fn an_oversized_message_is_one_dead_letter() {
    let flow = Flow::of(&["name: listen, listenSyslog: {protocol: tcp, port: 5140, maxMessageBytes: 100}", PRINT]);
    let worker = flow.start();
    send(flow.listener(), format!("{}\n<13>ok\n", "<13>".repeat(75)));
    worker.wait_for("the other line", |metrics| {
        metrics.succeeded("print") == 1 && metrics.get("dead_letters_total", &[]) == 1
    });
    assert!(worker.stop().ends_with("\"message\":\"ok\"}\n"));
    let [letter] = &flow.dead_letters()[..] else { panic!("expected one dead letter") };
    assert_eq!(letter["reason"], "the message is longer than 100 bytes; this is its start");
}

#[test]
fn a_proxy_header_names_the_sender_and_ipv6_works() {
    let flow = Flow::of(&[
        "name: listen, listenTcp: {port: 5140, proxyProtocol: true, delimiter: '|', reader: {json: {}}}",
        PRINT,
    ]);
    let worker = flow.start();
    let has_ipv6 = TcpStream::connect(("::1", flow.port)).is_ok();
    require!(has_ipv6, "it needs IPv6 on the loopback");
    let binary = b"\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0c\xc0\0\x02\x09\xc0\0\x02\x01\0\x01\0\x02b|";
    send(flow.listener(), "PROXY TCP6 2001:db8::7 2001:db8::1 1 2\r\na|");
    send(flow.listener(), binary);
    send(("::1", flow.port), "PROXY UNKNOWN\r\nc|");
    send(flow.listener(), "no header|");
    worker.wait_for("all four", |metrics| {
        metrics.get("dead_letters_total", &[]) == 3 && metrics.get("connection_errors_total", &[]) == 1
    });
    let mut senders: Vec<String> =
        flow.dead_letters().iter().map(|l| format!("{} {}", l["content"], l["attributes"]["tcp.sender"])).collect();
    senders.sort();
    assert_eq!(senders, [r#""a" "2001:db8::7""#, r#""b" "192.0.2.9""#, r#""c" "::1""#]);
}

#[test]
fn a_connection_beyond_the_limit_waits_until_an_idle_one_is_closed() {
    let flow = Flow::of(&["name: listen, listenTcp: {port: 5140, maxConnections: 1, idleTimeout: 200ms}", PRINT]);
    let worker = flow.start();
    let mut idle = TcpStream::connect(flow.listener()).unwrap();
    send(flow.listener(), "second\n");
    assert_eq!(idle.read(&mut [0]).unwrap(), 0);
    assert_eq!(worker.metrics().succeeded("listen"), 0);
    drop(idle);
    worker.wait_for("the second connection", |metrics| metrics.succeeded("print") == 1);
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
