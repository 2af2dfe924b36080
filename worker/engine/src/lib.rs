//! Carries batches from sources to sinks. It knows no step by name.
//!
//! A [`Source`] fills an [`Intake`], waits for room in the memory budget, and submits it to a [`Lane`]. One task then
//! takes the batch through the reader and every [`Transform`], with no queue between them, and hands it to each
//! [`Sink`]. When the sinks have confirmed it and its dead letters are synced, the batch is acked, and the source can
//! commit. Batches of a lane are worked on in parallel; a sink that needs their order waits for its [`Turn`].
//!
//! [`Engine`] starts and stops all this for one [`Graph`].

mod ack;
mod batch;
mod budget;
mod context;
mod durable;
mod engine;
mod failure;
mod graph;
mod health;
mod lane;
mod metrics;
mod monitor;
mod pace;
mod sequence;
mod step;
mod trip;

pub use ack::Ack;
pub use batch::{
    Attributes, Batch, Column, Content, Intake, Message, Messages, ORIGIN_ATTRIBUTES, Records, read_records,
};
pub use budget::{Budget, Permit};
pub use context::SourceContext;
pub use durable::{Queue, QueueLimits, QueueWriter};
pub use engine::{Engine, Options};
pub use failure::Failures;
pub use graph::{Graph, Node, Output, Unread, Work};
pub use health::{Backoff, Health, RetryLimit};
pub use lane::Lane;
pub use metrics::{Metrics, StepCounts};
pub use monitor::Monitor;
pub use sequence::Turn;
pub use step::{Delivery, Expansion, Preparation, Progress, Sink, Source, Transform};

/// A batch closes at this many bytes of input, so that all that is made from it stays in the processor's cache.
pub const BATCH_BYTES: usize = 256 << 10;
/// A batch of very small messages closes at this count.
pub const BATCH_MESSAGES: usize = 4096;

pub fn now_millis() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as i64)
}
