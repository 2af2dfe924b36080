//! A batch is one arena. Each output of each step has its own [`Messages`], which point into it.

mod attributes;
mod evaluate;
mod intake;
mod messages;
mod read;

pub use attributes::{Attributes, Column};
pub use intake::{Batch, Intake};
pub use messages::{Content, Message, Messages};
pub(crate) use read::read_records;
