//! Outages: how they are retried, and how they show.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use prometheus::{IntCounter, IntGauge};

const FIRST_DELAY: Duration = Duration::from_millis(50);
const MAX_DELAY: Duration = Duration::from_secs(3);
const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// The default is no limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct RetryLimit {
    pub attempts: Option<NonZeroU32>,
    pub duration: Option<Duration>,
}

/// One step's view of its surroundings. It has an outage while any of its operations is being retried.
pub struct Health {
    step: String,
    outage: IntGauge,
    retries: IntCounter,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    failing: usize,
    last_logged: Option<(Instant, String)>,
}

impl Health {
    pub(crate) fn new(step: &str, outage: IntGauge, retries: IntCounter) -> Arc<Health> {
        Arc::new(Health { step: step.into(), outage, retries, state: Mutex::default() })
    }

    /// For one operation, from its first try on.
    pub fn backoff(self: &Arc<Self>, limit: RetryLimit) -> Backoff {
        Backoff { health: self.clone(), limit, started: Instant::now(), failures: 0 }
    }
}

pub struct Backoff {
    health: Arc<Health>,
    limit: RetryLimit,
    started: Instant,
    failures: u32,
}

impl Backoff {
    /// Notes a failed try, and returns how long to wait before the next.
    pub fn failed(&mut self, cause: impl Display) -> Duration {
        let (health, cause) = (&self.health, cause.to_string());
        let mut state = health.state.lock();
        state.failing += usize::from(self.failures == 0);
        self.failures = self.failures.saturating_add(1);
        health.outage.set(1);
        health.retries.inc();
        let is_news = |(when, logged): &(Instant, String)| {
            when.elapsed() > if *logged == cause { LOG_INTERVAL } else { LOG_INTERVAL / 6 }
        };
        if state.last_logged.as_ref().is_none_or(is_news) {
            tracing::warn!(step = health.step, cause, "outage; retrying");
            state.last_logged = Some((Instant::now(), cause));
        }
        let delay =
            MAX_DELAY.min(FIRST_DELAY * (1 << (self.failures - 1).min(10))).mul_f64(0.5 + fastrand::f64() / 2.0);
        self.limit.duration.map_or(delay, |limit| delay.min(limit.saturating_sub(self.started.elapsed())))
    }

    /// Like [`Backoff::failed`], but when the limit is reached it returns the reason to fail the messages with.
    pub fn failed_within_limit(&mut self, cause: impl Display) -> Result<Duration, String> {
        let delay = self.failed(&cause);
        let is_over = self.limit.attempts.is_some_and(|attempts| self.failures >= attempts.get())
            || self.limit.duration.is_some_and(|duration| self.started.elapsed() >= duration);
        if is_over { Err(format!("gave up at try {}: {cause}", self.failures)) } else { Ok(delay) }
    }

    pub fn is_failing(&self) -> bool {
        self.failures > 0
    }

    pub fn succeeded(&mut self) {
        if self.is_failing() && self.leave() {
            tracing::info!(step = self.health.step, "the outage is over");
            self.health.state.lock().last_logged = None;
        }
    }

    /// Returns whether it was the last failing operation.
    fn leave(&mut self) -> bool {
        let mut state = self.health.state.lock();
        state.failing -= 1;
        self.failures = 0;
        self.health.outage.set((state.failing > 0).into());
        state.failing == 0
    }
}

impl Drop for Backoff {
    fn drop(&mut self) {
        if self.is_failing() {
            self.leave();
        }
    }
}
