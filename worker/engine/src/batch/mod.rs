//! A batch is one arena. Each output of each step has its own [`Messages`], which point into it.

mod attributes;
mod evaluate;
mod intake;
mod messages;
mod rank;
mod read;
mod shared;

pub use attributes::{Attributes, Column};
pub use intake::Intake;
pub use messages::{Content, Message, Messages};
pub use read::{Records, read_records};
pub use shared::Batch;

/// On a part of a message: where it enters the flow if it is replayed. `step` is that step's input, and `step.output`
/// one of its outputs.
pub(crate) const REPLAY_AT: &str = "replay.at";

/// The attributes that describe a message's original bytes, and so do not hold for a new message.
pub const ORIGIN_ATTRIBUTES: [&str; 3] =
    [REPLAY_AT, weirline_record::Reader::CSV_HEADER, weirline_record::Reader::AVRO_SCHEMA];
