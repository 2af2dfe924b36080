//! Takes one batch along its route.

use std::time::Instant;

use futures::future::BoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use weirline_record::{Arena, Reader, Value};

use crate::batch::read_records;
use crate::durable::DeadLetters;
use crate::graph::{Action, Route, Stage, Unread};
use crate::{Batch, Column, Content, Failures, Intake, Message, Messages, Permit, Turn};

const FAILURE: usize = 0;
const SUCCESS: usize = 1;

/// `turns` has one for each stage that is a sink. On success, the batch can be acked.
pub(crate) async fn carry(
    route: &Route,
    dead_letters: &DeadLetters,
    intake: Intake,
    time_millis: i64,
    mut turns: Vec<Option<Turn>>,
    permit: &mut Permit,
) -> anyhow::Result<()> {
    let Intake { arena, messages, failures } = intake;
    let mut trip = Trip {
        stages: &route.stages,
        batch: Batch { arena, time_millis },
        outputs: route.stages.iter().map(|_| Vec::new()).collect(),
        sending: route.stages.iter().map(|_| None).collect(),
        deliveries: FuturesUnordered::new(),
        held_bytes: 0,
        dead: Vec::new(),
    };
    trip.receive(route.source, messages, failures);
    for &stage in &route.order {
        for &(input, _) in &route.stages[stage].inputs {
            while trip.sending[input].is_some() {
                trip.settle_next(permit).await?;
            }
        }
        trip.run(stage, turns[stage].take());
    }
    // What waits for the sinks needs only its bytes, and the next batch can use this memory while it is still cached.
    trip.batch.arena.discard_containers();
    permit.resize(trip.footprint());
    while !trip.deliveries.is_empty() {
        trip.settle_next(permit).await?;
    }
    if !trip.dead.is_empty() {
        let failed = trip.dead.iter().map(|(stage, messages)| (&route.stages[*stage], messages));
        dead_letters.keep(&route.stages[route.source].name, &trip.batch.arena, failed.collect()).await;
    }
    Ok(())
}

struct Trip<'a> {
    stages: &'a [Stage],
    batch: Batch,
    /// For each stage that has run and each of its outputs: the messages, and how many inputs have yet to take them.
    outputs: Vec<Vec<(Messages, usize)>>,
    /// For each sink whose delivery has not ended.
    sending: Vec<Option<Sending>>,
    deliveries: FuturesUnordered<BoxFuture<'static, (usize, anyhow::Result<Failures>)>>,
    held_bytes: usize,
    dead: Vec<(usize, Messages)>,
}

struct Sending {
    input: Messages,
    failures: Failures,
    unreadable: Messages,
}

