//! No real step is known to crash, so this test brings one that does, and runs it in a process of its own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use weirline_engine::*;
use weirline_repository::{Chunk, Repository, Selection};

const DIRECTORY: &str = "WEIRLINE_CRASH_TEST_DIRECTORY";

struct Backlog;

impl Source for Backlog {
    fn run(self: Box<Self>, context: SourceContext) -> BoxFuture<'static, anyhow::Result<()>> {
        async move { Queue::open(&context, QueueLimits::default())?.feed().await }.boxed()
    }

    fn has_queue(&self) -> bool {
        true
    }
}

/// Appends each message to a file, and dies of `poison`.
struct Fragile(PathBuf);

impl Sink for Fragile {
    fn needs_records(&self) -> bool {
        false
    }

    fn prepare(&self, batch: &mut Batch, input: &Messages, _: &mut Failures, turn: Turn) -> Delivery {
        let lines = input.list.iter().flat_map(|message| match message.content {
            Content::Bytes(bytes) if batch.arena.bytes(bytes) != b"poison" => {
                [batch.arena.bytes(bytes), b"\n"].concat()
            }
            _ => std::process::exit(99),
        });
        let (lines, path): (Vec<u8>, _) = (lines.collect(), self.0.clone());
        Delivery::new(0, async move {
            turn.wait().await;
            std::fs::File::options().create(true).append(true).open(path)?.write_all(&lines)?;
            Ok(Failures::default())
        })
    }
}

fn run_flow(directory: &Path) {
    let node = |name: &str, work, inputs| {
        let outputs = [("failure", Unread::DeadLetters), ("success", Unread::Delivered)];
        let outputs = outputs.map(|(name, unread)| Output { name: name.into(), unread }).into();
        Node { name: name.into(), renamed_from: None, work, preparations: Vec::new(), inputs, outputs }
    };
    let source = node("listen", Work::Source(Box::new(Backlog), None), Vec::new());
    let graph = Graph(vec![source, node("sink", Work::Sink(Box::new(Fragile(directory.join("out")))), vec![(0, 1)])]);
    let (budget, grace) = (Budget { bytes: Budget::DEFAULT_BYTES }, Duration::from_secs(5));
    let options =
        Options { budget, threads: 2, once: true, grace, is_suspended: false, max_dead_letter_bytes: 1 << 20 };
    let engine = Engine::new(graph, Repository::open(directory).unwrap(), Metrics::new("test"), options).unwrap();
    tokio::runtime::Runtime::new().unwrap().block_on(engine.run()).unwrap();
}

#[test]
fn the_message_that_kills_the_process_becomes_the_only_dead_letter() {
    if let Some(directory) = std::env::var_os(DIRECTORY) {
        return run_flow(directory.as_ref());
    }
    let directory = tempfile::tempdir().unwrap();
    let text = |number| if number == 6_000 { "poison".to_string() } else { format!("{number}") };
    let chunks: Vec<Chunk> = (0..10_000).map(|number| Chunk::of_one(text(number).into())).collect();
    Repository::open(directory.path()).unwrap().queue("listen").unwrap().append(&chunks).unwrap();

    let mut child = Command::new(std::env::current_exe().unwrap());
    child.env(DIRECTORY, directory.path()).stdout(Stdio::null());
    let codes: Vec<_> = (0..5).map(|_| child.status().unwrap().code()).collect();
    assert_eq!(codes, [99, 99, 99, 99, 0].map(Some));

    let repository = Repository::inspect(directory.path()).unwrap();
    let letters: Vec<_> =
        repository.dead_letters().list(&Selection::default()).map(|found| found.unwrap().1.content).collect();
    assert_eq!(letters, [Some("poison".into())]);
    let delivered = std::fs::read_to_string(directory.path().join("out")).unwrap();
    assert_eq!(delivered.lines().collect::<std::collections::HashSet<_>>().len(), 9_999);
}
