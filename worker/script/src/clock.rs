//! The time limit. It counts the thread's CPU time, so that a throttled worker does not fail healthy messages.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

/// Reading the CPU time is a system call. Most runs end before this, and never make it.
const UNMEASURED: Duration = Duration::from_micros(100);

pub(crate) struct Clock {
    limit: Duration,
    state: State,
}

enum State {
    Started(Instant),
    /// CPU time passes no faster than the wall clock, so `left` needs no check before it has passed there.
    Measuring {
        cpu_start: Duration,
        checked: Instant,
        left: Duration,
    },
    Expired,
}

impl Clock {
    pub fn start(limit: Duration) -> Clock {
        Clock { limit, state: State::Started(Instant::now()) }
    }

    /// Once it has, it stays so. That is what gets an error past `pcall`.
    pub fn check_expired(&mut self) -> bool {
        match self.state {
            State::Started(start) if start.elapsed() > UNMEASURED => {
                self.state = State::Measuring { cpu_start: cpu_time(), checked: Instant::now(), left: self.limit };
            }
            State::Measuring { cpu_start, checked, left } if checked.elapsed() > left => {
                self.state = match self.limit.checked_sub(cpu_time().saturating_sub(cpu_start)) {
                    Some(left) => State::Measuring { cpu_start, checked: Instant::now(), left },
                    None => State::Expired,
                };
            }
            _ => {}
        }
        self.has_expired()
    }

    pub fn has_expired(&self) -> bool {
        matches!(self.state, State::Expired)
    }
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
