use std::time::{Duration, Instant};

use jiff::Timestamp;

pub trait WallClock: Fn() -> Timestamp + Send + Sync + 'static {}

impl<T: Fn() -> Timestamp + Send + Sync + 'static> WallClock for T {}

/// The ledger's time, in microseconds. The wall clock only says how long the ledger was closed, so setting it back
/// strands no file.
pub struct Clock {
    wall: Box<dyn WallClock>,
    opened: Instant,
    time_at_opening: u64,
}

impl Clock {
    pub fn resume(last_reading: Option<[u64; 2]>, wall: impl WallClock) -> Self {
        // A new clock starts far from zero, as a postponed file's wait may be dated back by the settle time.
        let [time, wall_micros] = last_reading.unwrap_or([1 << 56, wall().as_microsecond() as u64]);
        let closed_micros = wall().as_microsecond().saturating_sub(wall_micros as i64).max(0);
        Self {
            wall: Box::new(wall),
            opened: Instant::now(),
            time_at_opening: time.saturating_add(closed_micros as u64),
        }
    }

    pub fn now(&self) -> u64 {
        self.time_at_opening.saturating_add(micros(self.opened.elapsed()))
    }

    pub fn wall_time(&self) -> Timestamp {
        (self.wall)()
    }

    pub fn reading(&self) -> [u64; 2] {
        [self.now(), self.wall_time().as_microsecond() as u64]
    }
}

pub fn micros(duration: Duration) -> u64 {
    duration.as_micros().try_into().unwrap_or(u64::MAX)
}
