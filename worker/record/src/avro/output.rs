//! Writes a datum in one of Avro's framings.

use std::sync::Arc;

use super::{Catalog, Container, Conversion, DatumError, Encoder, Schema};
use crate::{Arena, UnknownFields, Value};

pub(super) const SINGLE_OBJECT_MAGIC: &[u8] = &[0xc3, 0x01];

#[derive(Debug)]
pub struct Output {
    pub framing: Framing,
    pub unknown_fields: UnknownFields,
}

#[derive(Debug)]
pub enum Framing {
    Bare(Arc<Schema>),
    SingleObject(Arc<Schema>),
    Container(Container),
    /// With the schema that the catalog has chosen.
    Confluent(Arc<Catalog>),
}

impl Output {
    pub(crate) fn container(&self) -> Option<&Container> {
        if let Framing::Container(container) = &self.framing { Some(container) } else { None }
    }

    pub(crate) fn start(&self) -> Framed<'_> {
        let chosen: Result<(Vec<u8>, &Schema), String> = match &self.framing {
            Framing::Bare(schema) | Framing::Container(Container { schema, .. }) => Ok((Vec::new(), schema)),
            Framing::SingleObject(schema) => Ok(([SINGLE_OBJECT_MAGIC, &schema.fingerprint].concat(), schema)),
            Framing::Confluent(catalog) => {
                catalog.chosen().map(|(id, schema)| ([&[0][..], &id.to_be_bytes()].concat(), schema))
            }
        };
        Framed(chosen.map(|(prefix, schema)| (prefix, Encoder::new(schema, self.unknown_fields, Conversion::Lenient))))
    }
}

/// What goes before each datum, and its encoder.
pub(crate) struct Framed<'a>(Result<(Vec<u8>, Encoder<'a>), String>);

impl Framed<'_> {
    #[inline]
    pub fn write(&mut self, arena: &Arena, record: Value, out: &mut Vec<u8>) -> Result<(), DatumError> {
        let (start, (prefix, encoder)) = (out.len(), self.0.as_mut().map_err(|reason| DatumError::new(&*reason))?);
        out.extend_from_slice(prefix);
        encoder.encode(arena, record, out).inspect_err(|_| out.truncate(start))
    }
}
