//! Avro's binary encoding: one datum, and the framings around it.

mod blocks;
mod cast;
mod catalog;
mod container;
mod cursor;
mod decode;
mod encode;
mod error;
mod fingerprint;
mod input;
mod leniency;
mod output;
mod scalar;
mod schema;
mod stream;

pub(crate) use cast::Caster;
pub use catalog::{Catalog, confluent_id};
pub use container::Container;
pub use decode::Decoder;
pub use encode::Encoder;
pub use error::DatumError;
pub(crate) use input::{Datums, Found};
pub use input::{Input, Origin};
pub(crate) use output::Framed;
pub use output::{Framing, Output};
pub use scalar::Conversion;
pub(crate) use schema::FieldKind;
pub use schema::{Schema, SchemaError};
pub(crate) use stream::Stream;