impl Trip<'_> {
    fn footprint(&self) -> usize {
        self.batch.arena.footprint() + self.held_bytes
    }

    fn receive(&mut self, source: usize, mut messages: Messages, refusals: Failures) {
        let (stage, started) = (&self.stages[source], Instant::now());
        stage.metrics.received.inc_by(messages.len() as u64);
        if messages.attributes.column(b"received.time").is_none() {
            messages.attributes.set("received.time", Column::Constant(Value::Long(self.batch.time_millis)));
        }
        self.held_bytes += messages.footprint();
        let (messages, refused) = separate(&mut self.batch.arena, stage, messages, refusals);
        let (messages, unreadable) = match &stage.action {
            Action::Read(Some(reader)) => self.read(stage, reader, messages),
            _ => (messages, Messages::default()),
        };
        stage.metrics.busy_seconds.inc_by(started.elapsed().as_secs_f64());
        self.emit(source, [refused, unreadable], vec![messages]);
    }

    /// Returns the records, and the messages that could not be read.
    fn read(&mut self, stage: &Stage, reader: &Reader, input: Messages) -> (Messages, Messages) {
        if !input.list.iter().any(|message| matches!(message.content, Content::Bytes(_))) {
            return (input, Messages::default());
        }
        let mut failures = Failures::default();
        let records = read_records(reader, &mut self.batch.arena, &input, &mut failures);
        (records, failed(&mut self.batch.arena, stage, &input, failures))
    }

    fn run(&mut self, index: usize, turn: Option<Turn>) {
        let (stage, started) = (&self.stages[index], Instant::now());
        let input = Messages::join(stage.inputs.iter().filter_map(|&(from, output)| {
            let (messages, readers) = self.outputs[from].get_mut(output)?;
            *readers -= 1;
            Some(if *readers == 0 { std::mem::take(messages) } else { messages.clone() })
        }));
        if input.is_empty() {
            return;
        }
        stage.metrics.received.inc_by(input.len() as u64);
        let needs_records = match &stage.action {
            Action::Transform(transform) => transform.needs_records(),
            Action::Sink(sink) => sink.needs_records(),
            Action::Read(_) => false,
        };
        let (input, unreadable) =
            if needs_records { self.read(stage, &Reader::Json, input) } else { (input, Messages::default()) };

        let mut failures = Failures::default();
        match (&stage.action, turn) {
            (Action::Transform(transform), _) => {
                let outputs = transform.apply(&mut self.batch, &input, &mut failures);
                let failed = failed(&mut self.batch.arena, stage, &input, failures);
                self.emit(index, [unreadable, failed], outputs);
            }
            (Action::Sink(sink), Some(turn)) => {
                let delivery = sink.prepare(&mut self.batch, &input, &mut failures, turn);
                self.held_bytes += delivery.bytes + size_of_val(&*input.list);
                self.deliveries.push(delivery.confirmed.map(move |outcome| (index, outcome)).boxed());
                self.sending[index] = Some(Sending { input, failures, unreadable });
            }
            _ => unreachable!("a route has one source, and a turn for each sink"),
        }
        stage.metrics.busy_seconds.inc_by(started.elapsed().as_secs_f64());
    }

    /// Drives all the deliveries until one ends.
    async fn settle_next(&mut self, permit: &mut Permit) -> anyhow::Result<()> {
        permit.resize(self.footprint());
        let (index, outcome) = self.deliveries.next().await.expect("a delivery is under way");
        let Sending { input, mut failures, unreadable } = self.sending[index].take().expect("it ends only once");
        let stage = &self.stages[index];
        failures.0.extend(outcome.map_err(|error| error.context(format!("the step `{}` failed", stage.name)))?.0);
        let (confirmed, failed) = separate(&mut self.batch.arena, stage, input, failures);
        self.emit(index, [unreadable, failed], vec![confirmed]);
        Ok(())
    }

    fn emit(&mut self, index: usize, failed: [Messages; 2], mut outputs: Vec<Messages>) {
        let stage = &self.stages[index];
        outputs.insert(FAILURE, Messages::join(failed));
        assert!(outputs.len() == stage.outputs.len() && outputs.len() > SUCCESS, "a step fills each of its outputs");
        for (output, (messages, &(readers, unread))) in outputs.into_iter().zip(&stage.outputs).enumerate() {
            stage.metrics.sent[output].inc_by(messages.len() as u64);
            let kept = match (readers, unread) {
                (1.., _) => messages,
                (0, Unread::DeadLetters) if !messages.is_empty() => {
                    self.dead.push((index, messages));
                    Messages::default()
                }
                (0, Unread::Dropped) => {
                    stage.metrics.dropped.inc_by(messages.len() as u64);
                    Messages::default()
                }
                _ => Messages::default(),
            };
            self.outputs[index].push((kept, readers));
        }
    }
}

/// Returns the messages that did not fail, and those that did.
fn separate(arena: &mut Arena, stage: &Stage, mut messages: Messages, failures: Failures) -> (Messages, Messages) {
    if failures.is_empty() {
        return (messages, Messages::default());
    }
    let mut has_failed = vec![false; messages.len()];
    failures.0.iter().for_each(|(index, _)| has_failed[*index] = true);
    let failed = failed(arena, stage, &messages, failures);
    let mut has_failed = has_failed.into_iter();
    messages.list.retain(|_| has_failed.next() == Some(false));
    (messages, failed)
}

/// The failed messages with their original bytes, and with `failure.step` and `failure.reason`.
fn failed(arena: &mut Arena, stage: &Stage, input: &Messages, Failures(mut failures): Failures) -> Messages {
    if failures.is_empty() {
        return Messages::default();
    }
    failures.sort_by_key(|(index, _)| *index);
    failures.dedup_by_key(|(index, _)| *index);
    let mut reasons = vec![Value::Null; input.attributes.rows()];
    let list = failures.iter().map(|(index, reason)| {
        let mut message: Message = input.list[*index];
        reasons[message.row as usize] = arena.text(reason);
        message.content = message.original.map_or(Content::Tombstone, Content::Bytes);
        message
    });
    let mut failed = Messages { list: list.collect(), attributes: input.attributes.clone() };
    failed.attributes.set("failure.step", Column::Constant(arena.text(&stage.name)));
    failed.attributes.set("failure.reason", Column::PerRow(reasons.into()));
    failed
}
