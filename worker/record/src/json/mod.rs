//! JSON. Numbers keep their spelling, objects their key order, and strings their bytes.

mod parse;
mod pretty;
mod stream;
mod write;

pub use parse::{Error, Parser, is_number, parse_bytes, parse_text, parse_value};
pub(crate) use pretty::write_pretty;
pub(crate) use stream::{Recovery, Stream};
pub use write::{Printer, to_string, write};
