//! What a step implements.

use futures::future::BoxFuture;

use crate::{Batch, Messages, SourceContext, Turn};

pub trait Source: Send {
    /// Runs until its input ends or [`SourceContext::stopping`], and then drains its lanes and commits.
    /// An error stops the flow. An outage is no error: it is retried.
    fn run(self: Box<Self>, context: SourceContext) -> BoxFuture<'static, anyhow::Result<()>>;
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
}

pub struct Delivery {
    /// The memory that it holds until it ends.
    pub bytes: usize,
    /// Ends when each message is confirmed, or is among the failures. An error stops the flow.
    pub confirmed: BoxFuture<'static, anyhow::Result<Failures>>,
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
