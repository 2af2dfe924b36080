//! The faults come from a small server of the test's own. TLS and the login are judged by a listener.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier, Mutex};
use std::time::Duration;
use std::{fs, thread};

use weirline_tests::{Authority, Flow, has_tool, require, send};

const READ: &str = "name: read, readStdin: {}";
const KEY: &str = "name: key, dropOutputs: [unmatched], extractText: {attributes: {key: '.*'}}";
const PRINT: &str = "name: print, writeStdout: {}";

/// `answer` takes a request's target, and gives a status and a body. Returns the port and the count of connections.
fn serve(answer: impl Fn(&str) -> (u16, String) + Send + Sync + 'static) -> (u16, Arc<AtomicUsize>) {
    let (listener, answer) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(answer));
    let (port, connections) = (listener.local_addr().unwrap().port(), Arc::new(AtomicUsize::new(0)));
    let counted = connections.clone();
    thread::spawn(move || {
        for (mut stream, answer) in listener.incoming().map(|stream| (stream.unwrap(), answer.clone())) {
            counted.fetch_add(1, SeqCst);
            let lines = BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok);
            thread::spawn(move || {
                for (status, body) in
                    lines.filter_map(|line| Some(answer(line.strip_prefix("GET ")?.split(' ').next()?)))
                {
                    _ = stream.write_all(
                        format!("HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes(),
                    );
                }
            });
        }
    });
    (port, connections)
}

fn get(port: u16, settings: &str) -> String {
    format!("name: get, invokeHttp: {{url: 'http://127.0.0.1:{port}/${{key}}'{settings}}}")
}

#[test]
fn requests_are_pooled_and_concurrent_and_their_responses_stay_in_order() {
    let together = Barrier::new(8);
    let (port, connections) = serve(move |target| {
        let number: usize = target[1..].parse().unwrap();
        if number < 8 {
            together.wait();
        }
        (200, format!("{number} {}", "x".repeat(20_000)))
    });
    let input: Vec<String> = (0..2_000).map(|number| number.to_string()).collect();
    let shorten = "name: shorten, replaceText: {regex: ' x+', replacement: ''}";
    assert!(Flow::of(&[READ, KEY, &get(port, ""), shorten, PRINT]).run_once(input.join("\n")).lines(0) == input);
    assert!(connections.load(SeqCst) < 200, "{connections:?}");
}

#[test]
fn busy_and_broken_servers_are_tried_again_and_a_refusal_fails_its_message() {
    let statuses = Mutex::new(vec![200, 401, 429, 503]);
    let (port, _) = serve(move |target| match target {
        "/flaky" => (statuses.lock().unwrap().pop().unwrap(), "at last".into()),
        "/large" => (200, "x".repeat(2000)),
        "/absent" => (404, "no such thing".into()),
        other => (200, other.into()),
    });
    let flow = Flow::of(&[READ, KEY, &get(port, ", maxResponseBytes: 1k"), PRINT]);
    assert_eq!(flow.run_once("flaky\nabsent\nlarge\n..\n../a b?c=#").lines(3), ["at last", "/..%2Fa%20b%3Fc%3D%23"]);
    let expected = [
        "the server answered 404 Not Found: no such thing",
        "the response is larger than 1000 bytes",
        "the URL: a segment of the path would be empty, `.` or `..`",
    ];
    assert_eq!(flow.dead_letter_reasons(), expected);
    assert_eq!(flow.dead_letters()[0]["attributes"]["invokehttp.status.code"], "404");
}

#[test]
fn with_a_concurrency_of_one_the_server_sees_the_order_too() {
    let seen = AtomicUsize::new(0);
    let (port, _) = serve(move |target| (200, (target[1..] == seen.fetch_add(1, SeqCst).to_string()).to_string()));
    let input: String = (0..9_000).map(|number| format!("{number}\n")).collect();
    let show = "name: show, replaceText: {replacement: '${inOrder}'}";
    let run =
        Flow::of(&[READ, KEY, &get(port, ", concurrency: 1, responseAttribute: inOrder"), show, PRINT]).run_once(input);
    assert!(run.lines(0) == ["true"; 9_000]);
}

#[test]
fn tls_is_checked_and_the_login_is_sent_but_not_logged() {
    require!(has_tool("openssl"), "it needs openssl");
    let secret = |key: &str| format!("{{secretKeyRef: {{name: s, key: {key}}}}}");
    let [ca, certificate, key, password] = ["ca", "certificate", "key", "password"].map(secret);
    let identity = format!("certificate: {certificate}, privateKey: {key}");
    let listen =
        format!("name: in, listenHttp: {{port: 5140, headers: [authorization], tls: {{{identity}, clientCa: {ca}}}}}");
    let server = Flow::of(&[&listen, "name: show, replaceText: {append: ' ${authorization} ${mime.type}'}", PRINT]);
    let post = |tls: &str| {
        let settings =
            format!("url: 'https://localhost:{}', method: POST, username: ann, password: {password}", server.port);
        let post = format!(
            "name: post, dropOutputs: [success], retry: {{maxAttempts: 2}}, invokeHttp: {{{settings}, tls: {{{tls}}}}}"
        );
        Flow::of(&["name: in, readStdin: {reader: {json: {}}}", &post])
    };
    let (trusting, doubting, authority) =
        (post(&format!("{identity}, ca: {ca}")), post(&identity), Authority::new("ca"));
    let issued = authority.issue("peer");
    for flow in [&server, &trusting, &doubting] {
        for (key, file) in [("ca", &authority.certificate()), ("certificate", &issued.0), ("key", &issued.1)] {
            flow.add_secret("s", key, fs::read(file).unwrap());
        }
        flow.add_secret("s", "password", "hunter2\n");
    }
    let worker = server.start();
    let refused = doubting.run_once("{}");
    assert!(
        refused.lines(3).is_empty() && refused.stderr.contains("UnknownIssuer") && !refused.stderr.contains("hunter2")
    );
    trusting.run_once("{}").lines(0);
    worker.wait_for("the request", |metrics| metrics.succeeded("print") == 1);
    assert_eq!(worker.stop(), "{} Basic YW5uOmh1bnRlcjI= application/json\n");
}

#[test]
fn a_stop_under_a_backlog_repeats_no_request() {
    let asked = Arc::new(AtomicUsize::new(0));
    let counted = asked.clone();
    let (port, _) = serve(move |target| {
        thread::sleep(Duration::from_millis(50));
        counted.fetch_add(1, SeqCst);
        (200, target.into())
    });
    let flow = Flow::of(&["name: in, listenTcp: {port: 5140}", KEY, &get(port, ""), PRINT]);
    let worker = flow.start();
    send(flow.listener(), (0..50_000).map(|number| format!("{number}\n")).collect::<String>());
    worker.wait_for("some responses", |metrics| metrics.succeeded("print") > 200);
    assert_eq!(worker.stop().lines().count(), asked.load(SeqCst));
}
