//! Records as trees in an arena, and the formats that they are read from and written to.
//!
//! An [`Arena`] belongs to one batch. It holds the batch's input buffers and the [`Value`]s that point into them.
//! Values never change: an edit adds new ones and shares the rest. Objects with the same keys share a [`Shape`], so
//! whatever depends only on the keys is worked out once and kept in a [`ShapeMap`].
//!
//! ```
//! use weirline_record::{Arena, json};
//!
//! let mut arena = Arena::default();
//! let record = json::parse_text(&mut arena, r#"{"amount": 1.10}"#).unwrap();
//! let amount = arena.field(record.as_object().unwrap(), b"amount").unwrap();
//! assert_eq!(json::to_string(&arena, amount), "1.10");
//! ```

mod arena;
pub mod avro;
mod compression;
pub mod csv;
mod decimal;
pub mod json;
mod lines;
mod reader;
mod scan;
mod stream;
pub mod syslog;
mod text;
mod time;
mod value;
mod writer;

pub use arena::{Arena, Mark, ShapeMap};
pub use compression::{Codec, Compressor, DecompressError, Decompressor};
pub use lines::Lines;
pub use reader::{ReadError, Reader, Reading, Receipt};
pub use stream::{Item, Limits, Outcome, Sequel, Stream};
pub use text::write_double;
pub use value::{Array, Object, Shape, Span, TimeUnit, Value};
pub use writer::{WriteError, Writer, Writing};

/// How deeply a record may nest. Readers refuse more, so code that walks a record may recurse.
pub const MAX_DEPTH: usize = 512;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// What a writer does with a field that it has no place for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnknownFields {
    Fail,
    Drop,
}
