//! Restores the order of things that finish out of order.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::oneshot;

/// Numbers from 0 up are passed in any order. One can wait until all below a number have been.
#[derive(Default)]
pub(crate) struct Sequence(Mutex<State>);

#[derive(Default)]
struct State {
    /// All below this have been passed.
    reached: u64,
    last_stamp: i64,
    ahead: BTreeSet<u64>,
    waiting: BTreeMap<u64, Vec<oneshot::Sender<()>>>,
}

impl Sequence {
    pub fn reached(&self) -> u64 {
        self.0.lock().reached
    }

    pub fn pass(&self, number: u64) {
        let state = &mut *self.0.lock();
        state.ahead.insert(number);
        while state.ahead.remove(&state.reached) {
            state.reached += 1;
            // Dropping the senders wakes their receivers.
            state.waiting.remove(&state.reached);
        }
    }

    pub async fn reach(&self, number: u64) {
        let woken = {
            let mut state = self.0.lock();
            if state.reached >= number {
                return;
            }
            let (sender, receiver) = oneshot::channel();
            let waiting = state.waiting.entry(number).or_default();
            waiting.retain(|earlier| !earlier.is_closed());
            waiting.push(sender);
            receiver
        };
        woken.await.ok();
    }
}

/// A batch's place in line at one stage, among the batches of its lane. Dropping the last clone lets the next one go.
#[derive(Clone)]
pub struct Turn(Arc<Place>);

struct Place {
    line: Arc<Sequence>,
    number: u64,
}

impl Turn {
    pub(crate) fn new(line: Arc<Sequence>, number: u64) -> Turn {
        Turn(Arc::new(Place { line, number }))
    }

    /// Waits until each earlier batch has dropped its turn.
    pub async fn wait(&self) {
        self.0.line.reach(self.0.number).await;
    }

    /// A time that is not before `time_millis`, and is after the last that this line gave.
    pub(crate) fn stamp(&self, time_millis: i64) -> i64 {
        let state = &mut *self.0.line.0.lock();
        state.last_stamp = time_millis.max(state.last_stamp + 1);
        state.last_stamp
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.line.pass(self.number);
    }
}
