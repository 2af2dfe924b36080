//! The main job: TCP to Kafka to HBase.

use std::io::Write;
use std::net::TcpStream;
use std::sync::LazyLock;

use weirline_tests::payments::{self, MALFORMED, Payments};
use weirline_tests::{Flow, HBase, Kafka, Metrics, Worker, require_servers, send};

const COUNT: u64 = 1_000_000;
static PAYMENTS: LazyLock<Payments> = LazyLock::new(|| payments::generate(COUNT));

fn set_up() -> (Kafka, HBase, Flow) {
    let (kafka, hbase) = (Kafka::start(&["num.partitions=8"]), HBase::start(&[]));
    hbase.create_table("payments");
    let flow = Flow::example("reconciliation").with_kafka(&kafka).with_hbase(&hbase);
    (kafka, hbase, flow)
}

fn synced(metrics: &Metrics) -> usize {
    metrics.get("queue_synced_messages_total", &[]) as usize
}

/// For when duplicates make the counts useless: empties the queue, and then Kafka.
fn deliver_the_rest(flow: &Flow, worker: Worker) {
    worker.wait_for("the queue to empty", |metrics| metrics.get("queue_messages", &[]) == 0);
    worker.stop();
    flow.run_once("").lines(0);
}

#[test]
fn a_million_payments_end_as_exactly_the_expected_rows() {
    require_servers!();
    let (kafka, hbase, flow) = set_up();
    let worker = flow.start();
    send(flow.listener(), PAYMENTS.lines.concat());
    worker.wait_for("every payment to be stored", |metrics| metrics.succeeded("store") == PAYMENTS.final_count);
    worker.stop();

    hbase.assert_rows("payments", &PAYMENTS.rows);
    assert_eq!(kafka.count("payments") as u64, COUNT);
    let [letter] = &flow.dead_letters()[..] else { panic!("expected one dead letter") };
    assert_eq!(letter["content"], MALFORMED);
    assert_eq!(letter["attributes"]["line.number"], (COUNT / 2 + 1).to_string());
}

#[test]
fn the_rows_are_the_same_after_kills() {
    require_servers!();
    let (_kafka, hbase, flow) = set_up();
    // Each round may send up to a line, and is killed once a metric reaches a value.
    let rounds: [(usize, &str, &[&str], u64); 6] = [
        (200_000, "queue_synced_messages_total", &[], 1),
        (400_000, "messages_out_total", &["publish", "success"], 50_000),
        (600_000, "messages_in_total", &["store"], 1),
        (700_000, "messages_out_total", &["store", "success"], 150_000),
        (950_000, "queue_synced_messages_total", &[], 100_000),
        (990_000, "messages_out_total", &["store", "success"], 100_000),
    ];
    let mut accepted = 0;
    for (last_line, metric, labels, value) in rounds {
        let (worker, lines) = (flow.start(), &PAYMENTS.lines[accepted..last_line]);
        let mut sender = TcpStream::connect(flow.listener()).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(move || lines.chunks(1000).try_for_each(|lines| sender.write_all(lines.concat().as_bytes())));
            worker.wait_for(metric, |metrics| metrics.get(metric, labels) >= value);
            accepted += synced(&worker.metrics());
            drop(worker);
        });
    }
    let (worker, rest) = (flow.start(), &PAYMENTS.lines[accepted..]);
    send(flow.listener(), rest.concat());
    worker.wait_for("the rest to be synced", |metrics| synced(metrics) == rest.len());
    deliver_the_rest(&flow, worker);

    hbase.assert_rows("payments", &PAYMENTS.rows);
    let letters = flow.dead_letters();
    assert!(!letters.is_empty() && letters.iter().all(|letter| letter["content"] == MALFORMED), "{letters:?}");
}

#[test]
fn the_rows_are_the_same_after_kafka_and_hbase_were_down() {
    require_servers!();
    let (mut kafka, mut hbase, flow) = set_up();
    let worker = flow.start();
    let send_lines = |range: std::ops::Range<usize>| send(flow.listener(), PAYMENTS.lines[range].concat());
    let wait_until_synced = |count| worker.wait_for("the lines to be synced", |metrics| synced(metrics) == count);

    send_lines(0..200_000);
    worker.wait_for("the first rows", |metrics| metrics.succeeded("store") > 0);
    wait_until_synced(200_000);
    std::thread::scope(|scope| {
        scope.spawn(|| send_lines(200_000..500_000));
        worker.wait_for("publishing to be under way", |metrics| metrics.succeeded("publish") > 220_000);
        kafka.kill();
    });
    wait_until_synced(500_000);
    worker.wait_for("both outages", |metrics| {
        metrics.get("outage", &["publish"]) + metrics.get("outage", &["consume"]) == 2
    });
    kafka.restart();

    let stored = worker.metrics().succeeded("store");
    worker.wait_for("storing to go on", |metrics| metrics.succeeded("store") > stored + 10_000);
    hbase.kill();
    send_lines(500_000..PAYMENTS.lines.len());
    worker.wait_for("all to reach Kafka while HBase is down", |metrics| {
        metrics.succeeded("publish") == COUNT && metrics.get("outage", &["store"]) == 1
    });
    hbase.restart();
    worker.wait_for("every payment to be stored", |metrics| metrics.succeeded("store") >= PAYMENTS.final_count);
    worker.wait_for("the outages to end", |metrics| metrics.get("outage", &[]) == 0);

    let (peak, budget) = (worker.peak_memory_bytes(), worker.metrics().get("memory_budget_bytes", &[]));
    println!("peak memory: {} MiB of a budget of {} MiB", peak >> 20, budget >> 20);
    assert!(peak < budget);
    deliver_the_rest(&flow, worker);
    hbase.assert_rows("payments", &PAYMENTS.rows);
    assert_eq!(flow.dead_letters().len(), 1);
}
