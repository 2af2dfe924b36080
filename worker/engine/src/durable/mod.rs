//! The repository at work: group commit, the listeners' queues, and the dead letters.

mod dead_letters;
mod feed;
mod group_commit;
mod queue;

pub(crate) use dead_letters::DeadLetters;
pub use queue::{Queue, QueueWriter};
