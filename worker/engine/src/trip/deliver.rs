//! Hands messages to sinks, and takes their answers.

use std::time::Duration;

use futures::StreamExt;

use super::{SUCCESS, Trip};
use crate::{Ack, Delivery, Failures, Messages, Sink, Turn};

/// How often a batch that waits for a sink's ack looks whether its memory is wanted.
const PRESSURE_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Sending {
    input: Messages,
    failures: Failures,
    /// The sink holds it, and no stage waits for that.
    held: Option<Ack>,
    /// The sink holds an ack, and a stage waits for that.
    is_awaited: bool,
}

impl Trip<'_> {
    pub(super) fn send(&mut self, index: usize, sink: &dyn Sink, input: Messages, mut failures: Failures, turn: Turn) {
        let stage = &self.stages[index];
        let Delivery { bytes, confirmed, mut held } = sink.prepare(&mut self.batch, &input, &mut failures, turn);
        self.held_bytes += bytes + size_of_val(&*input.list);
        let awaited = held.take_if(|_| !stage.outputs[SUCCESS].readers.is_empty() && !stage.is_relay);
        self.sending[index] = Some(Sending { input, failures, held, is_awaited: awaited.is_some() });
        self.deliveries.push(Box::pin(async move {
            match (confirmed.await, awaited) {
                (Ok(failures), Some(ack)) => (index, ack.finished().await.map(|()| failures)),
                (outcome, _) => (index, outcome),
            }
        }));
    }

    /// Drives all the deliveries until one ends.
    pub(super) async fn next_delivery(&mut self) -> Option<(usize, anyhow::Result<Failures>)> {
        while self.sending.iter().flatten().any(|sending| sending.is_awaited) {
            match tokio::time::timeout(PRESSURE_INTERVAL, self.deliveries.next()).await {
                Ok(ended) => return ended,
                Err(_) if self.source.account.is_held() || !self.rests.is_empty() => self.source.route.flush_sinks(),
                Err(_) => {}
            }
        }
        self.deliveries.next().await
    }

    pub(super) fn settle(&mut self, index: usize, outcome: anyhow::Result<Failures>) -> anyhow::Result<()> {
        let Sending { input: mut confirmed, failures: mut theirs, held, .. } =
            self.sending[index].take().expect("it ends only once");
        let (stage, mut failures) = (&self.stages[index], Failures::default());
        theirs
            .places
            .extend(outcome.map_err(|error| error.context(format!("the step `{}` failed", stage.name)))?.places);
        failures.take_from(&mut self.batch.arena, &mut confirmed, theirs);
        if stage.is_relay {
            // What it sends has a route of its own.
            confirmed = Messages::default();
        }
        if let Some(held) = held {
            let count = std::mem::take(&mut confirmed).len();
            let (sent, ack) = (stage.metrics.sent[SUCCESS].clone(), self.ticket.ack.share());
            held.then(move |outcome| match outcome {
                Ok(()) => {
                    sent.inc_by(count as u64);
                    ack.done();
                }
                Err(error) => ack.fail(error),
            });
        }
        self.emit(index, failures, &Messages::default(), vec![confirmed]);
        Ok(())
    }
}
