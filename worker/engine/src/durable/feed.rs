//! Reads a queue into batches, and frees what is acked. It blocks on the disk, so it has a thread of its own.

use std::io;
use std::time::{Duration, Instant};

use weirline_repository::{Chunk, Entry, Frame, Part, Position, Reader};

use super::queue::Shared;
use super::unpack::to_intake;
use crate::{BATCH_BYTES, Lane};

/// How often the cursor is written, and the need for room is looked at.
const UPKEEP_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Until {
    Empty,
    Stopped,
}

struct Feeder<'a> {
    queue: &'a Shared,
    reader: Reader<'a, Chunk>,
    /// Read, and not yet submitted.
    frames: Vec<Frame<Chunk>>,
    lane: Lane<Position>,
    submitted: Position,
    last_upkeep: Instant,
}

pub(super) async fn run(queue: &Shared, until: Until) -> io::Result<()> {
    let (context, reader) = (&queue.context, queue.log.reader());
    let (lane, submitted, last_upkeep) = (context.lane(&queue.name), reader.position(), Instant::now());
    let (mut feeder, mut backoff) =
        (Feeder { queue, reader, frames: Vec::new(), lane, submitted, last_upkeep }, context.backoff());
    while !context.stopping().is_cancelled() {
        let is_due = feeder.last_upkeep.elapsed() >= UPKEEP_INTERVAL;
        let batch = match if is_due { feeder.upkeep() } else { Ok(()) }.and_then(|()| feeder.next_batch()) {
            Ok(batch) => batch,
            Err(error) => {
                let delay = backoff.failed(format_args!("cannot use the queue: {error}"));
                context.stopping().run_until_cancelled(tokio::time::sleep(delay)).await;
                continue;
            }
        };
        backoff.succeeded();
        match batch {
            Some((frames, end)) => feeder.submit(frames, end).await,
            None if until == Until::Empty => break,
            None => feeder.idle().await,
        }
    }
    feeder.lane.drain().await;
    feeder.upkeep()?;
    queue.log.sync_cursor()?;
    queue.log.trim()
}

impl Feeder<'_> {
    /// The frames, and the position after them. There may be only damage before that.
    fn next_batch(&mut self) -> io::Result<Option<(Vec<Frame<Chunk>>, Position)>> {
        let (mut count, mut bytes, mut messages) = (0, 0, 0);
        while bytes < BATCH_BYTES / 4 * 3 {
            if count == self.frames.len() {
                self.frames.extend(self.reader.read()?);
            }
            let Some(Frame { entry, .. }) = self.frames.get(count) else { break };
            messages += entry.message_count() as usize;
            if count > 0 && messages > self.queue.max_batch_messages() {
                break;
            }
            (count, bytes) = (count + 1, bytes + entry.data.len());
        }
        let left = self.frames.split_off(count);
        let end = left.first().map_or(self.reader.position(), |frame| frame.start);
        Ok((end > self.submitted).then_some((std::mem::replace(&mut self.frames, left), end)))
    }

    async fn submit(&mut self, frames: Vec<Frame<Chunk>>, end: Position) {
        let (context, intake) = (&self.queue.context, to_intake(&frames, self.queue.fault));
        drop(frames);
        self.queue.publish_damage();
        while !context.stopping().is_cancelled() {
            if let Ok(permit) = tokio::time::timeout(10 * UPKEEP_INTERVAL, context.admit(&intake)).await {
                self.submitted = end;
                return self.lane.submit(permit, intake, end);
            }
            // An error here comes up again in the main loop.
            _ = self.upkeep();
        }
    }

    async fn idle(&self) {
        let upkeep_is_needed = async {
            if self.queue.log.cursor() < self.submitted {
                tokio::time::sleep_until((self.last_upkeep + UPKEEP_INTERVAL).into()).await;
                // Without an ack there is still the disk to look at, now and then.
                _ = tokio::time::timeout(10 * UPKEEP_INTERVAL, self.lane.acked()).await;
            } else {
                std::future::pending::<()>().await;
            }
        };
        tokio::select! {
            () = self.queue.appended.notified() => {}
            () = upkeep_is_needed => {}
            () = self.queue.context.stopping().cancelled() => {}
        }
    }

    fn upkeep(&mut self) -> io::Result<()> {
        let Shared { context, log, limits, .. } = self.queue;
        self.last_upkeep = Instant::now();
        let released = self.lane.take_acked().map_or(Ok(()), |position| log.release(position));
        let disk_is_full = !context.inner.flow.repository.has_room_for(Part::Queues);
        let trimmed = if disk_is_full { log.trim() } else { Ok(()) };
        self.queue.publish_depth();
        self.queue.released.notify_waiters();
        // A sink that holds acks must not be what fills the queue.
        if disk_is_full || self.submitted.since(log.cursor()).bytes > limits.max_bytes / 2 {
            context.inner.route.flush_sinks();
        }
        released.and(trimmed)
    }
}
