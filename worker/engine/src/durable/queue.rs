//! A listener's queue: what it receives is synced here, and only then goes through the flow.

use std::io;
use std::sync::Arc;

use prometheus::{IntCounter, IntGauge};
use tokio::sync::Notify;
use weirline_repository::{Chunk, Log};

use super::QueueWriter;
use super::feed::{self, Until};
use crate::{BATCH_MESSAGES, SourceContext};

#[derive(Clone, Copy)]
pub struct QueueLimits {
    /// What has been read is always kept, so the queue can pass this by a little.
    pub max_bytes: u64,
    pub max_batch_messages: usize,
}

impl Default for QueueLimits {
    fn default() -> QueueLimits {
        QueueLimits { max_bytes: u64::MAX, max_batch_messages: BATCH_MESSAGES }
    }
}

pub struct Queue(Arc<Shared>);

pub(super) struct Shared {
    pub context: SourceContext,
    pub name: String,
    pub limits: QueueLimits,
    /// If set, every message fails for this reason.
    pub fault: Option<&'static str>,
    pub log: Arc<Log<Chunk>>,
    pub appended: Notify,
    pub released: Notify,
    messages: IntGauge,
    bytes: IntGauge,
    damaged_bytes: IntCounter,
    damaged_messages: IntCounter,
}

impl Shared {
    pub fn max_batch_messages(&self) -> usize {
        let paced = self.context.inner.pace.as_ref().map_or(usize::MAX, |pace| pace.batch_messages());
        self.limits.max_batch_messages.min(paced)
    }

    pub fn publish_depth(&self) {
        let backlog = self.log.backlog();
        self.messages.set(backlog.messages as i64);
        self.bytes.set(backlog.bytes as i64);
    }

    /// Only one thread may call this.
    pub fn publish_damage(&self) {
        let damage = self.log.damage();
        self.damaged_bytes.inc_by(damage.bytes + damage.tail_bytes - self.damaged_bytes.get());
        self.damaged_messages.inc_by(damage.messages - self.damaged_messages.get());
    }
}

impl Queue {
    pub fn open(context: &SourceContext, limits: QueueLimits) -> io::Result<Queue> {
        Queue::open_named(context, context.name(), limits, None)
    }

    pub(super) fn open_named(
        context: &SourceContext,
        name: &str,
        limits: QueueLimits,
        fault: Option<&'static str>,
    ) -> io::Result<Queue> {
        let (metrics, labels) = (context.metrics(), [("step", name)]);
        let shared = Shared {
            context: context.clone(),
            name: name.into(),
            limits,
            fault,
            log: context.inner.flow.repository.queue(name)?,
            appended: Notify::new(),
            released: Notify::new(),
            messages: metrics.gauge("queue_messages", "Messages in the queue that are not yet delivered.", &labels),
            bytes: metrics.gauge("queue_bytes", "The size of those messages on disk.", &labels),
            damaged_bytes: metrics.counter("queue_damaged_bytes_total", "Bytes that failed their checksum.", &labels),
            damaged_messages: metrics.counter("queue_damaged_messages_total", "Messages lost with them.", &labels),
        };
        shared.publish_depth();
        shared.publish_damage();
        Ok(Queue(Arc::new(shared)))
    }

    /// Up to `buffer_bytes` may wait in memory for their sync.
    pub fn writer(&self, buffer_bytes: usize) -> io::Result<QueueWriter> {
        QueueWriter::start(self.0.clone(), buffer_bytes)
    }

    /// Sends the queue through the flow until the stop, or under `--once` to its end. What is left stays for next time.
    pub async fn feed(self) -> anyhow::Result<()> {
        let until = if self.0.context.is_once() { Until::Empty } else { Until::Stopped };
        self.feed_until(until).await
    }

    pub(super) async fn feed_until(self, until: Until) -> anyhow::Result<()> {
        if self.0.context.inner.flow.options.is_suspended {
            return Ok(());
        }
        let runtime = tokio::runtime::Handle::current();
        Ok(tokio::task::spawn_blocking(move || runtime.block_on(feed::run(&self.0, until))).await??)
    }
}
