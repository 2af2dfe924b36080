//! Takes one batch along its route.
//!
//! Usually that is one round, in which each stage runs once. An expansion that fills the batch ends a round early for
//! the later messages: the earlier ones go all the way, their memory is freed, and the next round starts at that stage.

mod compute;
mod deliver;
mod entrance;
mod expand;

use futures::future::{BoxFuture, join_all};
use futures::stream::FuturesUnordered;
use weirline_repository::Work;

use self::deliver::Sending;
use self::expand::Rest;
use crate::context::SourceState;
use crate::graph::{Action, Stage};
use crate::pace::Stride;
use crate::{Ack, Batch, Failures, Intake, Messages, Permit, Turn};

const FAILURE: usize = 0;
pub(crate) const SUCCESS: usize = 1;

/// What a lane gives a batch.
pub(crate) struct Ticket {
    pub time_millis: i64,
    /// One for each stage that takes turns.
    pub turns: Vec<Option<Turn>>,
    pub permit: Option<Permit>,
    pub stride: Option<Stride>,
    pub ack: Ack,
    /// What to blame if the process dies while it computes.
    pub work: Option<Work>,
    pub is_replay: bool,
}

struct Trip<'a> {
    source: &'a SourceState,
    stages: &'a [Stage],
    ticket: Ticket,
    batch: Batch,
    /// The stages that have yet to run in this round.
    ahead: &'a [usize],
    /// The input of the first of them, once it has been gathered.
    input: Option<Messages>,
    /// Whether that stage has been waited for.
    is_prepared: bool,
    /// Whether the source has done its reader's work.
    is_read: bool,
    /// For each stage, what has come for it.
    inboxes: Vec<Vec<Messages>>,
    /// For each sink whose delivery has not ended.
    sending: Vec<Option<Sending>>,
    deliveries: FuturesUnordered<BoxFuture<'static, (usize, anyhow::Result<Failures>)>>,
    /// The rounds to come, with the next one last.
    rests: Vec<Rest<'a>>,
    /// A message that fails may need a record to make its bytes from.
    keeps_containers: bool,
    held_bytes: usize,
    dead: Vec<(usize, Messages)>,
}

/// Unless this fails, the ticket's ack is done when the last sink lets go of it.
pub(crate) async fn carry(source: &SourceState, intake: Intake, ticket: Ticket) -> anyhow::Result<()> {
    let (route, Intake { arena, messages, failures, is_read, .. }) = (&source.route, intake);
    let mut trip = Trip {
        source,
        stages: &route.stages,
        batch: Batch::new(arena, ticket.time_millis, route.needs_wholes),
        ticket,
        ahead: &route.order,
        input: None,
        is_prepared: false,
        is_read,
        inboxes: route.stages.iter().map(|_| Vec::new()).collect(),
        sending: route.stages.iter().map(|_| None).collect(),
        deliveries: FuturesUnordered::new(),
        rests: Vec::new(),
        keeps_containers: false,
        held_bytes: 0,
        dead: Vec::new(),
    };
    trip.receive(messages, failures);
    loop {
        trip.finish_round().await?;
        if !trip.dead.is_empty() {
            let failed = trip.dead.iter().map(|(stage, messages)| (&route.stages[*stage], messages));
            source.flow.dead_letters.keep(route.name(), &trip.batch, failed.collect()).await;
            trip.dead.clear();
        }
        if !trip.start_next_round() {
            trip.ticket.ack.done();
            return Ok(());
        }
    }
}

impl Trip<'_> {
    async fn finish_round(&mut self) -> anyhow::Result<()> {
        loop {
            if self.can_compute() {
                self.source.flow.crash_watch.during(self.ticket.work, || {
                    self.compute();
                    while self.can_compute() {
                        self.compute();
                    }
                });
                let is_computed = self.ahead.is_empty() && self.rests.is_empty();
                self.ticket.stride.take_if(|_| is_computed);
                if is_computed && !self.keeps_containers {
                    // What waits for the sinks needs only its bytes, and the next batch can use this memory while it
                    // is cached.
                    self.batch.arena.discard_containers();
                }
                self.charge();
            }
            if let Some((stage, outcome)) = self.next_delivery().await {
                self.settle(stage, outcome)?;
            } else if self.ahead.is_empty() {
                return Ok(());
            } else if !self.is_prepared {
                self.prepare().await;
            } else {
                self.expand().await;
            }
        }
    }

    fn charge(&mut self) {
        let bytes = self.batch.arena.footprint() + self.held_bytes;
        self.ticket.permit.iter_mut().for_each(|permit| permit.resize(bytes));
    }

    /// Whether the next stage has all its inputs, and nothing else to wait for.
    fn can_compute(&mut self) -> bool {
        let Some(&index) = self.ahead.first() else { return false };
        if self.stages[index].inputs.iter().any(|&(input, _)| self.sending[input].is_some()) {
            return false;
        }
        if self.input.is_none() {
            self.input = Some(Messages::join(std::mem::take(&mut self.inboxes[index])));
        }
        self.is_prepared = self.is_prepared || self.waits().is_empty();
        self.is_prepared && !self.source.route.expands(index)
    }

    /// What the next stage has to wait for before it can take its input.
    fn waits(&self) -> Vec<BoxFuture<'static, ()>> {
        let (index, stage) = (self.ahead[0], &self.stages[self.ahead[0]]);
        let Some(input) = self.input.as_ref().filter(|input| !input.is_empty()) else { return Vec::new() };
        let mut waits: Vec<_> = stage.preparations.iter().filter_map(|it| it.begin(&self.batch.arena, input)).collect();
        if let (Action::Sink(sink), Some(turn)) = (&stage.action, &self.ticket.turns[index])
            && sink.needs_turn_first()
        {
            let turn = turn.clone();
            waits.push(Box::pin(async move { turn.wait().await }));
        }
        waits
    }

    async fn prepare(&mut self) {
        join_all(self.waits()).await;
        self.is_prepared = true;
    }

    /// Leaves the next stage, with its input and its turn. While there are more rounds, the turn stays here too.
    fn take_next(&mut self) -> (usize, Messages, Option<Turn>) {
        let index = self.ahead[0];
        (self.ahead, self.is_prepared) = (&self.ahead[1..], false);
        self.batch.step = (index != self.source.route.source).then(|| self.stages[index].name.clone());
        let turn = &mut self.ticket.turns[index];
        (index, self.input.take().unwrap_or_default(), if self.rests.is_empty() { turn.take() } else { turn.clone() })
    }
}
