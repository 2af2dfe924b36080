//! The listener's end of a queue.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use prometheus::IntGauge;
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore, oneshot};
use weirline_repository::{Chunk, Entry, Part};

use super::group_commit::GroupCommit;
use super::queue::Shared;

/// What a chunk costs in memory beside its messages.
const CHUNK_OVERHEAD_BYTES: usize = 512;
/// Nothing tells us when something else frees the disk.
const DISK_POLL_INTERVAL: Duration = Duration::from_millis(500);

struct Receipt {
    _memory: OwnedSemaphorePermit,
    waiter: Option<oneshot::Sender<()>>,
}

pub struct QueueWriter {
    queue: Arc<Shared>,
    commit: GroupCommit<Chunk, Receipt>,
    memory: Arc<Semaphore>,
    buffer_bytes: usize,
    /// As it was after the last sync.
    disk_has_room: Arc<AtomicBool>,
    /// Of many connections that wait for room, only the first watches for it.
    first_in_line: Mutex<()>,
    is_full: IntGauge,
}

impl QueueWriter {
    pub(super) fn start(queue: Arc<Shared>, buffer_bytes: usize) -> io::Result<QueueWriter> {
        let (metrics, labels) = (queue.context.metrics(), [("step", queue.context.name())]);
        let synced =
            metrics.counter("queue_synced_messages_total", "Messages that have been synced to the queue.", &labels);
        let is_full = metrics.gauge(
            "queue_full",
            "1 while senders are held back because the queue or its disk is full.",
            &labels,
        );
        let disk_has_room = Arc::new(AtomicBool::new(false));
        let (shared, has_room) = (queue.clone(), disk_has_room.clone());
        let after_sync = move |chunks: &[Chunk], receipts: Vec<Receipt>| {
            has_room.store(shared.context.inner.flow.repository.has_room_for(Part::Queues), Ordering::Relaxed);
            shared.publish_depth();
            synced.inc_by(chunks.iter().map(|chunk| u64::from(chunk.message_count())).sum());
            shared.appended.notify_one();
            receipts.into_iter().filter_map(|receipt| receipt.waiter).for_each(|waiter| _ = waiter.send(()));
        };
        let commit = GroupCommit::start(queue.log.clone(), metrics.health(queue.context.name()), after_sync)?;
        let buffer_bytes = buffer_bytes.min(16 << 20);
        let (memory, first_in_line) = (Arc::new(Semaphore::new(buffer_bytes)), Mutex::default());
        Ok(QueueWriter { queue, commit, memory, buffer_bytes, disk_has_room, first_in_line, is_full })
    }

    /// Ask before reading from a socket, so that what is read can always be kept.
    pub fn has_room(&self) -> bool {
        let has_room = self.queue.log.backlog().bytes < self.queue.limits.max_bytes
            && (self.disk_has_room.load(Ordering::Relaxed) || self.look_at_disk());
        if has_room == (self.is_full.get() == 1) {
            self.is_full.set((!has_room).into());
        }
        has_room
    }

    fn look_at_disk(&self) -> bool {
        let has_room = self.queue.context.inner.flow.repository.has_room_for(Part::Queues);
        self.disk_has_room.store(has_room, Ordering::Relaxed);
        has_room
    }

    /// Waits for [`QueueWriter::has_room`].
    pub async fn room(&self) {
        if self.has_room() {
            return;
        }
        let _first = self.first_in_line.lock().await;
        loop {
            let released = self.queue.released.notified();
            if self.has_room() {
                return;
            }
            _ = tokio::time::timeout(DISK_POLL_INTERVAL, released).await;
        }
    }

    /// Returns before the sync, but waits while the disk is behind.
    pub async fn push(&self, chunk: Chunk) {
        self.enqueue(chunk, None).await;
    }

    /// Returns when the chunk, and all that were pushed before it, are synced.
    pub async fn push_and_sync(&self, chunk: Chunk) {
        let (waiter, synced) = oneshot::channel();
        self.enqueue(chunk, Some(waiter)).await;
        synced.await.expect("the writer answers every request");
    }

    /// Returns when all that was pushed is synced.
    pub async fn sync(&self) {
        self.push_and_sync(Chunk::default()).await;
    }

    async fn enqueue(&self, chunk: Chunk, waiter: Option<oneshot::Sender<()>>) {
        let bytes = (chunk.data.len() + size_of_val(&*chunk.layout) + CHUNK_OVERHEAD_BYTES).min(self.buffer_bytes);
        let memory = self.memory.clone().acquire_many_owned(bytes as u32).await.expect("the semaphore is never closed");
        let is_urgent = waiter.is_some() || self.memory.available_permits() < self.buffer_bytes / 2;
        let parts =
            chunk.into_parts(self.queue.max_batch_messages()).into_iter().filter(|part| part.message_count() > 0);
        self.commit.push(parts, Receipt { _memory: memory, waiter }, is_urgent);
    }
}
