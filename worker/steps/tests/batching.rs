//! Batching never changes a result: random flows give the same messages and attributes at any size of batch.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use futures::FutureExt;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use weirline_engine::*;
use weirline_plan::FlowFile;
use weirline_record::Value;
use weirline_repository::Repository;
use weirline_steps::{Surroundings, build};

const FLOWS: u64 = 120;

/// Each is some steps in a row. The last one's outputs follow its `>`, unless it has only `success`.
const PIECES: &[&[&str]] = &[
    &["convertRecord: {}"],
    &[
        "replaceText: {regex: '^.\"k', replacement: '<13>$0'}",
        "convertRecord: {reader: {syslog: {}}, writer: {lines: {field: message}}}",
    ],
    &["convertRecord: {writer: {json: {array: true}}}"],
    &["convertRecord: {writer: {csv: {}}}", "convertRecord: {reader: {csv: {}}}"],
    &[
        "convertRecord: {writer: {avro: {schema: s, framing: container, unknownFields: drop}}}",
        "convertRecord: {reader: {avro: {}}}",
    ],
    &["partitionRecord: {attributes: {k: /k, n: /n}}"],
    &[
        "updateRecord: {updates: [{path: /n, value: '${literal(12):divide(${field.value})}'}, {path: /m, from: '/items[*]/n'}]}",
    ],
    &[r#"joltTransformRecord: {spec: '[{"operation":"shift","spec":{"items":""}}]'}"#],
    &[
        r#"joltTransformRecord: {spec: '[{"operation":"modify-overwrite-beta","spec":{"k":"=concat(@(1,k),@(1,n))"}},{"operation":"sort"}]'}"#,
    ],
    &[
        "queryRecord: {queries: {a: 'SELECT n, k FROM FLOWFILE WHERE 6 / n > 1', b: 'SELECT * FROM FLOWFILE WHERE n > 1'}} > a b unmatched",
    ],
    &[
        "scriptedTransformRecord: {script: 'if record.n == 1 then return nil end record.a = attributes.k return {record, {n = record.n + 1}}'}",
    ],
    &["validateRecord: {schema: s} > valid invalid"],
    &[
        "routeOnAttribute: {routes: {a: '${line.number:mod(3):equals(0)}', b: '${k:isNull():or(${n:gt(2)})}'}} > a b unmatched",
    ],
    &[
        "updateAttribute: {attributes: {k: '${k}${line.number:mod(2)}', q: '${literal(1):divide(${n})}'}, delete: 'fragment.*'}",
    ],
    &["evaluateJsonPath: {attributes: {n: $.n}, content: '$.items[0]'} > success unmatched"],
    &["evaluateJsonPath: {attributes: {k: $.k}}"],
    &[r"attributesToJson: {matching: '.|line\..*|record\..*'}"],
    &[r#"extractText: {attributes: {k: '"k":"(\w)(x)?'}} > matched unmatched"#],
    &[r"replaceText: {regex: '\d', replacement: '${line.number:mod(4)}'}"],
    &["splitJson: {path: $.items}"],
    &["convertRecord: {writer: {json: {pretty: true}}}", "splitText: {lines: 3}"],
    &["discard: {}"],
    // It fills a large batch several times over.
    &[
        "replaceText: {append: \"${literal(' '):repeat(9000)}\", byLine: false}",
        "compressContent: {format: lz4}",
        "compressContent: {mode: decompress}",
        "replaceText: {regex: ' +$', replacement: '', byLine: false}",
    ],
    &["mergeContent: {maxMessages: 5, maxBytes: 300, maxAge: 1h, byAttribute: k}"],
    &[
        "mergeContent: {maxMessages: 4, maxAge: 1h}",
        "queryRecord: {queries: {a: 'SELECT k, SUM(n) AS n FROM FLOWFILE WHERE n > 0 GROUP BY k'}} > a unmatched",
    ],
];

fn random_flow(random: &mut Rng) -> String {
    let mut text = "apiVersion: weirline.dev/v1alpha1\nkind: DataFlow\nmetadata: {name: test}\nspec:\n  schemas: [{name: s, avro: \
        '{\"type\":\"record\",\"name\":\"s\",\"fields\":[{\"name\":\"n\",\"type\":\"int\"}]}'}]\n  steps:\n    - {name: in, readStdin: {}}\n"
        .to_string();
    let (mut open, mut count) = (vec!["in".to_string()], 0);
    for piece in (0..random.usize(1..6)).map(|_| *random.choice(PIECES).unwrap()).collect::<Vec<_>>() {
        random.shuffle(&mut open);
        // Nothing has an order against a merged message, so no branch passes a merge by.
        let merges = piece[0].starts_with("merge");
        let mut inputs = open.split_off(if merges { 0 } else { open.len().saturating_sub(random.usize(1..3)) });
        open.extend(inputs.iter().filter(|_| !merges && random.u8(..4) == 0).cloned().collect::<Vec<_>>());
        for step in piece {
            let (step, outputs) = step
                .rsplit_once("} > ")
                .map_or((step.to_string(), "success"), |(it, outputs)| (format!("{it}}}"), outputs));
            count += 1;
            text += &format!("    - {{name: s{count}, from: [{}], {step}}}\n", inputs.join(", "));
            text += &format!("    - {{name: out{count}, from: [s{count}.failure], discard: {{}}}}\n");
            inputs = outputs.split(' ').map(|output| format!("s{count}.{output}")).collect();
        }
        open.extend(inputs);
    }
    text + &format!("    - {{name: out, from: [{}], discard: {{}}}}\n", open.join(", "))
}

/// `None` is a tombstone.
fn random_message(random: &mut Rng) -> Option<String> {
    let record = |random: &mut Rng| format!(r#"{{"n":{},"k":"{}"}}"#, random.u8(..5), random.char('a'..='c'));
    let items: Vec<String> = (0..random.usize(..4)).map(|_| record(random)).collect();
    Some(match random.u8(..12) {
        0 => return None,
        1 => "{broken".into(),
        2 => format!("{}\n{{broken\n{}", record(random), items.join("\n")),
        3..6 => record(random),
        _ => format!(r#"{{"k":"z","n":{},"items":[{}]}}"#, random.u8(..5), items.join(",")),
    })
}

struct Batches(Vec<Option<String>>, usize);

impl Source for Batches {
    fn run(self: Box<Self>, context: SourceContext) -> BoxFuture<'static, anyhow::Result<()>> {
        async move {
            let mut lane = context.lane("test");
            for (number, messages) in self.0.chunks(self.1).enumerate() {
                let mut intake = Intake::default();
                for text in messages {
                    let bytes = text.as_ref().map(|text| intake.arena.store(text.as_bytes()));
                    intake.push(bytes);
                }
                intake.set(
                    "line.number",
                    (0..messages.len()).map(|it| Value::Int((number * self.1 + it) as i32)).collect(),
                );
                context.submit(&mut lane, intake).await;
            }
            lane.drain().await;
            Ok(())
        }
        .boxed()
    }
}

#[derive(Clone, Default)]
struct Collect(Arc<Mutex<(Vec<String>, i64)>>);

impl Sink for Collect {
    fn needs_records(&self) -> bool {
        false
    }

    fn prepare(&self, batch: &mut Batch, input: &Messages, _: &mut Failures, turn: Turn) -> Delivery {
        let text = |value| String::from_utf8_lossy(&batch.arena.to_key(value)).into_owned();
        let described = input.list.iter().map(|message| {
            let attributes = input
                .attributes
                .of_row(message.row)
                .filter(|(name, _)| !["received.time", "fragment.identifier"].contains(name));
            let content = match message.content {
                Content::Bytes(bytes) => Some(text(Value::Bytes(bytes))),
                other => other.record().map(text),
            };
            format!("{content:?} {:?}", attributes.map(|(name, value)| (name, text(value))).collect::<Vec<_>>())
        });
        let (described, collected, time_millis) = (described.collect::<Vec<_>>(), self.0.clone(), batch.time_millis);
        Delivery::new(0, async move {
            turn.wait().await;
            let (lines, latest) = &mut *collected.lock();
            anyhow::ensure!(std::mem::replace(latest, time_millis) < time_millis, "the batches' times do not rise");
            lines.extend(described);
            Ok(Failures::default())
        })
    }
}

/// What reached each of the sinks whose name starts with `out`.
fn run(flow: &str, messages: &[Option<String>], batch_size: usize) -> Vec<Vec<String>> {
    let plan =
        FlowFile::parse(flow).unwrap().compile(&Default::default()).unwrap_or_else(|problems| panic!("{problems:?}"));
    let (directory, metrics, budget) =
        (tempfile::tempdir().unwrap(), Metrics::new("test"), Budget { bytes: Budget::DEFAULT_BYTES });
    let surroundings = Surroundings {
        is_once: true,
        metrics: &metrics,
        budget,
        secrets: directory.path(),
        repository: directory.path(),
    };
    let (mut graph, mut sinks) = (build(plan, &surroundings).unwrap(), Vec::new());
    graph.0[0].work = Work::Source(Box::new(Batches(messages.into(), batch_size)), None);
    for node in graph.0.iter_mut().filter(|node| node.name.starts_with("out")) {
        node.work = Work::Sink(Box::new(sinks.push_mut(Collect::default()).clone()));
    }
    let options =
        Options { budget, threads: 2, once: true, grace: Duration::MAX, is_suspended: false, max_dead_letter_bytes: 0 };
    let engine = Engine::new(graph, Repository::open(directory.path()).unwrap(), metrics, options).unwrap();
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(engine.run()).unwrap();
    sinks.iter().map(|sink| sink.0.lock().0.clone()).collect()
}

#[test]
fn random_flows_give_the_same_output_at_batch_sizes_1_7_and_1000() {
    let mut delivered = 0;
    for seed in 0..std::env::var("WEIRLINE_SEEDS").map_or(FLOWS, |count| count.parse().unwrap()) {
        let mut random = Rng::with_seed(seed);
        let (flow, messages) =
            (random_flow(&mut random), (0..600).map(|_| random_message(&mut random)).collect::<Vec<_>>());
        let alone = run(&flow, &messages, 1);
        for batch_size in [7, 1000] {
            for (found, expected) in run(&flow, &messages, batch_size).iter().zip(&alone) {
                let difference = (0..found.len().max(expected.len())).find(|&at| found.get(at) != expected.get(at));
                let shown = difference.map(|at| format!("message {at}:\n{:?}\n{:?}", found.get(at), expected.get(at)));
                assert!(shown.is_none(), "seed {seed}, batches of {batch_size}:\n{flow}{}", shown.unwrap_or_default());
            }
        }
        delivered += alone.last().unwrap().len();
    }
    assert!(delivered > 10_000);
}
