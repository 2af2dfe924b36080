//! `examples/syslog.yaml`, with real senders.

use std::fs;
use std::io::Write;
use std::net::{TcpStream, UdpSocket};
use std::process::Command;

use serde_json::Value;
use weirline_tests::{Authority, Flow, Kafka, Rsyslog, files_in, has_tool, output_of, require, require_servers};

use crate::tls;

fn archived(flow: &Flow, directory: &str) -> Vec<Value> {
    let text: String = files_in(&flow.path(directory)).iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn logger_reaches_the_archive_and_errors_reach_kafka() {
    require_servers!();
    require!(has_tool("logger"), "it needs logger");
    let kafka = Kafka::start(&[]);
    let flow = Flow::example("syslog").with_kafka(&kafka).with("--param=archive=archive");
    let worker = flow.start();
    let ways = ["--udp --rfc3164", "--udp --rfc5424", "--tcp --rfc3164", "--tcp --rfc5424", "--tcp --octet-count"];
    for way in ways {
        let arguments = format!("--server 127.0.0.1 --port {} --tag app --prio-prefix {way}", flow.port);
        output_of(Command::new("logger").args(arguments.split(' ')), &format!("<14>fine {way}\n<11>broken {way}\n"));
    }
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    for datagram in [&b"<14>1 - ../../escaped app - - - out"[..], b"<38>Operator signed in", b"hello \xFF"] {
        udp.send_to(datagram, flow.listener()).unwrap();
    }
    worker.wait_for("every line", |metrics| {
        metrics.get("messages_in_total", &["archive"]) == 12 && metrics.succeeded("alert") == 5
    });
    worker.stop();

    let mut messages: Vec<String> =
        archived(&flow, "archive").iter().map(|record| record["message"].as_str().unwrap().into()).collect();
    let mut expected: Vec<String> =
        ways.iter().flat_map(|way| [format!("fine {way}"), format!("broken {way}")]).collect();
    expected.extend(["out", "Operator signed in"].map(String::from));
    messages.sort();
    expected.sort();
    assert_eq!(messages, expected);
    assert_eq!(archived(&flow, "archive/%2E%2E/%2E%2E/escaped")[0]["hostname"], "../../escaped");
    assert_eq!(archived(&flow, "archive/127.0.0.1")[0]["message"], "Operator signed in");
    let errors = kafka.consume("errors");
    assert!(
        errors.len() == 5 && errors.iter().all(|line| line.contains(r#""severity":3"#) && line.contains("broken")),
        "{errors:?}"
    );

    let [letter] = &flow.dead_letters()[..] else { panic!("expected one dead letter") };
    assert_eq!(
        (&letter["content"]["base64"], &letter["attributes"]["syslog.valid"]),
        (&"aGVsbG8g/w==".into(), &"false".into())
    );
}

#[test]
fn rsyslog_delivers_in_order_by_each_of_its_ways() {
    require!(has_tool("rsyslogd") && has_tool("openssl"), "it needs rsyslog with its RELP and GnuTLS modules");
    const COUNT: usize = 5_000;
    let authority = Authority::new("ca");
    let (certificate, key) = authority.issue("sender");
    let forward = r#"type="omfwd" protocol="tcp""#;
    let secure = r#"StreamDriver="gtls" StreamDriverMode="1" StreamDriverAuthMode="x509/certvalid""#;
    let ways = [
        ("listenSyslog: {protocol: tcp, port: 5514}".to_string(), forward.to_string()),
        (
            "listenSyslog: {protocol: tcp, port: 5514}".into(),
            format!(r#"{forward} TCP_Framing="octet-counted" template="RSYSLOG_SyslogProtocol23Format""#),
        ),
        (
            format!("listenSyslog: {{protocol: tcp, port: 5514, {}}}", tls::settings("required")),
            format!("{forward} {secure}"),
        ),
        ("listenRelp: {port: 5514, reader: {syslog: {}}}".into(), r#"type="omrelp""#.into()),
    ];
    for (listener, action) in ways {
        let archive = "name: archive, putFile: {directory: 'archive/${syslog.hostname}', roll: {maxAge: 100ms}}";
        let flow = Flow::of(&[&format!("name: listen, {listener}"), archive]);
        tls::install(&flow, &authority);
        let worker = flow.start();
        fs::write(flow.path("input"), (0..COUNT).map(|number| format!("line {number}\n")).collect::<String>()).unwrap();
        let _rsyslog = Rsyslog::start(&format!(
            r#"global(localHostname="relay" DefaultNetstreamDriverCAFile={:?})
            global(DefaultNetstreamDriverCertFile={certificate:?} DefaultNetstreamDriverKeyFile={key:?})
            module(load="imfile")
            module(load="omrelp")
            ruleset(name="out") {{ action({action} target="127.0.0.1" port="{}") }}
            input(type="imfile" file={:?} tag="app:" ruleset="out")"#,
            authority.certificate(),
            flow.port,
            flow.path("input"),
        ));
        worker.wait_for(&action, |metrics| metrics.succeeded("archive") == COUNT as u64);
        for (number, record) in archived(&flow, "archive/relay").iter().enumerate() {
            assert_eq!(
                (&record["appName"], &record["message"]),
                (&"app".into(), &format!("line {number}").into()),
                "{action}"
            );
        }
        assert_eq!(archived(&flow, "archive/relay").len(), COUNT);
    }
}

#[test]
fn counted_frames_may_come_a_byte_at_a_time_and_parameters_are_attributes() {
    let route = "name: route, routeOnAttribute: {routes: {ours: \"${syslog.structuredData.x@1.p:equals('a]b')}\"}}";
    let steps = ["name: listen, listenSyslog: {protocol: tcp, port: 5514}", route];
    let flow = Flow::of(
        &[
            &steps[..],
            &["name: print, from: [route.unmatched], writeStdout: {}", "name: ours, from: [route.ours], discard: {}"],
        ]
        .concat(),
    );
    let worker = flow.start();
    let mut sender = TcpStream::connect(flow.listener()).unwrap();
    sender.set_nodelay(true).unwrap();
    for byte in b"7 <13>a\nb5 <13>c<13>1 - h a - - [x@1 p=\"a\\]b\"] m\n" {
        sender.write_all(&[*byte]).unwrap();
    }
    drop(sender);
    worker.wait_for("all three", |metrics| (metrics.succeeded("print"), metrics.succeeded("ours")) == (2, 1));
    let messages: Vec<Value> =
        worker.stop().lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["message"].take()).collect();
    assert_eq!(messages, ["a\nb", "c"]);
}
