use std::io::Write;

use anyhow::Context;
use weirline_engine::{Batch, Delivery, Failures, Messages, Sink, Turn};
use weirline_record::Writer;

use crate::writing;

pub(crate) struct WriteStdout(pub Option<Writer>);

impl Sink for WriteStdout {
    fn needs_records(&self) -> bool {
        self.0.is_some()
    }

    fn prepare(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures, turn: Turn) -> Delivery {
        let (mut writing, mut text) = (writing::start(self.0.as_ref()), Vec::new());
        for (index, message) in input.list.iter().enumerate() {
            writing::reserve(&mut text, index, input.len());
            match writing::write(&mut writing, &batch.arena, message.content, &mut text) {
                Ok(()) => text.push(b'\n'),
                Err(error) => failures.add(index, error),
            }
        }
        let bytes = text.capacity();
        let confirmed = async move {
            turn.wait().await;
            let print = move || {
                let (mut stdout, _turn) = (std::io::stdout().lock(), turn);
                stdout.write_all(&text).and_then(|()| stdout.flush())
            };
            tokio::task::spawn_blocking(print).await?.context("cannot write to standard output")?;
            Ok(Failures::default())
        };
        Delivery::new(bytes, confirmed)
    }
}
