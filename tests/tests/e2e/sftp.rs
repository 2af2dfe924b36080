//! `examples/sftp.yaml`, with OpenSSH and Kafka.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::Value;
use weirline_tests::{Flow, Kafka, Sshd, files_in, require, require_servers, wait_for};

use crate::list_files::put;

const ROWS: usize = 2000;

fn flow(sshd: &Sshd) -> Flow {
    let text = Flow::example_text("sftp").replace("interval: 30s", "interval: 50ms");
    let flow = Flow::new(&text)
        .with(format!("--param=sftp={}", sshd.address))
        .with(format!("--param=user={}", sshd.user))
        .with(format!("--param=root={}", sshd.root.display()));
    flow.add_secret("partner-sftp", "id_ed25519", sshd.private_key());
    flow.add_secret("partner-sftp", "known_hosts", sshd.known_hosts());
    flow
}

/// Every second order is a large one.
fn put_orders(sshd: &Sshd, day: &str, file: usize) -> PathBuf {
    let rows: String = (0..ROWS).map(|row| format!("{},{}\n", file * ROWS + row, 999 + row % 2)).collect();
    let path = sshd.root.join(format!("data/orders/{day}/shop-{}/{file}.csv", file % 3));
    put(&path, format!("order_id,amount\n{rows}"));
    path
}

fn order_ids(kafka: &Kafka) -> Vec<usize> {
    let id = |line: &String| {
        let order: Value = serde_json::from_str(line.rsplit('\t').next().unwrap()).unwrap();
        order["order_id"].as_str().unwrap().parse().unwrap()
    };
    kafka.consume("orders").iter().map(id).collect()
}

#[test]
fn every_large_order_arrives_once_and_at_least_once_through_kills() {
    require_servers!();
    require!(Sshd::is_available(), "it needs sshd");
    let (kafka, mut sshd) = (Kafka::start(&[]), Sshd::start());
    kafka.create_topic("orders", "");
    let (flow, today) = (flow(&sshd).with_kafka(&kafka), jiff::Timestamp::now().strftime("%Y%m%d").to_string());
    let (done, old) = (sshd.root.join("done"), put_orders(&sshd, "20200101", 999));
    let large_orders = |files: usize| (0..files * ROWS).filter(|id| id % 2 == 1);

    (0..10).for_each(|file| _ = put_orders(&sshd, &today, file));
    flow.run_once("").lines(0);
    let mut ids = order_ids(&kafka);
    ids.sort();
    assert!(ids.into_iter().eq(large_orders(10)));
    assert!(done.join(format!("orders/{today}/shop-1/4.csv")).exists() && old.exists());

    let (mut worker, mut random) = (flow.start(), fastrand::Rng::with_seed(6));
    for round in 1..9 {
        (round * 10..round * 10 + 10).for_each(|file| _ = put_orders(&sshd, &today, file));
        let (before, more) = (worker.metrics().succeeded("fetch"), random.u64(1..5 * ROWS as u64));
        worker.wait_for("some rows", |metrics| {
            metrics.succeeded("fetch") >= before + more || files_in(&done).len() == round * 10 + 10
        });
        if round % 2 == 0 {
            sshd.kill();
            sshd.restart();
        } else {
            drop(worker);
            worker = flow.start();
        }
    }
    wait_for("every file to be moved", || files_in(&done).len() == 90);
    worker.stop();
    assert!(BTreeSet::from_iter(order_ids(&kafka)).into_iter().eq(large_orders(90)));
    assert!(flow.dead_letters().is_empty());
}

#[test]
fn an_unknown_host_is_refused_with_its_fingerprint() {
    require!(Sshd::is_available(), "it needs sshd");
    let sshd = Sshd::start();
    let flow = flow(&sshd);
    flow.add_secret("partner-sftp", "known_hosts", "");
    let run = flow.run_once("");
    assert!(run.lines(1).is_empty() && run.stderr.contains("SHA256:"), "{}", run.stderr);
}
