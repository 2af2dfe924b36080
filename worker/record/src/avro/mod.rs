//! Avro's binary encoding of one datum, with no header around it.

mod decode;
mod encode;
mod error;
mod scalar;
mod schema;

pub use decode::Decoder;
pub use encode::{Encoder, UnknownFields};
pub use error::DatumError;
pub use schema::{Schema, SchemaError};
