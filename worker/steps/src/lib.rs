//! The sources, transforms and sinks. Each has the file name of its type in `crds`, except the listeners, which
//! are all one in `weirline_listen`.
//!
//! [`build`] turns a checked plan into the engine's graph. Nothing connects to anything until it has work.

mod build;
mod consume_kafka;
mod discard;
mod generate;
mod jolt_transform_record;
mod kafka;
mod keys;
mod partition_record;
mod publish_kafka;
mod put_file;
mod put_hbase_record;
mod read_stdin;
mod route_on_attribute;
mod write_stdout;
mod writing;

pub use build::{Surroundings, build};
