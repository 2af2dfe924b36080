//! Avro payments from Kafka are routed, flattened and stored as rows of 25 cells.

use std::cell::{Cell, OnceCell};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};

use weirline_tests::{Flow, HBase, Kafka, output_of, peer, root};

use crate::measure::{Sample, figure_before, measure};
use crate::nifi::NiFi;
use crate::report::{Engine, compare};
use crate::{Options, payments};

const TOPIC: &str = "payments";

struct Bench {
    kafka: Kafka,
    hbase: HBase,
    records: u64,
    tables: Cell<u32>,
    rows_hash: OnceCell<u64>,
}

pub fn run(options: &Options) {
    let (kafka, hbase, records) = (Kafka::start(&[]), HBase::start(&[]), options.records.unwrap_or(1_000_000));
    output_of(&mut peer(&["Payments", "load", &kafka.address, TOPIC, &records.to_string()]), "");
    let (bench, nifi) = (
        &Bench { kafka, hbase, records, tables: Cell::new(0), rows_hash: OnceCell::new() },
        &NiFi::find(&options.cache),
    );
    let nifi_flow = |flow, stateless, target| {
        let run = move || nifi.run(flow, stateless, &bench.kafka.address, TOPIC, records);
        Engine::new(nifi.name(flow, stateless) + ", no HBase write", Some(target), run)
    };
    let engines = vec![
        Engine::new("Weirline", None, || bench.with_new_table(|table| bench.weirline(table))),
        Engine::new("Java, written by hand", Some(3.0), || bench.with_new_table(|table| bench.java("hand", table))),
        Engine::new("Java with the Jolt library", None, || bench.with_new_table(|table| bench.java("jolt", table))),
        nifi_flow("joined", true, 6.0),
        nifi_flow("record", true, 12.0),
    ];
    compare(&format!("Kafka to HBase, {records} payments"), engines, options);
}

pub fn flow_text() -> String {
    fs::read_to_string(root().join("benches/flows/kafka-to-hbase.yaml")).unwrap()
}

impl Bench {
    /// Every run must leave the same rows, as HBase's own client reads them.
    fn with_new_table(&self, run: impl FnOnce(&str) -> Sample) -> Sample {
        let table = format!("payments{}", self.tables.replace(self.tables.get() + 1));
        self.hbase.create_table(&table);
        let sample = run(&table);
        let (rows, mut hasher) = (self.hbase.dump(&table), DefaultHasher::new());
        assert_eq!(rows.lines().count(), (0..self.records).filter(|number| number % 10 < 8).count());
        rows.hash(&mut hasher);
        assert!(
            *self.rows_hash.get_or_init(|| hasher.finish()) == hasher.finish(),
            "the rows differ from the first run's"
        );
        self.hbase.drop_table(&table);
        sample
    }

    fn weirline(&self, table: &str) -> Sample {
        let flow = Flow::new(&flow_text()).with_kafka(&self.kafka).with_hbase(&self.hbase);
        let flow = flow.with(format!("--param=schema={}", payments::SCHEMA)).with("--once");
        let flow = flow.with(format!("--param=group={table}")).with(format!("--param=table={table}"));
        measure(&flow.run_command(), None, self.records).0
    }

    /// The rate is the peer's own figure, which leaves out its start and warm-up.
    fn java(&self, style: &str, table: &str) -> Sample {
        let records = self.records.to_string();
        let command =
            peer(&["KafkaToHBase", &self.kafka.address, TOPIC, &records, style, &self.hbase.zookeeper, table]);
        let (whole, printed) = measure(&command, None, self.records);
        let printed = String::from_utf8_lossy(&printed.stdout);
        Sample { records_per_cpu_second: figure_before(&printed, "read per CPU second"), ..whole }
    }
}
