//! Envelopes of ten payments are split, reshaped and merged again, a message at a time as many NiFi flows do it.

use std::cell::Cell;

use weirline_tests::{Flow, Kafka, output_of, peer};

use crate::kafka_to_hbase::flow_text;
use crate::measure::measure;
use crate::nifi::NiFi;
use crate::report::{Engine, compare};
use crate::{Options, payments};

/// NiFi is given fewer, as it repeats them until it has measured enough.
const NIFI_RECORDS: u64 = 100_000;
/// What NiFi ran this flow fastest with.
const NIFI_OPTIONS: &str = "-Xms6g -Xmx6g \
    -Dnifi.provenance.repository.implementation=org.apache.nifi.provenance.VolatileProvenanceRepository";

pub fn run(options: &Options) {
    let (kafka, records, groups) = (Kafka::start(&[]), options.records.unwrap_or(2_000_000), Cell::new(0));
    for (form, topic, count) in
        [("envelopes", "envelopes", records), ("envelopes", "few", NIFI_RECORDS), ("load", "payments", records)]
    {
        output_of(&mut peer(&["Payments", form, &kafka.address, topic, &count.to_string()]), "");
    }
    let ending_in = |text: &str, sink: &str, schema: &str| {
        let text = format!("{}{sink}: {{}}\n", text.split_once("putHBaseRecord").unwrap().0);
        let flow = Flow::new(&text).with_kafka(&kafka).with("--once").with("--param=zookeeper=unused");
        let flow = flow
            .with(format!("--param=schema={schema}"))
            .with(format!("--param=group={}", groups.replace(groups.get() + 1)));
        measure(&flow.run_command(), None, records)
    };
    let classic = Flow::example_text("classic")
        .replace("{registry: registry}", "{schema: envelope}")
        .replace("groupId: classic", r##"groupId: "#{group}""##)
        .replace("  steps:", "  schemas: [{name: envelope, avro: \"#{schema}\"}]\n  steps:");
    let envelope = output_of(&mut peer(&["Payments", "envelope-schema"]), "");
    let printed = ending_in(&classic, "writeStdout", &envelope).1;
    assert_eq!(
        (printed.line_count(), memchr::memmem::find_iter(&printed.stdout, "payer_bank").count() as u64),
        (records, records)
    );
    drop(printed);

    let nifi = NiFi::find(&options.cache).with_options(NIFI_OPTIONS);
    let counted = |text: &str, schema: &str, step: &str, expected: u64| {
        let (sample, printed) = ending_in(text, "discard", schema);
        assert_eq!(printed.received_by(step), expected);
        sample
    };
    let engines = vec![
        Engine::new("Weirline", None, || counted(&classic, &envelope, "merge", records)),
        Engine::new("Weirline, with the record steps of Kafka to HBase", Some(0.67), || {
            counted(&flow_text(), payments::SCHEMA, "store", records / 10 * 8)
        }),
        Engine::new(nifi.name("classic", false), Some(15.0), || {
            nifi.run("classic", false, &kafka.address, "few", NIFI_RECORDS)
        }),
    ];
    compare(&format!("The classic flow, {records} payments, ending in `discard`"), engines, options);
}
