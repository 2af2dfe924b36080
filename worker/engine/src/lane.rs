//! An ordered stream of batches, such as a Kafka partition or a queue.

use std::collections::VecDeque;
use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::carry::carry;
use crate::graph::Action;
use crate::sequence::Sequence;
use crate::{Intake, Permit, SourceContext, Turn, now_millis};

/// Each batch has a `Mark`, which is what its source commits. Dropping the lane abandons the batches in flight.
pub struct Lane<Mark> {
    context: SourceContext,
    submitted: u64,
    last_time_millis: i64,
    /// Of the latest batches, as far back as their marks have not been taken.
    marks: VecDeque<Mark>,
    acks: Arc<Sequence>,
    /// For each stage that is a sink.
    lines: Vec<Option<Arc<Sequence>>>,
    abandoned: CancellationToken,
}

impl<Mark> Lane<Mark> {
    pub(crate) fn new(context: SourceContext) -> Lane<Mark> {
        let route = &context.inner.route;
        let is_sink = |index| route.order.contains(&index) && matches!(route.stages[index].action, Action::Sink(_));
        let lines = (0..route.stages.len()).map(|index| is_sink(index).then(Arc::default)).collect();
        let (marks, acks, abandoned) = Default::default();
        Lane { context, submitted: 0, last_time_millis: 0, marks, acks, lines, abandoned }
    }

    pub fn submit(&mut self, mut permit: Permit, intake: Intake, mark: Mark) {
        let (number, time_millis) = (self.submitted, now_millis().max(self.last_time_millis + 1));
        (self.submitted, self.last_time_millis) = (number + 1, time_millis);
        self.marks.push_back(mark);
        let turns = self.lines.iter().map(|line| line.clone().map(|line| Turn { line, number })).collect();
        let (source, acks, abandoned) = (self.context.inner.clone(), self.acks.clone(), self.abandoned.clone());
        self.context.inner.flow.compute.spawn(async move {
            let trip = carry(&source.route, &source.flow.dead_letters, intake, time_millis, turns, &mut permit);
            match abandoned.run_until_cancelled(trip).await {
                Some(Ok(())) => acks.pass(number),
                Some(Err(error)) => source.flow.abort(error),
                None => {}
            }
        });
    }

    /// The mark of the latest batch up to which all are acked, if that has moved since the last call.
    pub fn take_acked(&mut self) -> Option<Mark> {
        let unacked = (self.submitted - self.acks.reached()) as usize;
        self.marks.drain(..self.marks.len() - unacked).next_back()
    }

    /// Waits until [`Lane::take_acked`] has something.
    pub async fn acked(&self) {
        self.acks.reach(self.submitted - self.marks.len() as u64 + 1).await;
    }

    /// Waits until every batch is acked. Returns false if the grace period of a stop ends first.
    pub async fn drain(&self) -> bool {
        let flow = &self.context.inner.flow;
        tokio::select! {
            biased;
            () = self.acks.reach(self.submitted) => true,
            () = flow.out_of_time.cancelled() => false,
        }
    }
}

impl<Mark> Drop for Lane<Mark> {
    fn drop(&mut self) {
        self.abandoned.cancel();
    }
}
