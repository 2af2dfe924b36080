//! What the engine offers a source.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use weirline_repository::REPLAY_SUFFIX;

use crate::budget::Account;
use crate::engine::Flow;
use crate::graph::Route;
use crate::pace::Pace;
use crate::{BATCH_MESSAGES, Backoff, Intake, Lane, Metrics, Permit, RetryLimit};

#[derive(Clone)]
pub struct SourceContext {
    pub(crate) inner: Arc<SourceState>,
}

pub(crate) struct SourceState {
    pub flow: Arc<Flow>,
    pub route: Route,
    pub account: Account,
    pub pace: Option<Arc<Pace>>,
    pub has_started: AtomicBool,
    /// Dead letters have been added to its replay queue.
    pub replays: Notify,
    /// Cancelled when the source and its replays have ended.
    pub ended: CancellationToken,
    /// For a relay, those of the sources that feed it.
    pub feeders: Vec<CancellationToken>,
}

impl SourceContext {
    pub fn name(&self) -> &str {
        self.inner.route.name()
    }

    /// The source should take what is there now, and end.
    pub fn is_once(&self) -> bool {
        self.inner.flow.options.once
    }

    /// Cancelled when intake should stop.
    pub fn stopping(&self) -> &CancellationToken {
        &self.inner.flow.stopping
    }

    /// Cancelled when the grace period of a stop is over.
    pub fn out_of_time(&self) -> &CancellationToken {
        &self.inner.flow.out_of_time
    }

    /// A relay goes on through a stop, until nothing more can come to it.
    pub async fn feeders_ended(&self) {
        for feeder in &self.inner.feeders {
            feeder.cancelled().await;
        }
    }

    /// The worker is ready once every source has called this. It does not depend on outside systems.
    pub fn report_started(&self) {
        self.inner.has_started.store(true, Ordering::Relaxed);
    }

    /// `name` tells the lane from the source's others, and stays the same over a restart.
    pub fn lane<Mark>(&self, name: &str) -> Lane<Mark> {
        Lane::new(self.clone(), name)
    }

    /// Waits for room in the memory budget. This is how a slow sink holds its sources back.
    pub async fn admit(&self, intake: &Intake) -> Permit {
        if let Some(pace) = &self.inner.pace {
            pace.room_for(intake.len()).await;
        }
        self.inner.account.admit(intake.footprint()).await
    }

    /// Whether the memory budget refused its latest batch.
    pub fn is_held(&self) -> bool {
        self.inner.account.is_held()
    }

    /// The count at which a batch should close for now.
    #[inline]
    pub fn batch_messages(&self) -> usize {
        self.inner.pace.as_deref().map_or(BATCH_MESSAGES, Pace::batch_messages)
    }

    /// For a source that cannot read its input again: admits and submits, unless a stop runs out of time first.
    pub async fn submit(&self, lane: &mut Lane<()>, intake: Intake) -> bool {
        let Some(permit) = self.out_of_time().run_until_cancelled(self.admit(&intake)).await else { return false };
        lane.take_acked();
        lane.submit(permit, intake, ());
        true
    }

    /// Asks the sinks to finish with the acks that they hold, whatever their lanes.
    pub fn flush_sinks(&self) {
        self.inner.route.flush_sinks();
    }

    /// Whether dead letters are still on their way through the flow again.
    pub fn has_replays(&self) -> io::Result<bool> {
        Ok(self.inner.flow.repository.queue(&format!("{}{REPLAY_SUFFIX}", self.name()))?.backlog().bytes > 0)
    }

    pub fn metrics(&self) -> &Metrics {
        &self.inner.flow.metrics
    }

    /// A source never gives up.
    pub fn backoff(&self) -> Backoff {
        self.metrics().health(self.name()).backoff(RetryLimit::default())
    }
}
