//! Reads a message in any of Avro's framings.

use std::sync::Arc;

use foldhash::HashMap;

use super::blocks::Blocks;
use super::container::{Container, MAGIC};
use super::output::SINGLE_OBJECT_MAGIC;
use super::{Caster, Catalog, Conversion, DatumError, Decoder, Schema, confluent_id};
use crate::reader::MAX_RECORDS;
use crate::stream::Item;
use crate::{Arena, ReadError, Span, Value};

const UNKNOWN_FINGERPRINT: &str = "none of the flow's schemas has this single object's fingerprint";

/// How a reader takes its input.
#[derive(Debug)]
pub struct Input {
    pub origin: Origin,
    /// The schema that records are to have, whichever they were written with.
    pub target: Option<Arc<Schema>>,
}

/// Where the writer's schema comes from.
#[derive(Debug)]
pub enum Origin {
    /// A container brings its own. A single object names one of `known`, and a bare datum has `bare`.
    Flow {
        bare: Option<Arc<Schema>>,
        known: Vec<Arc<Schema>>,
    },
    Registry(Arc<Catalog>),
}

impl Input {
    pub(crate) fn takes_containers(&self) -> bool {
        matches!(self.origin, Origin::Flow { .. })
    }
}

pub(crate) enum Found {
    Datum(Value),
    Container { schema: Span },
}

/// An [`Input`] at work on one arena.
pub(crate) struct Datums<'a> {
    input: &'a Input,
    /// By the schema's address, and with whether that differs from the target.
    decoders: HashMap<*const Schema, (Decoder<'a>, bool)>,
    caster: Option<Caster<'a>>,
    /// The latest schema that came with the data, and its text in the arena.
    embedded: Option<(Arc<Schema>, Span)>,
}

impl<'a> Datums<'a> {
    pub fn new(input: &'a Input, arena: &mut Arena) -> Datums<'a> {
        let caster = input.target.as_ref().map(|target| Caster::new(target, Conversion::Evolution, arena));
        Datums { input, decoders: HashMap::default(), caster, embedded: None }
    }

    /// `schema` is that of the container which the message was taken from.
    #[inline]
    pub fn read(
        &mut self,
        arena: &mut Arena,
        message: Span,
        bytes: &[u8],
        schema: Option<Span>,
        items: &mut Vec<Item>,
    ) -> Result<Found, ReadError> {
        if self.input.takes_containers() && bytes.starts_with(MAGIC) {
            return self.container(arena, message, bytes, items);
        } else if let Some(text) = schema {
            let schema = Schema::of_data(arena.bytes(text), self.embedded.as_ref().map(|(schema, _)| schema))?;
            let record = Decoder::new(&schema, arena).decode(arena, message, bytes)?;
            let (differs, _) = (self.differs(&schema), self.embedded.insert((schema, text)));
            return Ok(Found::Datum(self.evolve(arena, record, differs)?));
        }
        let error = match self.datum(arena, message, bytes) {
            Ok((record, length)) if length == bytes.len() => return Ok(Found::Datum(record?)),
            Ok((_, length)) => DatumError::bytes_follow(bytes.len() - length),
            Err(error) => error,
        };
        Err(self.check_fingerprint(bytes).err().unwrap_or(error))?
    }

    /// A bare datum may start as a single object does, so [`Datums::datum`] takes an unknown one for that.
    pub(super) fn check_fingerprint(&self, bytes: &[u8]) -> Result<(), DatumError> {
        match self.schema_of(bytes) {
            Ok((_, 0)) if bytes.starts_with(SINGLE_OBJECT_MAGIC) => Err(DatumError::new(UNKNOWN_FINGERPRINT)),
            _ => Ok(()),
        }
    }

    /// The datum at the start of `bytes` and its length, which is known even if it does not fit the target.
    #[inline]
    pub(super) fn datum(
        &mut self,
        arena: &mut Arena,
        span: Span,
        bytes: &[u8],
    ) -> Result<(Result<Value, DatumError>, usize), DatumError> {
        let (schema, start) = self.schema_of(bytes)?;
        let target = self.input.target.as_deref();
        let (decoder, differs) = (self.decoders.entry(schema))
            .or_insert_with(|| (Decoder::new(schema, arena), target.is_some_and(|target| !target.reads_as(schema))));
        let (differs, datum) = (*differs, span.slice(start..bytes.len()));
        let (record, length) = decoder.decode_start(&schema.root, arena, datum, &bytes[start..])?;
        Ok((self.evolve(arena, record, differs), start + length))
    }

    /// Also returns where the datum starts.
    #[inline]
    fn schema_of(&self, bytes: &[u8]) -> Result<(&'a Schema, usize), DatumError> {
        let (bare, known) = match &self.input.origin {
            Origin::Flow { bare, known } => (bare, known),
            Origin::Registry(catalog) => {
                let unframed = || DatumError::new("the message lacks Confluent's header, a zero and a schema's id");
                let (id, datum) = confluent_id(bytes).ok_or_else(unframed)?;
                return Ok((catalog.get(id).map_err(DatumError::new)?, bytes.len() - datum.len()));
            }
        };
        let fingerprint = bytes.strip_prefix(SINGLE_OBJECT_MAGIC).and_then(<[u8]>::first_chunk);
        let named = fingerprint.and_then(|wanted| known.iter().find(|schema| schema.fingerprint == *wanted));
        match (named, bare, fingerprint) {
            (Some(schema), ..) => Ok((schema, 10)),
            (None, Some(schema), _) => Ok((schema, 0)),
            (None, None, Some(_)) => Err(DatumError::new(UNKNOWN_FINGERPRINT)),
            _ => Err(DatumError::new("this is no container file; a bare datum needs the reader's `schema`")),
        }
    }

    pub(super) fn differs(&self, schema: &Schema) -> bool {
        self.input.target.as_ref().is_some_and(|target| !target.reads_as(schema))
    }

    #[inline]
    pub(super) fn evolve(&mut self, arena: &mut Arena, record: Value, differs: bool) -> Result<Value, DatumError> {
        self.caster.as_mut().filter(|_| differs).map_or(Ok(record), |caster| caster.whole(arena, record))
    }

    fn container(
        &mut self,
        arena: &mut Arena,
        whole: Span,
        bytes: &[u8],
        items: &mut Vec<Item>,
    ) -> Result<Found, ReadError> {
        let (container, head) = Container::read_head(bytes, self.embedded.as_ref().map(|(schema, _)| schema))?;
        let schema = match &self.embedded {
            Some((known, text)) if Arc::ptr_eq(known, &container.schema) => *text,
            _ => arena.store(container.schema.text().as_bytes()),
        };
        self.embedded = Some((container.schema.clone(), schema));
        let (mut blocks, mut at) = (Blocks::new(container, &bytes[..head]), head);
        while at < whole.len() && items.len() <= MAX_RECORDS {
            at += blocks.skip_head(&bytes[at..]).unwrap_or_else(|| blocks.read(self, arena, &bytes[at..], true, items));
        }
        Ok(Found::Container { schema })
    }
}
