//! Bounds the memory that a listener's connections hold between the socket and the queue.
//!
//! When the pool is used up, each connection may still hold a little, so that short messages keep flowing. One at a
//! time may overdraw it to finish a long message, so that connections with unfinished ones cannot block each other.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use tokio::sync::{Mutex, MutexGuard};

const ALWAYS_ALLOWED_BYTES: usize = 2 << 10;
const POLL_INTERVAL: Duration = Duration::from_millis(250);

pub(crate) struct Pool {
    limit: usize,
    held: AtomicUsize,
    overdraft: Mutex<()>,
}

impl Pool {
    pub fn new(limit: usize) -> Pool {
        Pool { limit, held: AtomicUsize::new(0), overdraft: Mutex::default() }
    }

    pub fn share(&self) -> Share<'_> {
        Share { pool: self, bytes: 0, overdraft: None }
    }
}

/// One connection's use of the pool.
pub(crate) struct Share<'a> {
    pool: &'a Pool,
    bytes: usize,
    overdraft: Option<MutexGuard<'a, ()>>,
}

impl Share<'_> {
    /// How many more bytes it may take now.
    pub fn allowance(&self) -> usize {
        let free = self.pool.limit.saturating_sub(self.pool.held.load(Relaxed));
        if self.is_overdrawing() { usize::MAX } else { free.max(ALWAYS_ALLOWED_BYTES.saturating_sub(self.bytes)) }
    }

    pub fn set(&mut self, bytes: usize) {
        self.pool.held.fetch_add(bytes.wrapping_sub(self.bytes), Relaxed);
        // A message has ended, or there is room again.
        if bytes < self.bytes || self.pool.held.load(Relaxed) < self.pool.limit {
            self.overdraft = None;
        }
        self.bytes = bytes;
    }

    pub fn is_overdrawing(&self) -> bool {
        self.overdraft.is_some()
    }

    /// Waits until the allowance is above zero.
    pub async fn wait(&mut self) {
        let mut turn = std::pin::pin!(self.pool.overdraft.lock());
        while self.allowance() == 0 {
            self.overdraft = tokio::time::timeout(POLL_INTERVAL, &mut turn).await.ok();
        }
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        self.set(0);
    }
}
