//! Gives values the types of a schema, by encoding and decoding them, so that the rules of conversion exist once.

use super::{Conversion, DatumError, Decoder, Encoder, Schema};
use crate::{Arena, UnknownFields, Value};

/// Use one caster with one arena.
pub(crate) struct Caster<'a> {
    schema: &'a Schema,
    encoder: Encoder<'a>,
    decoder: Decoder<'a>,
    datum: Vec<u8>,
}

impl<'a> Caster<'a> {
    pub fn new(schema: &'a Schema, conversion: Conversion, arena: &mut Arena) -> Caster<'a> {
        let encoder = Encoder::new(schema, UnknownFields::Drop, conversion);
        Caster { schema, encoder, decoder: Decoder::new(schema, arena), datum: Vec::new() }
    }

    pub fn whole(&mut self, arena: &mut Arena, value: Value) -> Result<Value, DatumError> {
        self.cast(arena, &self.schema.root, value)
    }

    /// `place` is one of [`Schema::fields`].
    pub fn field(&mut self, arena: &mut Arena, place: usize, value: Value) -> Result<Value, DatumError> {
        self.cast(arena, &self.schema.fields()[place].of, value)
    }

    pub fn default(&mut self, arena: &mut Arena, place: usize) -> Option<Value> {
        let field = &self.schema.fields()[place];
        let datum = field.default.as_ref()?;
        let span = arena.store(datum);
        self.decoder.decode_start(&field.of, arena, span, datum).ok().map(|(value, _)| value)
    }

    fn cast(&mut self, arena: &mut Arena, of: &super::schema::Type, value: Value) -> Result<Value, DatumError> {
        self.datum.clear();
        self.encoder.encode_as(arena, of, value, &mut self.datum)?;
        let span = arena.store(&self.datum);
        Ok(self.decoder.decode_start(of, arena, span, &self.datum)?.0)
    }
}
