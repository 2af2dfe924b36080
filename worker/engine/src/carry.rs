//! Takes one batch along its route.

use std::time::{Duration, Instant};

use futures::StreamExt;
use futures::future::BoxFuture;
use futures::stream::FuturesUnordered;
use weirline_record::{Reader, Value};
use weirline_repository::Work;

use crate::batch::read_records;
use crate::context::SourceState;
use crate::failure::{failed, separate};
use crate::graph::{Action, Stage, Unread};
use crate::{Ack, Batch, Column, Content, Delivery, Failures, Intake, Messages, Permit, Turn};

const FAILURE: usize = 0;
const SUCCESS: usize = 1;

/// How often a batch that waits for a sink's ack looks whether its memory is wanted.
const PRESSURE_INTERVAL: Duration = Duration::from_millis(100);

/// What a lane gives a batch.
pub(crate) struct Ticket {
    pub time_millis: i64,
    /// One for each stage that is a sink.
    pub turns: Vec<Option<Turn>>,
    pub permit: Option<Permit>,
    pub ack: Ack,
    /// What to blame if the process dies while it computes.
    pub work: Option<Work>,
}

/// Unless this fails, the ticket's ack is done when the last sink lets go of it.
pub(crate) async fn carry(source: &SourceState, intake: Intake, mut ticket: Ticket) -> anyhow::Result<()> {
    let (route, watch) = (&source.route, &source.flow.crash_watch);
    let Intake { arena, messages, failures, .. } = intake;
    let mut trip = Trip {
        stages: &route.stages,
        batch: Batch { arena, time_millis: ticket.time_millis },
        outputs: route.stages.iter().map(|_| Vec::new()).collect(),
        sending: route.stages.iter().map(|_| None).collect(),
        deliveries: FuturesUnordered::new(),
        held_bytes: 0,
        dead: Vec::new(),
    };
    let (mut received, mut ahead) = (Some((messages, failures)), &route.order[..]);
    loop {
        if received.is_some() || ahead.first().is_some_and(|&stage| trip.can_run(stage)) {
            watch.during(ticket.work, || {
                if let Some((messages, failures)) = received.take() {
                    trip.receive(route.source, messages, failures);
                }
                while let Some((&stage, rest)) = ahead.split_first().filter(|(stage, _)| trip.can_run(**stage)) {
                    trip.run(stage, ticket.turns[stage].take());
                    ahead = rest;
                }
            });
            if ahead.is_empty() {
                // What waits for the sinks needs only its bytes, and the next batch can use this memory while it is
                // cached.
                trip.batch.arena.discard_containers();
            }
            ticket.permit.iter_mut().for_each(|permit| permit.resize(trip.batch.arena.footprint() + trip.held_bytes));
        }
        let Some((stage, outcome)) = trip.next_delivery(source).await else { break };
        trip.settle(stage, outcome, &ticket.ack)?;
    }
    if !trip.dead.is_empty() {
        let failed = trip.dead.iter().map(|(stage, messages)| (&route.stages[*stage], messages));
        source.flow.dead_letters.keep(&route.stages[route.source].name, &trip.batch.arena, failed.collect()).await;
    }
    ticket.ack.done();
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
    /// The sink holds it, and no stage waits for that.
    held: Option<Ack>,
    /// The sink holds an ack, and a stage waits for that.
    is_awaited: bool,
}

impl Trip<'_> {
    fn can_run(&self, stage: usize) -> bool {
        self.stages[stage].inputs.iter().all(|&(input, _)| self.sending[input].is_none())
    }

    fn receive(&mut self, source: usize, mut messages: Messages, refusals: Failures) {
        let (stage, started) = (&self.stages[source], Instant::now());
        stage.metrics.received.inc_by(messages.len() as u64);
        if messages.attributes.column(b"received.time").is_none() {
            messages.attributes.set("received.time", Column::Constant(Value::Long(self.batch.time_millis)));
        }
        let (messages, refused) = separate(&mut self.batch.arena, stage, messages, refusals);
        let (messages, unreadable) = match &stage.action {
            Action::Read(Some(reader)) => self.read(stage, reader, messages),
            _ => (messages, Messages::default()),
        };
        self.held_bytes += messages.footprint();
        stage.metrics.busy_seconds.inc_by(started.elapsed().as_secs_f64());
        self.emit(source, [refused, unreadable], vec![messages]);
    }

    /// Returns the records, and the messages that could not be read.
    fn read(&mut self, stage: &Stage, reader: &Reader, mut input: Messages) -> (Messages, Messages) {
        if !input.list.iter().any(|message| matches!(message.content, Content::Bytes(_))) {
            return (input, Messages::default());
        }
        let mut failures = Failures::default();
        let splits = read_records(reader, &mut self.batch.arena, &mut input, &mut failures);
        let unreadable = failed(&mut self.batch.arena, stage, &input, failures);
        (splits.apply(input), unreadable)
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
                let Delivery { bytes, confirmed, mut held } =
                    sink.prepare(&mut self.batch, &input, &mut failures, turn);
                self.held_bytes += bytes + size_of_val(&*input.list);
                let awaited = held.take_if(|_| stage.outputs[SUCCESS].0 > 0);
                self.sending[index] =
                    Some(Sending { input, failures, unreadable, held, is_awaited: awaited.is_some() });
                self.deliveries.push(Box::pin(async move {
                    match (confirmed.await, awaited) {
                        (Ok(failures), Some(ack)) => (index, ack.finished().await.map(|()| failures)),
                        (outcome, _) => (index, outcome),
                    }
                }));
            }
            _ => unreachable!("a route has one source, and a turn for each sink"),
        }
        stage.metrics.busy_seconds.inc_by(started.elapsed().as_secs_f64());
    }

    /// Drives all the deliveries until one ends.
    async fn next_delivery(&mut self, source: &SourceState) -> Option<(usize, anyhow::Result<Failures>)> {
        while self.sending.iter().flatten().any(|sending| sending.is_awaited) {
            match tokio::time::timeout(PRESSURE_INTERVAL, self.deliveries.next()).await {
                Ok(ended) => return ended,
                Err(_) if source.account.is_held() => source.route.flush_sinks(),
                Err(_) => {}
            }
        }
        self.deliveries.next().await
    }

    fn settle(&mut self, index: usize, outcome: anyhow::Result<Failures>, ack: &Ack) -> anyhow::Result<()> {
        let Sending { input, mut failures, unreadable, held, .. } =
            self.sending[index].take().expect("it ends only once");
        let stage = &self.stages[index];
        failures.0.extend(outcome.map_err(|error| error.context(format!("the step `{}` failed", stage.name)))?.0);
        let (mut confirmed, failed) = separate(&mut self.batch.arena, stage, input, failures);
        if let Some(held) = held {
            let (count, sent, ack) =
                (std::mem::take(&mut confirmed).len(), stage.metrics.sent[SUCCESS].clone(), ack.share());
            held.then(move |outcome| match outcome {
                Ok(()) => {
                    sent.inc_by(count as u64);
                    ack.done();
                }
                Err(error) => ack.fail(error),
            });
        }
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
