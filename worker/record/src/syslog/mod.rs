//! Syslog lines: RFC 5424, RFC 3164, and the variants of RFC 3164 that devices send.
//!
//! Every field is a span of the line, so bytes that are not UTF-8 survive.

mod header;
mod parser;
mod structured;
mod timestamp;

pub use parser::{ATTRIBUTES, Error, Parser};
pub use structured::{STRUCTURED_DATA, find_parameter};
pub use timestamp::Zone;
