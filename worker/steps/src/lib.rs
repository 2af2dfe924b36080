//! The sources, transforms and sinks. Each has the file name of its type in `crds`.
//!
//! [`build`] turns a checked plan into the engine's graph. Nothing connects to anything until it has work.

mod build;
mod consume_kafka;
mod discard;
mod generate;
mod jolt_transform_record;
mod kafka;
mod keys;
mod lines;
mod listen_tcp;
mod partition_record;
mod publish_kafka;
mod put_hbase_record;
mod read_stdin;
mod route_on_attribute;
mod write_stdout;
mod writing;

pub use build::build;

/// The longest line, or record, that a source takes from a stream.
const MAX_MESSAGE_BYTES: usize = 16 << 20;
