//! What a step implements.

use futures::future::BoxFuture;
use weirline_record::Arena;

use crate::{Ack, Batch, Failures, Messages, SourceContext, Turn};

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

    /// Whether it must get at once all the messages that have one [`Message::whole`](crate::Message::whole).
    fn needs_wholes(&self) -> bool {
        false
    }

    /// Returns the messages of each output other than `failure`. Every input must be in one of them or in `failures`.
    fn apply(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Vec<Messages>;
}

/// A transform that may wait, or whose results have no bound in the size of its input.
///
/// It stops where [`Batch::is_full_before`] says so. What it has made goes down the flow and is freed, and it is then
/// called with the rest.
pub trait Expansion: Send + Sync {
    /// Whether it asks a server about each message, which makes its sources send only as many as that keeps up with.
    fn is_slow(&self) -> bool {
        false
    }

    /// Attributes that it sets on `input` go to `failure` too.
    fn apply<'a>(
        &'a self,
        batch: &'a mut Batch,
        input: &'a mut Messages,
        failures: &'a mut Failures,
        turn: &'a Turn,
    ) -> BoxFuture<'a, Progress>;
}

pub struct Progress {
    /// As for a [`Transform`].
    pub outputs: Vec<Messages>,
    /// How many of the first messages it has dealt with, which is at least one.
    pub taken: usize,
}

/// Something that a step has to fetch before it can take some messages, such as their schemas.
pub trait Preparation: Send + Sync {
    /// `None` if nothing is missing, as is usual.
    fn begin(&self, arena: &Arena, input: &Messages) -> Option<BoxFuture<'static, ()>>;
}

pub trait Sink: Send + Sync {
    /// If so, messages that are still bytes are first parsed as JSON.
    fn needs_records(&self) -> bool;

    /// Whether the next batch has to wait for its turn before it is even encoded.
    fn needs_turn_first(&self) -> bool {
        false
    }

    /// Encodes the messages at once, and leaves the I/O to the delivery.
    fn prepare(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures, turn: Turn) -> Delivery;

    /// Asks a sink that holds acks to finish with them now, because something waits for them.
    fn flush(&self) {}

    /// Every source has ended.
    fn close(&self) -> anyhow::Result<()> {
        Ok(())
    }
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
