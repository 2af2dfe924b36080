use weirline_tests::{Flow, Kafka, require_servers};

const READ: &str = "name: read, readStdin: {}";
const CONSUME: &str = "name: consume, consumeKafka: {topics: [in], groupId: g}";
const PUBLISH: &str = "name: publish, publishKafka: {topic: out}";

fn numbered(range: std::ops::Range<u32>) -> String {
    range.map(|number| format!("{number}\t{number}\n")).collect()
}

#[test]
fn keys_tombstones_and_partitions_survive_a_copy() {
    require_servers!();
    let kafka = Kafka::start(&["num.partitions=7"]);
    kafka.produce("in", &((0..100).map(|n| format!("key {n}\t{{\"n\":{n}}}\n")).collect::<String>() + "key 5\tnull\n"));
    let flow = Flow::of(&[CONSUME, "name: by-n, partitionRecord: {attributes: {n: /n}}", PUBLISH]).with_kafka(&kafka);
    flow.run_once("").lines(0);
    // The group has committed, so this finds nothing.
    flow.run_once("").lines(0);

    let [mut sent, mut copied] = ["in", "out"].map(|topic| kafka.consume(topic));
    sent.sort();
    copied.sort();
    assert_eq!((copied.len(), copied), (101, sent));
}

#[test]
fn a_record_that_the_broker_refuses_fails_alone() {
    require_servers!();
    let kafka = Kafka::start(&["message.max.bytes=50000"]);
    let small = |range: std::ops::Range<u32>| range.map(|number| format!("{number:0100}"));
    let (large, huge) = ("x".repeat(60_000), "y".repeat(2_000_000));
    let lines: Vec<String> =
        small(0..2000).chain([large]).chain(small(2000..4000)).chain([huge, "last".into()]).collect();
    let flow = Flow::of(&[READ, PUBLISH]).with_kafka(&kafka);
    flow.run_once(lines.join("\n")).lines(3);

    let failed: Vec<_> = flow.dead_letters().iter().map(|letter| letter["attributes"]["line.number"].clone()).collect();
    assert_eq!(failed, ["2001", "4002"]);
    // A record that had overtaken a refused one was sent again, so only its last copy counts.
    let mut found: Vec<String> = Vec::new();
    for line in kafka.consume("out") {
        let value = line.rsplit('\t').next().unwrap().to_string();
        found.retain(|earlier| *earlier != value);
        found.push(value);
    }
    assert!(found == small(0..4000).chain(["last".into()]).collect::<Vec<_>>());
}

#[test]
fn a_missing_topic_is_an_outage_that_ends_when_it_is_created() {
    require_servers!();
    let kafka = Kafka::start(&["auto.create.topics.enable=false"]);
    let flow = Flow::of(&[CONSUME, PUBLISH]).with_kafka(&kafka);
    let worker = flow.start();
    worker.wait_for_log("Unknown topic");
    kafka.create_topic("in", "");
    kafka.produce("in", &numbered(0..10));
    worker.wait_for("the producer's outage", |metrics| metrics.get("outage", &["publish"]) == 1);
    kafka.create_topic("out", "");
    worker.wait_for("the copy", |metrics| metrics.succeeded("publish") == 10 && metrics.get("outage", &[]) == 0);
    assert_eq!(kafka.consume("out"), kafka.consume("in"));
    assert!(flow.dead_letters().is_empty());
}

#[test]
fn restarts_and_rebalances_duplicate_nothing() {
    require_servers!();
    const COUNT: u32 = 1_000_000;
    let kafka = Kafka::start(&["num.partitions=4"]);
    kafka.produce("in", &numbered(0..COUNT / 2));
    let [first, second] = [(); 2].map(|()| Flow::of(&[CONSUME, "name: print, writeStdout: {}"]).with_kafka(&kafka));

    let worker = first.start();
    worker.wait_for("the first lines", |metrics| metrics.succeeded("print") > 0);
    let mut printed = worker.stop();
    std::thread::scope(|scope| {
        scope.spawn(|| kafka.produce("in", &numbered(COUNT / 2..COUNT)));
        let staying = first.start();
        staying.wait_for_log("partitions=4");
        let joining = second.start();
        joining.wait_for_log("partitions=2");
        printed += &joining.stop();
        printed += &staying.stop();
    });
    printed += &first.run_once("").lines(0).join("\n");

    let mut numbers: Vec<u32> = printed.lines().map(|line| line.parse().unwrap()).collect();
    numbers.sort_unstable();
    assert_eq!(numbers.len(), COUNT as usize);
    assert!(numbers.into_iter().eq(0..COUNT));
}
