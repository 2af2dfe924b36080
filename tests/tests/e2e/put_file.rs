use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use weirline_tests::{Flow, files_in, has_tool, output_of, require, send};

const READ: &str = "name: read, readStdin: {reader: {json: {}}}";
const NAME: &str = "name: by-name, partitionRecord: {attributes: {name: /name}}";

fn contents(flow: &Flow) -> Vec<String> {
    files_in(&flow.path("out")).iter().map(|file| fs::read_to_string(file).unwrap()).collect()
}

#[test]
fn each_answer_to_a_conflict_does_what_it_says() {
    let (first, second) = (r#"{"name":"a.json","v":1}"#, r#"{"name":"a.json","v":2}"#);
    let cases: [(&str, i32, &[&str]); 4] =
        [("fail", 3, &[first]), ("ignore", 0, &[first]), ("replace", 0, &[second]), ("rename", 0, &[second, first])];
    for (on_conflict, code, expected) in cases {
        let put = format!("name: put, putFile: {{directory: out, filename: '${{name}}', onConflict: {on_conflict}}}");
        let flow = Flow::of(&[READ, NAME, &put]);
        flow.run_once([first, first, second].join("\n")).lines(code);
        assert_eq!(contents(&flow), expected, "{on_conflict}");
        assert_eq!(flow.dead_letters().len(), usize::from(code == 3));
    }
}

#[test]
fn rolled_files_keep_their_limit_and_their_order_when_compressed() {
    require!(has_tool("gzip") && has_tool("zstd"), "it needs gzip and zstd");
    let input: String = (0..100_000).map(|number| format!("{{\"n\":{number}}}\n")).collect();
    for (tool, ending) in [("gzip", ".jsonl.gz"), ("zstd", ".jsonl.zst")] {
        let flow = Flow::of(&[
            READ,
            &format!("name: put, putFile: {{directory: out, roll: {{maxBytes: 100k}}, compression: {tool}}}"),
        ]);
        flow.run_once(&input).lines(0);
        let files = files_in(&flow.path("out"));
        let texts: Vec<String> =
            files.iter().map(|file| output_of(Command::new(tool).arg("-dc").arg(file), "")).collect();
        assert!(files.iter().all(|file| file.to_str().unwrap().ends_with(ending)), "{files:?}");
        assert!(texts.iter().all(|text| text.len() <= 100_000) && texts.concat() == input);
    }
}

#[test]
fn thousands_of_directories_need_few_descriptors_and_a_bad_name_fails_alone() {
    let flow = Flow::of(&[READ, NAME, "name: put, putFile: {directory: 'out/${name}', roll: {}}"]);
    fs::create_dir(flow.path("out")).unwrap();
    fs::write(flow.path("out/taken"), "").unwrap();
    let names = (0..4_000).map(|number| (number % 2_000).to_string()).chain(["taken".into(), "x".repeat(300)]);
    let (run, mut limited) = (flow.run_command(), Command::new("sh"));
    limited
        .current_dir(flow.path(""))
        .args(["-c", "ulimit -n 200; \"$@\" --once; test $? = 3", "sh"])
        .arg(run.get_program());
    output_of(
        limited.args(run.get_args()),
        &names.map(|name| format!("{{\"name\":\"{name}\"}}\n")).collect::<String>(),
    );
    assert_eq!((contents(&flow).concat().lines().count(), flow.dead_letters().len()), (4_000, 2));
}

#[test]
fn a_message_is_acked_only_when_its_file_is_in_place() {
    let flow = Flow::of(&[
        "name: listen, listenTcp: {port: 5140}",
        "name: put, putFile: {directory: out, roll: {maxAge: 1h}}",
    ]);
    let worker = flow.start();
    send(flow.listener(), "one\ntwo\n");
    weirline_tests::wait_for("the hidden file", || contents(&flow) == ["one\ntwo\n"]);
    assert_eq!((worker.metrics().succeeded("put"), worker.metrics().get("queue_messages", &[])), (0, 2));
    drop(worker);

    flow.run_once("").lines(0);
    let [file] = &files_in(&flow.path("out"))[..] else { panic!("the crash left its temporary file") };
    assert!(file.file_name().unwrap().to_str().unwrap().starts_with("put-"));
    assert_eq!(contents(&flow), ["one\ntwo\n"]);
}

#[test]
fn a_file_that_waits_for_its_age_stalls_neither_the_queue_nor_the_budget() {
    let input = format!("{}\n", "x".repeat(99)).repeat(600_000);
    for (listener, after) in
        [("port: 5140, maxQueueBytes: 4Mi", None), ("port: 5140", Some("name: after, discard: {}"))]
    {
        let steps = [
            &format!("name: listen, listenTcp: {{{listener}}}"),
            "name: put, putFile: {directory: out, roll: {maxAge: 1h}}",
        ];
        let flow = Flow::of(&steps.into_iter().chain(after).collect::<Vec<_>>());
        let worker = flow.start();
        send(flow.listener(), &input);
        worker.wait_for("every line", |metrics| metrics.get("messages_in_total", &["put"]) == 600_000);
        worker.stop();
        assert!(contents(&flow).concat() == input);
    }
}

#[test]
fn a_temporary_file_that_is_deleted_stops_the_worker_and_loses_nothing() {
    let flow = Flow::of(&[
        "name: listen, listenTcp: {port: 5140}",
        "name: put, putFile: {directory: out, roll: {maxAge: 1h}}",
    ]);
    let mut worker = flow.start();
    send(flow.listener(), "one\n");
    weirline_tests::wait_for("the hidden file", || contents(&flow) == ["one\n"]);
    fs::remove_dir_all(flow.path("out")).unwrap();
    worker.terminate();
    weirline_tests::wait_for("the worker to end", || worker.has_ended());
    assert!(worker.log().contains("was lost before it was synced"));
    flow.run_once("").lines(0);
    assert_eq!(contents(&flow), ["one\n"]);
}

#[test]
fn a_directory_that_cannot_be_written_fails_its_messages_alone() {
    require!(has_tool("setpriv"), "it needs setpriv");
    let flow = Flow::of(&[READ, NAME, "name: put, putFile: {directory: 'out/${name}', roll: {}}"]);
    fs::create_dir_all(flow.path("out/lost+found")).unwrap();
    fs::set_permissions(flow.path("out/lost+found"), Permissions::from_mode(0o555)).unwrap();
    let (run, mut limited) = (flow.run_command(), Command::new("setpriv"));
    if nix::unistd::geteuid().is_root() {
        limited.arg("--bounding-set=-dac_override");
    }
    limited.current_dir(flow.path("")).args(["sh", "-c", "\"$@\" --once; test $? = 3", "sh"]).arg(run.get_program());
    output_of(limited.args(run.get_args()), "{\"name\":\"lost+found\"}\n{\"name\":\"good\"}\n");
    assert_eq!(contents(&flow), ["{\"name\":\"good\"}\n"]);
    assert!(flow.dead_letters()[0]["reason"].as_str().unwrap().contains("Permission denied"));
}
