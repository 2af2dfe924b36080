//! Encodes a record as a datum. A value that its type cannot hold exactly is an error.

use std::rc::Rc;

use super::DatumError;
use super::scalar::{Conversion, Scalars, mismatch, write_long, write_prefixed};
use super::schema::{Record, Schema, Type};
use crate::{Arena, Object, Shape, ShapeMap, UnknownFields, Value};

/// For one datum. Unions within unions could otherwise be tried in any number of ways.
const MAX_FALSE_STARTS: usize = 100_000;

/// For each field of a record type, its place among an object's values. The error is a key that has no field.
type Places = Result<Rc<[Option<usize>]>, String>;

/// Use one encoder with one arena.
pub struct Encoder<'a> {
    schema: &'a Schema,
    unknown_fields: UnknownFields,
    /// For each record type of the schema.
    places: Vec<ShapeMap<Places>>,
    scalars: Scalars,
    false_starts: usize,
}

impl<'a> Encoder<'a> {
    pub fn new(schema: &'a Schema, unknown_fields: UnknownFields, conversion: Conversion) -> Encoder<'a> {
        let places = schema.records.iter().map(|_| ShapeMap::default()).collect();
        Encoder { schema, unknown_fields, places, scalars: Scalars::new(conversion), false_starts: 0 }
    }

    /// Appends the datum to `out`, or leaves `out` as it was.
    pub fn encode(&mut self, arena: &Arena, record: Value, out: &mut Vec<u8>) -> Result<(), DatumError> {
        self.encode_as(arena, &self.schema.root, record, out)
    }

    #[inline]
    pub(super) fn encode_as(
        &mut self,
        arena: &Arena,
        of: &Type,
        value: Value,
        out: &mut Vec<u8>,
    ) -> Result<(), DatumError> {
        let start = out.len();
        self.false_starts = 0;
        self.any(arena, of, value, out).inspect_err(|_| out.truncate(start))
    }

    fn any(&mut self, arena: &Arena, of: &Type, value: Value, out: &mut Vec<u8>) -> Result<(), DatumError> {
        match (of, value) {
            (Type::String, Value::Text(text)) => write_prefixed(arena.bytes(text), out),
            (Type::Union(branches), _) => self.union(arena, branches, value, out)?,
            (Type::Record(index), Value::Object(object)) => self.record(arena, *index, object, out)?,
            (Type::Array(item), Value::Array(array)) => {
                write_block(arena.items(array).len(), out, |out| {
                    let mut items = arena.items(array).iter().enumerate();
                    items.try_for_each(|(index, &value)| self.any(arena, item, value, out).map_err(|e| e.within(index)))
                })?;
            }
            (Type::Map(item), Value::Object(object)) => {
                write_block(arena.values(object).len(), out, |out| {
                    arena.fields(object).try_for_each(|(key, value)| {
                        write_prefixed(key, out);
                        self.any(arena, item, value, out).map_err(|error| error.within(String::from_utf8_lossy(key)))
                    })
                })?;
            }
            _ => self.scalars.write(arena, of, value, out)?,
        }
        Ok(())
    }

    fn record(&mut self, arena: &Arena, index: usize, object: Object, out: &mut Vec<u8>) -> Result<(), DatumError> {
        let record = &self.schema.records[index];
        let places = self.places[index]
            .get_or_insert_with(object.shape(), || find_places(arena, record, object.shape(), self.unknown_fields))
            .clone()
            .map_err(|key| DatumError::new("the schema has no such field").within(key))?;
        let values = arena.values(object);
        for (field, place) in record.fields.iter().zip(places.iter()) {
            match (place, &field.default) {
                (Some(place), _) => {
                    self.any(arena, &field.of, values[*place], out).map_err(|error| error.within(&field.name))?;
                }
                (None, Some(default)) => out.extend_from_slice(default),
                (None, None) => return Err(DatumError::new("missing, and has no default").within(&field.name)),
            }
        }
        Ok(())
    }

    /// Takes the first branch that holds the value as it is, or else the first that it converts to, a string last.
    fn union(&mut self, arena: &Arena, branches: &[Type], value: Value, out: &mut Vec<u8>) -> Result<(), DatumError> {
        if let [Type::Null, only] | [only, Type::Null] = branches {
            write_long(i64::from(value.is_null() != matches!(branches[0], Type::Null)), out);
            return if value.is_null() { Ok(()) } else { self.any(arena, only, value, out) };
        }
        let start = out.len();
        let mut first_error = None;
        for wanted in [Fit::Named, Fit::Natural, Fit::Converted, Fit::AsText] {
            for (index, branch) in branches.iter().enumerate() {
                if fit(self.schema, arena, branch, value) != Some(wanted) {
                    continue;
                }
                write_long(index as i64, out);
                match self.any(arena, branch, value, out) {
                    Ok(()) => return Ok(()),
                    Err(error) => first_error = first_error.or(Some(error)),
                }
                out.truncate(start);
                self.false_starts += usize::from(value.is_container());
                if self.false_starts > MAX_FALSE_STARTS {
                    return Err(first_error.expect("it has just been set"));
                }
            }
        }
        Err(first_error.unwrap_or_else(|| mismatch("null", value)))
    }
}

fn write_block(
    count: usize,
    out: &mut Vec<u8>,
    write_items: impl FnOnce(&mut Vec<u8>) -> Result<(), DatumError>,
) -> Result<(), DatumError> {
    if count > 0 {
        write_long(count as i64, out);
        write_items(out)?;
    }
    write_long(0, out);
    Ok(())
}

fn find_places(arena: &Arena, record: &Record, shape: Shape, unknown_fields: UnknownFields) -> Places {
    let mut places = vec![None; record.fields.len()];
    for (place, &key) in arena.keys(shape).iter().enumerate() {
        match record.places.get(arena.bytes(key)) {
            // A field's name goes before its aliases.
            Some(&field) if record.fields[field].name.as_bytes() == arena.bytes(key) => places[field] = Some(place),
            Some(&field) if places[field].is_none() => places[field] = Some(place),
            Some(_) | None if unknown_fields == UnknownFields::Drop => {}
            _ => return Err(String::from_utf8_lossy(arena.bytes(key)).into_owned()),
        }
    }
    Ok(places.into())
}

#[derive(Clone, Copy, PartialEq)]
enum Fit {
    /// It was decoded from a record of this name.
    Named,
    Natural,
    Converted,
    AsText,
}

fn fit(schema: &Schema, arena: &Arena, of: &Type, value: Value) -> Option<Fit> {
    let has_all = |record: &Record, object| arena.fields(object).all(|(key, _)| record.places.contains_key(key));
    match of {
        Type::Record(index)
            if value.as_object().and_then(|it| arena.shape_name(it.shape())) == Some(&schema.records[*index].name) =>
        {
            Some(Fit::Named)
        }
        Type::Enum { symbols, .. } if !symbols.iter().any(|it| it.as_bytes() == &*arena.to_text(value)) => {
            Some(Fit::AsText)
        }
        // An object must not lose fields to one record while another has them all.
        Type::Record(index) if value.as_object().is_some_and(|object| !has_all(&schema.records[*index], object)) => {
            Some(Fit::Converted)
        }
        _ if is_natural(arena, of, value) => Some(Fit::Natural),
        Type::Null => None,
        Type::String | Type::Bytes(_) => Some(Fit::AsText),
        _ => Some(Fit::Converted),
    }
}

fn is_natural(arena: &Arena, of: &Type, value: Value) -> bool {
    let is_whole = |number| !arena.bytes(number).iter().any(|byte| b".eE".contains(byte));
    match (of, value) {
        (Type::Int | Type::Long, Value::Number(number)) => is_whole(number),
        (Type::Double, Value::Number(number)) => !is_whole(number),
        (Type::Null, Value::Null)
        | (Type::Boolean, Value::Bool(_))
        | (Type::Int, Value::Int(_))
        | (Type::Long, Value::Long(_))
        | (Type::Float, Value::Float(_))
        | (Type::Double, Value::Double(_))
        | (Type::Decimal { .. }, Value::Decimal { .. } | Value::Number(_))
        | (Type::String | Type::Enum { .. } | Type::Uuid, Value::Text(_))
        | (Type::Bytes(_), Value::Bytes(_))
        | (Type::Date, Value::Date(_))
        | (Type::Time(_), Value::Time(..))
        | (Type::Timestamp(_), Value::Timestamp(..))
        | (Type::LocalTimestamp(_), Value::LocalTimestamp(..))
        | (Type::Array(_), Value::Array(_))
        | (Type::Record(_) | Type::Map(_) | Type::Duration, Value::Object(_)) => true,
        _ => false,
    }
}
