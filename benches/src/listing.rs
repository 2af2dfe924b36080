//! A tree on an SFTP server is listed once, and then again beside rclone, which remembers nothing.

use std::cell::Cell;
use std::fs;
use std::process::Command;

use weirline_tests::{Flow, Sshd};

use crate::Options;
use crate::measure::measure;
use crate::report::{Engine, compare};

const FILES_PER_DIRECTORY: u64 = 1000;

pub fn run(options: &Options) {
    let (sshd, files) = (Sshd::start(), Cell::new(options.records.unwrap_or(500_000)));
    for number in 0..files.get() {
        let directory = sshd.root.join((number / FILES_PER_DIRECTORY).to_string());
        if number % FILES_PER_DIRECTORY == 0 {
            fs::create_dir(&directory).and_then(|()| fs::write(directory.join("first.csv"), "1\n")).unwrap();
        } else {
            fs::hard_link(directory.join("first.csv"), directory.join(format!("orders-{number}.csv"))).unwrap();
        }
    }
    let (root, secret) = (sshd.root.display(), |key| format!("{{secretKeyRef: {{name: sftp, key: {key}}}}}"));
    let service = format!(
        "services: [{{name: s, sftp: {{address: '{}', username: {}, privateKey: {}, knownHosts: {}}}}}, ",
        sshd.address,
        sshd.user,
        secret("key"),
        secret("hosts")
    );
    let list = format!("name: list, listFiles: {{service: s, directory: '{root}', settleTime: 1ms}}");
    let flow = Flow::new(&Flow::text_of(&[&list, "name: end, discard: {}"]).replace("services: [", &service));
    let flow = flow.with("--once");
    flow.add_secret("sftp", "key", sshd.private_key());
    flow.add_secret("sftp", "hosts", sshd.known_hosts());

    let (first, printed) = measure(&flow.run_command(), None, files.get());
    assert_eq!(printed.received_by("end"), files.get());
    let (host, port) = sshd.address.split_once(':').unwrap();
    let mut rclone = Command::new("rclone");
    rclone.args(["lsf", "-R", "--files-only", "--config=/dev/null", &format!(":sftp:{root}")]);
    rclone.args(["--sftp-host", host, "--sftp-port", port, "--sftp-user", &sshd.user, "--sftp-shell-type=none"]);
    rclone.arg("--sftp-key-file").arg(flow.path("secrets/sftp/key"));
    let engines = vec![
        Engine::new("Weirline, finding the one new file", None, || {
            fs::write(sshd.root.join(format!("0/new-{}.csv", files.replace(files.get() + 1))), "1\n").unwrap();
            let (sample, printed) = measure(&flow.run_command(), None, files.get());
            assert_eq!(printed.received_by("end"), 1);
            sample
        }),
        Engine::new("rclone", Some(2.0), || {
            let (sample, printed) = measure(&rclone, None, files.get());
            assert_eq!(printed.line_count(), files.get());
            sample
        }),
    ];
    compare(&format!("A rescan of {} files over SFTP", files.get()), engines, options);
    let (seconds, memory) = (first.wall_seconds.unwrap(), first.memory_mib);
    println!("\nThe first listing, with a message for each file, took {seconds:.0} s and {memory:.0} MiB.");
}
