//! Bounds the messages on their way to a step that asks a server about each.
//!
//! The budget would admit minutes of such work, which a stop could not finish and a restart would do again. So a
//! source may have only as many in flight as have been getting through in a second or two.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tokio::sync::Notify;

use crate::BATCH_MESSAGES;

const BATCHES_IN_FLIGHT: usize = 4;
const LEAST_BATCH_MESSAGES: usize = 16;
/// Batches grow while they take less than this, and shrink when they take twice as long.
const QUICK: Duration = Duration::from_secs(1);

pub(crate) struct Pace {
    batch_messages: AtomicUsize,
    in_flight: AtomicUsize,
    freed: Notify,
}

/// A batch's messages count as in flight until this is dropped.
pub(crate) struct Stride {
    pace: Arc<Pace>,
    messages: usize,
    started: Instant,
}

impl Pace {
    pub fn new() -> Arc<Pace> {
        Arc::new(Pace { batch_messages: LEAST_BATCH_MESSAGES.into(), in_flight: 0.into(), freed: Notify::new() })
    }

    pub fn batch_messages(&self) -> usize {
        self.batch_messages.load(Relaxed)
    }

    /// A batch always may go if nothing is in flight.
    pub async fn room_for(&self, messages: usize) {
        loop {
            let (freed, in_flight) = (self.freed.notified(), self.in_flight.load(Relaxed));
            if in_flight == 0 || in_flight + messages <= BATCHES_IN_FLIGHT * self.batch_messages() {
                return;
            }
            freed.await;
        }
    }

    pub fn start(self: &Arc<Self>, messages: usize) -> Stride {
        self.in_flight.fetch_add(messages, Relaxed);
        Stride { pace: self.clone(), messages, started: Instant::now() }
    }
}

impl Drop for Stride {
    fn drop(&mut self) {
        let (pace, taken, step) = (&self.pace, self.started.elapsed(), self.messages.div_ceil(BATCHES_IN_FLIGHT));
        let (size, in_flight) = (pace.batch_messages(), pace.in_flight.fetch_sub(self.messages, Relaxed));
        let size = match taken {
            // A trickle shows nothing about what the server can take.
            _ if taken < QUICK && in_flight >= size => size + step,
            _ if taken > 2 * QUICK => size.saturating_sub(step),
            _ => size,
        };
        pace.batch_messages.store(size.clamp(LEAST_BATCH_MESSAGES, BATCH_MESSAGES), Relaxed);
        pace.freed.notify_waiters();
    }
}
