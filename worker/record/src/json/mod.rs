//! JSON. Numbers keep their spelling, objects their key order, and strings their bytes.

mod parse;
mod stream;
mod write;

pub use parse::{Error, Parser, parse_bytes, parse_text};
pub use stream::{Item, Stream};
pub use write::{Printer, to_string, write};
