//! A reference count of the work that is left on some messages.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use tokio::sync::oneshot;

/// One share of it. A share that is dropped rather than done keeps the messages from ever being acked.
#[derive(Default)]
pub struct Ack(Arc<State>);

#[derive(Default)]
struct State {
    /// The shares beyond one.
    others: AtomicUsize,
    error: Mutex<Option<anyhow::Error>>,
    when_done: Mutex<Option<Action>>,
}

type Action = Box<dyn FnOnce(anyhow::Result<()>) + Send>;

impl Ack {
    pub fn share(&self) -> Ack {
        self.0.others.fetch_add(1, Ordering::Relaxed);
        Ack(self.0.clone())
    }

    pub fn done(self) {
        if self.0.others.fetch_sub(1, Ordering::AcqRel) == 0
            && let Some(when_done) = self.0.when_done.lock().take()
        {
            when_done(self.0.error.lock().take().map_or(Ok(()), Err));
        }
    }

    /// For a sink that has lost what it was given. The flow stops, and the messages come again after a restart.
    pub fn fail(self, error: anyhow::Error) {
        *self.0.error.lock() = Some(error);
        self.done();
    }

    /// Is done with this share, and runs `action` when all the others are. Only one share may be used so.
    pub(crate) fn then(self, action: impl FnOnce(anyhow::Result<()>) + Send + 'static) {
        *self.0.when_done.lock() = Some(Box::new(action));
        self.done();
    }

    /// [`Ack::then`], as something to wait for.
    pub(crate) async fn finished(self) -> anyhow::Result<()> {
        let (sender, receiver) = oneshot::channel();
        self.then(move |outcome| _ = sender.send(outcome));
        receiver.await?
    }
}
