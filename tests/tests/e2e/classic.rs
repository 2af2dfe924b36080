//! Avro from Kafka with a real schema registry.

use serde_json::json;
use weirline_tests::{Flow, HBase, Kafka, Registry, output_of, peer, require_servers};

fn with_registry(flow: Flow, registry: &Registry) -> Flow {
    flow.with(format!("--param=registry={}", registry.url()))
}

#[test]
fn the_classic_flow_leaves_the_rows_of_a_java_program_and_rides_out_a_registry_outage() {
    require_servers!();
    let (kafka, hbase, registry) = (Kafka::start(&[]), HBase::start(&[]), Registry::start());
    let schema = output_of(&mut peer(&["Payments", "envelope-schema"]), "");
    let id = registry.register("envelopes-value", json!({"schema": schema})).to_string();
    output_of(&mut peer(&["Payments", "envelopes", &kafka.address, "envelopes", "10000", &id]), "");
    kafka.produce("envelopes", "k\t{\"a\":1}\nk\t\0\0\0\x7f\x7f\n");
    hbase.create_table("payments");

    let text =
        Flow::example_text("classic").replace(r##"{url: "#{registry}"}"##, r##"{url: "#{registry}", timeout: 200ms}"##);
    let flow = with_registry(Flow::new(&text), &registry).with_kafka(&kafka).with_hbase(&hbase);
    registry.pause(true);
    let worker = flow.start();
    worker.wait_for("the outage to show", |metrics| metrics.get("outage", &["to-json"]) == 1);
    registry.pause(false);
    worker
        .wait_for("the rows", |metrics| metrics.succeeded("store") == 10_000 && metrics.get("dead_letters", &[]) == 2);
    worker.stop();
    let (letters, reasons) = (flow.dead_letters(), flow.dead_letter_reasons().join("\n"));
    assert!(letters.iter().any(|letter| letter["content"] == r#"{"a":1}"#));
    assert!(reasons.contains("lacks Confluent's header") && reasons.contains("no schema 32639"), "{reasons}");
    assert!(flow.run_once("").stderr.contains("consume"));
    assert_eq!(flow.dead_letters().len(), 2, "every offset has been committed");

    // The Java peer stores only the final payments, and adds a cell to them.
    output_of(&mut peer(&["Payments", "load", &kafka.address, "plain", "10000"]), "");
    hbase.create_table("peer");
    output_of(&mut peer(&["KafkaToHBase", &kafka.address, "plain", "10000", "hand", &hbase.zookeeper, "peer"]), "");
    let (mut ours, mut theirs) = (hbase.rows("payments"), hbase.rows("peer"));
    assert_eq!((ours.len(), theirs.len()), (10_000, 8_000));
    ours.retain(|_, cells| cells["status"] != "PENDING");
    theirs.values_mut().for_each(|cells| _ = cells.remove("source"));
    assert!(ours == theirs);
}

#[test]
fn a_writer_finds_or_registers_its_schema_and_a_reader_follows_references() {
    require_servers!();
    let registry = Registry::start();
    let party = r#"{"type":"record","name":"Party","fields":[{"name":"name","type":"string"}]}"#;
    let order = r#"{"type":"record","name":"Order","fields":[{"name":"buyer","type":"Party"}]}"#;
    registry.register("party", json!({"schema": party}));
    registry.register(
        "order",
        json!({"schema": order, "references": [{"name": "Party", "subject": "party", "version": 1}]}),
    );
    let round_trip = |writer: &str| {
        let write = format!(
            "name: write, retry: {{maxAttempts: 2}}, convertRecord: {{writer: {{avro: {{registry: r, {writer}}}}}}}"
        );
        let read = "name: read, convertRecord: {reader: {avro: {registry: r}}}";
        let flow = Flow::of(&["name: in, readStdin: {}", &write, read, "name: out, writeStdout: {}"]);
        with_registry(flow.with_schema("party", party), &registry)
    };
    let (ann, bought) = (r#"{"name":"Ann"}"#, r#"{"buyer":{"name":"Ann"}}"#);
    assert_eq!(round_trip("subject: order").run_once(bought).lines(0), [bought]);
    assert_eq!(round_trip("subject: party, schema: party").run_once(ann).lines(0), [ann]);

    let unregistered = round_trip("subject: new, schema: party");
    assert!(unregistered.run_once(ann).lines(3).is_empty());
    assert!(unregistered.dead_letter_reasons()[0].contains("404"), "{:?}", unregistered.dead_letter_reasons());
    assert_eq!(round_trip("subject: new, schema: party, register: true").run_once(ann).lines(0), [ann]);
    assert_eq!(registry.ask("GET /subjects/new/versions", &json!(null)), json!([1]));
}

#[test]
fn logical_types_and_binary_keys_reach_hbase_exactly() {
    require_servers!();
    let hbase = HBase::start(&[]);
    hbase.create_table("t");
    let schema = r#"{"type":"record","name":"r","fields":[{"name":"key","type":"bytes"},
        {"name":"amount","type":["null",{"type":"bytes","logicalType":"decimal","precision":16,"scale":2}]},
        {"name":"at","type":["null",{"type":"long","logicalType":"timestamp-micros"}]}]}"#;
    let steps = [
        "name: in, readStdin: {reader: {avro: {schema: r}}}",
        "name: out, putHBaseRecord: {table: t, columnFamily: d, rowKey: /key}",
    ];
    let datum = |first: u8| [4, first, 1, 2, 4, 0x04, 0xD2, 2, 0x80, 0x89, 0x81, 0x82, 0x83, 0x89, 0x85, 0x06];
    Flow::of(&steps).with_schema("r", schema).with_hbase(&hbase).run_once([datum(0xFF), datum(0xFE)].concat()).lines(0);
    let cells = [("amount".into(), "12.34".into()), ("at".into(), "2023-11-14T22:13:20.123456Z".into())];
    assert_eq!(hbase.rows("t"), [r"\xFE\x01", r"\xFF\x01"].map(|key| (key.into(), cells.clone().into())).into());
}
