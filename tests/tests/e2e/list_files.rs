use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};
use weirline_tests::{Flow, wait_for};

const PRINT: &str = "name: out, writeStdout: {}";

/// It appears whole, with a time in 2020.
pub fn put(path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
    let (path, content) = (path.as_ref(), content.as_ref());
    let hidden = path.with_file_name(".upload");
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut file = File::create(&hidden).unwrap();
    file.write_all(content).unwrap();
    file.set_modified(UNIX_EPOCH + Duration::from_secs(1_600_000_000)).unwrap();
    fs::rename(hidden, path).unwrap();
}

pub fn sorted<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut lines = Vec::from_iter(lines);
    lines.sort();
    lines
}

pub fn list_step(settings: &str) -> String {
    format!("name: list, listFiles: {{directory: in, interval: 20ms, settleTime: 1ms, {settings}}}")
}

/// Each file's path and state.
pub fn ledger(flow: &Flow) -> Vec<String> {
    let run = flow.execute(&["files", "list", "list", "--data", "data"]);
    let files = run.lines(0).into_iter().map(|line| serde_json::from_str::<Value>(line).unwrap());
    files.map(|file| format!("{} {}", file["path"].as_str().unwrap(), file["state"].as_str().unwrap())).collect()
}

#[test]
fn a_file_comes_once_whatever_its_time_and_again_when_it_changes() {
    let flow = Flow::of(&[&list_step(""), PRINT]);
    put(flow.path("in/a"), "1");
    File::options().write(true).open(flow.path("in/a")).unwrap().set_modified(std::time::SystemTime::now()).unwrap();
    assert_eq!(flow.run_once("").lines(0), ["a"]);
    put(flow.path("in/deep/old"), "2");
    assert_eq!(flow.run_once("").lines(0), ["deep/old"]);
    put(flow.path("in/deep/as-old"), "3");
    assert_eq!(flow.run_once("").lines(0), ["deep/as-old"]);
    assert!(flow.run_once("").lines(0).is_empty());
    put(flow.path("in/deep/old"), "longer");
    assert_eq!(flow.run_once("").lines(0), ["deep/old"]);
}

#[test]
fn a_message_describes_its_file() {
    let flow = Flow::of(&[&list_step(""), "name: show, attributesToJson: {}", PRINT]);
    put(flow.path("in/x/y.csv"), "12345");
    let mut attributes: Value = serde_json::from_str(flow.run_once("").lines(0)[0]).unwrap();
    attributes.as_object_mut().unwrap().remove("received.time");
    let expected = json!({"filename": "y.csv", "path": "x", "absolute.path": "in/x", "file.path": "x/y.csv",
        "file.size": "5", "file.lastModifiedTime": "2020-09-13T12:26:40+0000"});
    assert_eq!(attributes, expected);
}

#[test]
fn filters_links_and_odd_names() {
    let settings =
        "include: ['*.csv'], exclude: [old], followLinks: true, datePartitions: {format: yyyyMMdd, lookBack: 3d}";
    let (flow, today) = (Flow::of(&[&list_step(settings), PRINT]), jiff::Timestamp::now().strftime("%Y%m%d"));
    let left_out = ["in/a.txt", "in/.b.csv", "in/_temporary/c.csv", "in/old/d.csv", "in/20200101/e.csv"];
    for path in left_out.into_iter().chain([&*format!("in/{today}/f.csv"), "in/a/x.csv", "elsewhere/g.csv"]) {
        put(flow.path(path), "1");
    }
    put(flow.path("in").join(OsStr::from_bytes(b"caf\xE9.csv")), "1");
    symlink("..", flow.path("in/a/up")).unwrap();
    symlink("../../elsewhere", flow.path("in/a/link")).unwrap();
    let run = flow.run_once("");
    let printed = run.stdout.escape_ascii().to_string();
    let expected = [&format!("{today}/f.csv"), "a/link/g.csv", "a/x.csv", r"caf\xe9.csv"];
    assert_eq!(sorted(printed.split_terminator("\\n")), expected, "{}", run.stderr);
    assert!(run.stderr.contains("loop") && run.stderr.contains("a/up"), "{}", run.stderr);
}

#[test]
fn a_file_that_grew_while_it_settled_waits_again() {
    let fetch = "name: fetch, fetchFile: {}";
    for (steps, expected) in [(&[PRINT][..], "a\n"), (&[fetch, PRINT], "first and second\n")] {
        let flow_with = |time: &str| {
            let list = format!("name: list, listFiles: {{directory: in, interval: 1h, settleTime: {time}}}");
            Flow::text_of(&[&[&*list], steps].concat())
        };
        let flow = Flow::new(&flow_with("1h"));
        put(flow.path("in/a"), "first");
        let worker = flow.start();
        worker.wait_for("the file to be listed", |metrics| metrics.get("files_waiting", &[]) == 1);
        assert_eq!(worker.stop(), "");
        put(flow.path("in/a"), "first and second");
        flow.rewrite(&flow_with("1ms"));
        let worker = flow.start();
        worker.wait_for("the file", |metrics| metrics.succeeded("out") > 0 && metrics.get("files_waiting", &[]) == 0);
        assert_eq!(worker.stop(), expected);
    }
}

#[test]
fn a_missing_directory_is_an_outage_and_fails_a_single_run() {
    let flow = Flow::of(&[&list_step(""), PRINT]);
    let run = flow.run_once("");
    assert!(run.lines(1).is_empty() && run.stderr.contains("No such file"), "{}", run.stderr);
    let worker = flow.start();
    worker.wait_for("the outage", |metrics| metrics.get("outage", &["list"]) == 1);
    put(flow.path("in/a"), "1");
    wait_for("the file", || worker.stdout() == "a\n");
    worker.wait_for("the outage's end", |metrics| metrics.get("outage", &["list"]) == 0);
}

#[test]
fn the_ledger_can_be_listed_and_reingested_and_follows_a_renamed_step() {
    let flow = Flow::of(&[&list_step(""), PRINT]);
    ["in/a/1", "in/b/2"].iter().for_each(|path| put(flow.path(path), "x"));
    assert_eq!(flow.run_once("").lines(0).len(), 2);
    let reingest = ["files", "reingest", "list", "--data", "data", "--prefix", "in/b/"];
    assert!(flow.execute(&[&reingest[..], &["--dry-run"]].concat()).lines(0)[0].contains("in/b/2"));
    assert_eq!(ledger(&flow), ["in/a/1 finished", "in/b/2 finished"]);
    flow.execute(&reingest).lines(0);
    assert_eq!(ledger(&flow), ["in/a/1 finished", "in/b/2 waiting"]);
    flow.rewrite(&Flow::text_of(&[&list_step("").replace("name: list", "name: new, renamedFrom: list"), PRINT]));
    assert_eq!(flow.run_once("").lines(0), ["b/2"]);
}
