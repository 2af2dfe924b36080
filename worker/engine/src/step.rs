//! What a step implements.

use futures::future::BoxFuture;

use crate::{Ack, Batch, Messages, SourceContext, Turn};

pub trait Source: Send {
    /// Runs until its input ends or [`SourceContext::stopping`], and then drains its lanes and commits.
    /// An error stops the flow. An outage is no error: it is retried.
    fn run(self: Box<Self>, context: SourceContext) -> BoxFuture<'static, anyhow::Result<()>>;

    /// Whether it writes to a [`Queue`](crate::Queue). Only such a source runs while the flow is suspended.
    fn has_queue(&self) -> bool {
        false
    }
}

/// A step that needs no I/O. It must treat each message as if it had come alone.
pub trait Transform: Send + Sync {
    /// If so, messages that are still bytes are first parsed as JSON.
    fn needs_records(&self) -> bool;

    /// Returns the messages of each output other than `failure`. Every input must be in one of them or in `failures`.
    fn apply(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Vec<Messages>;
}

pub trait Sink: Send + Sync {
    /// If so, messages that are still bytes are first parsed as JSON.
    fn needs_records(&self) -> bool;

    /// Encodes the messages at once, and leaves the I/O to the delivery.
    fn prepare(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures, turn: Turn) -> Delivery;

    /// Asks a sink that holds acks to finish with them now, because something waits for them.
    fn flush(&self) {}
}

pub struct Delivery {
    pub(crate) bytes: usize,
    pub(crate) confirmed: BoxFuture<'static, anyhow::Result<Failures>>,
    pub(crate) held: Option<Ack>,
}

impl Delivery {
    /// `confirmed` ends when each message is confirmed, or is among the failures, and holds `bytes` of memory until
    /// then. An error stops the flow.
    pub fn new(bytes: usize, confirmed: impl Future<Output = anyhow::Result<Failures>> + Send + 'static) -> Delivery {
        Delivery { bytes, confirmed: Box::pin(confirmed), held: None }
    }

    /// The messages count as confirmed only when every share of `ack` is done too. Their memory is freed before that.
    pub fn held_by(self, ack: Ack) -> Delivery {
        Delivery { held: Some(ack), ..self }
    }
}

/// Messages that can never succeed, by their place in the step's input.
#[derive(Debug, Default)]
pub struct Failures(pub(crate) Vec<(usize, String)>);

impl Failures {
    #[cold]
    pub fn add(&mut self, index: usize, reason: impl ToString) {
        self.0.push((index, reason.to_string()));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
