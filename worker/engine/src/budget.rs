//! One bound on the worker's memory.
//!
//! Three sixteenths of it are for batches, and an eighth for the buffers of clients and listeners. The rest is a
//! reserve: for the program itself, for what the allocator keeps, and for batches that grow more than expected, as only
//! admission waits.

use std::sync::Arc;

use parking_lot::Mutex;
use prometheus::IntGauge;
use tokio::sync::Notify;

/// What a batch costs however little it holds. It also bounds the count of batches.
const MIN_BATCH_BYTES: usize = 32 << 10;
/// How many times its intake a batch is expected to take, until one has been measured.
const FIRST_GROWTH: f64 = 8.0;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub bytes: usize,
}

impl Budget {
    pub const DEFAULT_BYTES: usize = 128 << 20;
    pub const MIN_BYTES: usize = 64 << 20;

    /// What each of `count` clients or listeners may buffer.
    pub fn buffer_bytes(self, count: usize) -> usize {
        self.bytes / 8 / count.max(1)
    }

    /// Half of the memory for batches is divided into floors, which no other source can take.
    pub(crate) fn divide(self, gauges: Vec<IntGauge>) -> Vec<Account> {
        let (shared, count) = (self.bytes / 32 * 3, gauges.len());
        let sources =
            gauges.into_iter().map(|gauge| Usage { bytes: 0, is_held: false, growth: FIRST_GROWTH, gauge }).collect();
        let pool =
            Arc::new(Pool { floor: shared / count.max(1), shared, sources: Mutex::new(sources), freed: Notify::new() });
        (0..count).map(|source| Account { pool: pool.clone(), source }).collect()
    }
}

struct Pool {
    floor: usize,
    shared: usize,
    sources: Mutex<Vec<Usage>>,
    freed: Notify,
}

struct Usage {
    bytes: usize,
    is_held: bool,
    growth: f64,
    gauge: IntGauge,
}

impl Usage {
    fn change(&mut self, from: usize, to: usize) {
        self.bytes = self.bytes + to - from;
        self.gauge.set(self.bytes as i64);
    }
}

/// One source's use of the pool.
#[derive(Clone)]
pub(crate) struct Account {
    pool: Arc<Pool>,
    source: usize,
}

impl Account {
    pub async fn admit(&self, intake_bytes: usize) -> Permit {
        loop {
            let freed = self.pool.freed.notified();
            if let Some(permit) = self.try_admit(intake_bytes) {
                return permit;
            }
            freed.await;
        }
    }

    /// Whether the source was refused when it last asked.
    pub fn is_held(&self) -> bool {
        self.pool.sources.lock()[self.source].is_held
    }

    /// A source with nothing in flight is always admitted, so no message is too large to move.
    fn try_admit(&self, intake_bytes: usize) -> Option<Permit> {
        let Pool { floor, shared, .. } = *self.pool;
        let mut sources = self.pool.sources.lock();
        let borrowed: usize = sources.iter().map(|usage| usage.bytes.saturating_sub(floor)).sum();
        let usage = &mut sources[self.source];
        let bytes = MIN_BATCH_BYTES.max((intake_bytes as f64 * usage.growth) as usize);
        let room = floor.saturating_sub(usage.bytes) + shared.saturating_sub(borrowed);
        // A source that was held back goes on in a burst, in which its batches share wake-ups and warm caches.
        let burst = if usage.is_held { usage.bytes / 2 } else { 0 };
        usage.is_held = usage.bytes > 0 && bytes + burst > room;
        (!usage.is_held).then(|| {
            usage.change(0, bytes);
            Permit { account: self.clone(), intake_bytes, bytes }
        })
    }
}

/// A batch's share of the budget.
pub struct Permit {
    account: Account,
    intake_bytes: usize,
    bytes: usize,
}

impl Permit {
    /// Replaces the estimate with what was measured, which the next estimate then follows.
    pub(crate) fn resize(&mut self, measured: usize) {
        let bytes = measured.max(MIN_BATCH_BYTES);
        let usage = &mut self.account.pool.sources.lock()[self.account.source];
        usage.change(self.bytes, bytes);
        if self.intake_bytes >= MIN_BATCH_BYTES {
            // It rises at once and falls slowly.
            usage.growth = (measured as f64 / self.intake_bytes as f64).max(usage.growth * 0.95);
        }
        self.bytes = bytes;
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.account.pool.sources.lock()[self.account.source].change(self.bytes, 0);
        self.account.pool.freed.notify_waiters();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1 << 20;

    fn two_sources() -> Vec<Account> {
        Budget { bytes: 128 * MIB }.divide(vec![IntGauge::new("a", "a").unwrap(), IntGauge::new("b", "b").unwrap()])
    }

    /// Each of them is expected to take 1 MiB.
    fn take_all(account: &Account) -> Vec<Permit> {
        std::iter::from_fn(|| account.try_admit(MIB / 8)).collect()
    }

    #[test]
    fn a_stalled_source_leaves_the_others_their_floor() {
        let accounts = two_sources();
        let stalled = take_all(&accounts[0]);
        assert_eq!((stalled.len(), take_all(&accounts[1]).len()), (18, 6));
        drop(stalled);
        assert_eq!(take_all(&accounts[1]).len(), 18);
    }

    #[test]
    fn a_batch_larger_than_the_budget_goes_alone() {
        let accounts = two_sources();
        let huge = accounts[0].try_admit(500 * MIB);
        assert!(huge.is_some() && accounts[0].try_admit(1).is_none());
    }

    #[test]
    fn admission_learns_how_much_batches_grow() {
        let accounts = two_sources();
        accounts[0].try_admit(MIB / 8).unwrap().resize(4 * MIB);
        assert_eq!(take_all(&accounts[0]).len(), 4);
    }
}
