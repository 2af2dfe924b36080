use std::process::Command;

use weirline_tests::{Flow, has_tool, http, output_of, require};

fn status(flow: &Flow, request: &str, headers: &[&str], body: &[u8]) -> String {
    http(flow.port, request, headers, body).unwrap()[9..12].to_string()
}

#[test]
fn each_kind_of_request_gets_its_status() {
    require!(has_tool("gzip"), "it needs gzip");
    let flow = Flow::of(&[
        "name: listen, listenHttp: {port: 5140, path: in, headers: [X-Kind], maxMessageBytes: 1Mi}",
        "name: keep, putFile: {directory: out, filename: '${X-Kind}', roll: {}}",
    ]);
    let gzipped = |text: &str| {
        output_of(Command::new("sh").current_dir(flow.path("")).args(["-c", "gzip >body.gz"]), text);
        std::fs::read(flow.path("body.gz")).unwrap()
    };
    let (worker, gzip) = (flow.start(), ["Content-Encoding: gzip", "x-kind: a"]);
    let large = "x".repeat(2 << 20);
    let cases: [(&str, &[&str], &[u8], &str); 8] = [
        ("POST /in?token=secret", &["X-Kind: a"], b"plain", "200"),
        ("POST /in/", &gzip, &gzipped("packed"), "200"),
        ("POST /other", &[], b"x", "404"),
        ("GET /in", &[], b"", "405"),
        ("POST /in", &[], large.as_bytes(), "413"),
        ("POST /in", &gzip, &gzipped(&large), "413"),
        ("POST /in", &gzip, b"not gzip", "400"),
        ("POST /in", &["Content-Encoding: br"], b"x", "415"),
    ];
    for (request, headers, body, expected) in cases {
        assert_eq!(status(&flow, request, headers, body), expected, "{request} {headers:?}");
    }
    worker.wait_for("both messages", |metrics| metrics.get("messages_in_total", &["keep"]) == 2);
    worker.stop();
    let [file] = &weirline_tests::files_in(&flow.path("out"))[..] else { panic!("expected one file") };
    assert!(file.file_name().unwrap().to_str().unwrap().starts_with("a-"));
    assert_eq!(std::fs::read_to_string(file).unwrap(), "plain\npacked\n");
}

#[test]
fn a_suspended_flow_queues_until_it_is_full_and_then_says_to_retry() {
    let text =
        Flow::text_of(&["name: listen, listenHttp: {port: 5140, maxQueueBytes: 10Ki}", "name: print, writeStdout: {}"]);
    let flow = Flow::new(&format!("{text}  suspend: true\n"));
    let worker = flow.start();
    let accepted = (0..100).take_while(|_| status(&flow, "POST /any/path", &[], &[b'x'; 1000]) == "200").count();
    assert!((5..20).contains(&accepted), "{accepted}");
    let reply = http(flow.port, "POST /", &[], b"x").unwrap();
    assert!(reply.contains(" 503 ") && reply.contains("retry-after: 1"), "{reply}");
    assert_eq!(worker.metrics().get("queue_full", &[]), 1);
    assert_eq!(worker.stop(), "");

    flow.rewrite(&text);
    assert_eq!(flow.run_once("").lines(0).len(), accepted);
}
