use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Context;
use parking_lot::Mutex;
use weirline_engine::{Batch, Delivery, Failures, Messages, Sink, Turn};
use weirline_record::Writer;

use crate::writing;

pub(crate) struct WriteStdout {
    needs_records: bool,
    document: Arc<Document>,
}

struct Document {
    writer: Writer,
    has_begun: Mutex<bool>,
}

impl WriteStdout {
    pub fn new(writer: Option<Writer>) -> WriteStdout {
        let needs_records = writer.as_ref().is_some_and(Writer::needs_records);
        let document = Document { writer: writer.unwrap_or(Writer::JSON), has_begun: false.into() };
        WriteStdout { needs_records, document: Arc::new(document) }
    }
}

impl Document {
    fn print(&self, items: &[u8], count: usize, tail: &[u8]) -> anyhow::Result<()> {
        let (mut stdout, mut has_begun) = (io::stdout().lock(), self.has_begun.lock());
        let is_first = !std::mem::replace(&mut *has_begun, true);
        let head = if is_first { self.writer.head() } else { Vec::new() };
        let body = if count > 0 { self.writer.body(items, count, is_first) } else { items.into() };
        let written = [&head, &*body, tail].into_iter().try_for_each(|part| stdout.write_all(part));
        written.and_then(|()| stdout.flush()).context("cannot write to standard output")
    }
}

impl Sink for WriteStdout {
    fn needs_records(&self) -> bool {
        self.needs_records
    }

    fn needs_turn_first(&self) -> bool {
        self.document.writer.awaits_first_item()
    }

    fn prepare(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures, turn: Turn) -> Delivery {
        let (mut writing, mut items, mut count) = (self.document.writer.start(), Vec::new(), 0);
        for (index, message) in input.list.iter().enumerate() {
            writing::reserve(&mut items, index, input.len());
            match writing::item(&mut writing, &batch.arena, message.content, &mut items) {
                Ok(()) => count += 1,
                Err(error) => failures.add(index, error),
            }
        }
        let (bytes, document) = (items.capacity(), self.document.clone());
        let confirmed = async move {
            turn.wait().await;
            let print = move || {
                let _turn = turn;
                if count > 0 { document.print(&items, count, b"") } else { Ok(()) }
            };
            tokio::task::spawn_blocking(print).await?.map(|()| Failures::default())
        };
        Delivery::new(bytes, confirmed)
    }

    fn close(&self) -> anyhow::Result<()> {
        let writer = &self.document.writer;
        if writer.is_line_by_line() { Ok(()) } else { self.document.print(b"", 0, writer.tail()) }
    }
}
