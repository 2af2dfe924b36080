use std::net::TcpListener;

use weirline_tests::{Flow, root};

#[test]
fn every_example_passes_the_check() {
    let names = std::fs::read_dir(root().join("examples")).unwrap().map(|entry| entry.unwrap().file_name());
    let flows: Vec<String> = names.filter_map(|name| Some(name.to_str()?.strip_suffix(".yaml")?.into())).collect();
    assert!(flows.len() >= 3);
    for name in flows {
        Flow::example(&name).execute(&["check", "flow.yaml"]).lines(0);
    }
}

#[test]
fn check_names_the_line_and_the_nearest_right_name() {
    let run =
        Flow::new(&Flow::example_text("stdin").replace("writeStdout", "writeStdot")).execute(&["check", "flow.yaml"]);
    assert!(run.lines(1).is_empty());
    let expected = "flow.yaml:25: spec.steps[4].writeStdot: unknown field `writeStdot` (did you mean `writeStdout`?)";
    assert_eq!(run.stderr.lines().next(), Some(expected));
}

#[test]
fn a_port_or_a_repository_that_is_in_use_is_named() {
    let flow = Flow::example("quickstart");
    let taken = TcpListener::bind(flow.listener()).unwrap();
    let run = flow.execute(&["run", "flow.yaml", "--data", "data", "--admin", "127.0.0.1:0"]);
    assert!(run.lines(1).is_empty() && run.stderr.contains(&format!("cannot listen on TCP port {}", flow.port)));

    drop(taken);
    let _worker = flow.start();
    let second = flow.run_once("");
    assert!(second.lines(1).is_empty() && second.stderr.contains("another process is using the repository"));
}

#[test]
fn eval_prints_what_each_language_gives() {
    let (flow, record) = (Flow::new(""), r#"{"a":[{"n":1.10},{"n":9007199254740993}]}"#);
    let cases: [(&[&str], &str); 4] = [
        (&["eval", "${a:toUpper()}-${b}", "--attribute", "a=x=y"], "X=Y-"),
        (&["eval", "--path", "/a[*]/n"], "[1.10,9007199254740993]"),
        (&["eval", "--json-path", "$.a[0]"], r#"{"n":1.10}"#),
        (&["eval", "--jolt", r#"[{"operation":"remove","spec":{"a":""}}]"#], "{}"),
    ];
    for (arguments, expected) in cases {
        assert_eq!(flow.execute_with(arguments, record).lines(0), [expected]);
    }
    let mistake = flow.execute(&["eval", "${a:toUper()}"]);
    assert!(mistake.lines(1).is_empty() && mistake.stderr.contains("did you mean `toUpper`?"));
}
