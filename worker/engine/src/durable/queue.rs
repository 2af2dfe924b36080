//! A listener's queue: what it receives is synced here, and only then goes through the flow.

use std::io;
use std::sync::Arc;

use prometheus::{IntCounter, IntGauge};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, oneshot};
use weirline_repository::{Chunk, Entry, Log};

use super::feed;
use super::group_commit::GroupCommit;
use crate::SourceContext;

/// What a chunk costs in memory beside its messages.
const CHUNK_OVERHEAD_BYTES: usize = 512;

pub struct Queue(Arc<Shared>);

pub(super) struct Shared {
    pub context: SourceContext,
    pub log: Arc<Log<Chunk>>,
    pub appended: Notify,
    pub released: Notify,
    messages: IntGauge,
    bytes: IntGauge,
    damaged_bytes: IntCounter,
    damaged_messages: IntCounter,
}

impl Shared {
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
    pub fn open(context: &SourceContext) -> io::Result<Queue> {
        let (metrics, labels) = (context.metrics(), [("step", context.name())]);
        let shared = Shared {
            context: context.clone(),
            log: Arc::new(context.inner.flow.repository.queue(context.name())?),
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

    /// Up to `buffer_bytes` may wait in memory for their sync, and about `max_queue_bytes` on disk.
    pub fn writer(&self, buffer_bytes: usize, max_queue_bytes: u64) -> io::Result<QueueWriter> {
        let (shared, context) = (self.0.clone(), &self.0.context);
        let help = "Messages that have been synced to the queue.";
        let synced = context.metrics().counter("queue_synced_messages_total", help, &[("step", context.name())]);
        let health = context.metrics().health(context.name());
        let commit =
            GroupCommit::start(shared.log.clone(), health, move |chunks: &[Chunk], receipts: Vec<Receipt>| {
                shared.publish_depth();
                synced.inc_by(chunks.iter().map(|chunk| u64::from(chunk.message_count())).sum());
                shared.appended.notify_one();
                receipts.into_iter().filter_map(|receipt| receipt.waiter).for_each(|waiter| _ = waiter.send(()));
            })?;
        let buffer_bytes = buffer_bytes.min(16 << 20);
        let memory = Arc::new(Semaphore::new(buffer_bytes));
        Ok(QueueWriter { shared: self.0.clone(), commit, memory, buffer_bytes, max_queue_bytes })
    }

    /// Sends the queue through the flow until the stop, or under `--once` to its end. What is left stays for next time.
    pub async fn feed(self) -> anyhow::Result<()> {
        let runtime = tokio::runtime::Handle::current();
        Ok(tokio::task::spawn_blocking(move || runtime.block_on(feed::run(&self.0))).await??)
    }
}

struct Receipt {
    _memory: Option<OwnedSemaphorePermit>,
    waiter: Option<oneshot::Sender<()>>,
}

pub struct QueueWriter {
    shared: Arc<Shared>,
    commit: GroupCommit<Chunk, Receipt>,
    memory: Arc<Semaphore>,
    buffer_bytes: usize,
    max_queue_bytes: u64,
}

impl QueueWriter {
    /// Waits while the queue is full. Call it before reading from a socket, so that what is read can always be kept.
    pub async fn room(&self) {
        loop {
            let released = self.shared.released.notified();
            if self.shared.log.backlog().bytes < self.max_queue_bytes {
                return;
            }
            released.await;
        }
    }

    /// Returns before the sync, but waits while the disk is behind.
    pub async fn push(&self, chunk: Chunk) {
        let bytes = (chunk.data.len() + size_of_val(&*chunk.layout) + CHUNK_OVERHEAD_BYTES).min(self.buffer_bytes);
        let memory = self.memory.clone().acquire_many_owned(bytes as u32).await.expect("the semaphore is never closed");
        let is_urgent = self.memory.available_permits() < self.buffer_bytes / 2;
        self.commit.push([chunk], Receipt { _memory: Some(memory), waiter: None }, is_urgent);
    }

    /// Waits until all that was pushed is synced.
    pub async fn flush(&self) {
        let (waiter, synced) = oneshot::channel();
        self.commit.push([], Receipt { _memory: None, waiter: Some(waiter) }, true);
        synced.await.expect("the writer answers every request");
    }
}
