//! The repository at work: group commit, the listeners' queues, and the dead letters.

mod dead_letters;
mod feed;
mod group_commit;
mod inherit;
mod queue;
mod unpack;
mod writer;

pub(crate) use dead_letters::DeadLetters;
pub(crate) use inherit::{inherit_queues, replay};
pub use queue::{Queue, QueueLimits};
pub use writer::QueueWriter;
