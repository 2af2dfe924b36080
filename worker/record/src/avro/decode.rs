//! Decodes a datum straight into an arena. Strings and bytes stay where they are.

use num_bigint::BigInt;

use super::DatumError;
use super::cursor::Cursor;
use super::schema::{DURATION_FIELDS, Schema, Size, Type};
use crate::{Arena, MAX_DEPTH, Shape, Span, Value, decimal};

/// Of one datum's values. A schema from outside can make any number of them out of no bytes.
const MAX_MADE_BYTES: usize = 64 << 20;

pub struct Decoder<'a> {
    schema: &'a Schema,
    /// For each record type of the schema.
    shapes: Vec<Shape>,
    /// What the arena may have made when the datum at hand is complete.
    max_made_bytes: usize,
    /// The members of the containers that are still open.
    keys: Vec<Span>,
    values: Vec<Value>,
}

impl<'a> Decoder<'a> {
    /// The decoder serves this arena only.
    pub fn new(schema: &'a Schema, arena: &mut Arena) -> Decoder<'a> {
        let shapes = schema.records.iter().map(|record| {
            let names: Vec<Span> = record.fields.iter().map(|field| arena.store(field.name.as_bytes())).collect();
            let shape = arena.shape(&names).expect("a schema's field names are distinct");
            if record.has_rivals { arena.named_shape(shape, &record.name) } else { shape }
        });
        Decoder { schema, shapes: shapes.collect(), max_made_bytes: 0, keys: Vec::new(), values: Vec::new() }
    }

    /// `bytes` is the content of `datum`. It must be used up exactly, since bytes left over mean that it was written
    /// with another schema.
    pub fn decode(&mut self, arena: &mut Arena, datum: Span, bytes: &[u8]) -> Result<Value, DatumError> {
        match self.decode_start(&self.schema.root, arena, datum, bytes)? {
            (value, length) if length == bytes.len() => Ok(value),
            (_, length) => Err(DatumError::bytes_follow(bytes.len() - length)),
        }
    }

    /// The value at the start of `bytes`, and its length.
    #[inline]
    pub(super) fn decode_start(
        &mut self,
        of: &Type,
        arena: &mut Arena,
        span: Span,
        bytes: &[u8],
    ) -> Result<(Value, usize), DatumError> {
        let mut input = Cursor::within(span, bytes);
        self.max_made_bytes = arena.made_bytes() + MAX_MADE_BYTES;
        self.keys.clear();
        self.values.clear();
        self.any(of, &mut input, arena, 0)?;
        Ok((self.values[0], input.at))
    }

    #[inline]
    fn check_room(&self, arena: &Arena) -> Result<(), DatumError> {
        let made_bytes = arena.made_bytes() + size_of_val(&*self.values);
        if made_bytes > self.max_made_bytes { Err(DatumError::too_large()) } else { Ok(()) }
    }

    /// Pushes the value. This is inlined into the loops over fields and items, and each arm pushes by itself, so that a
    /// scalar costs no call and no copy.
    #[inline(always)]
    fn any(&mut self, mut of: &Type, input: &mut Cursor, arena: &mut Arena, depth: usize) -> Result<(), DatumError> {
        if let Type::Union(branches) = of {
            of = input.choose(branches)?;
        }
        let values = &mut self.values;
        match of {
            Type::String => values.push(Value::Text(input.sized(Size::Prefixed)?.0)),
            Type::Null => values.push(Value::Null),
            Type::Boolean => values.push(Value::Bool(input.boolean()?)),
            Type::Int => values.push(Value::Int(input.int()?)),
            Type::Long => values.push(Value::Long(input.long()?)),
            Type::Float => values.push(Value::Float(f32::from_le_bytes(input.array()?))),
            Type::Double => values.push(Value::Double(f64::from_le_bytes(input.array()?))),
            Type::Bytes(size) => values.push(Value::Bytes(input.sized(*size)?.0)),
            Type::Decimal { size, precision, scale } => {
                values.push(read_decimal(input.sized(*size)?.1, *precision, *scale, arena)?);
            }
            Type::Date => values.push(Value::Date(input.int()?)),
            Type::Time(unit) => values.push(Value::Time(*unit, input.long()?)),
            Type::Timestamp(unit) => values.push(Value::Timestamp(*unit, input.long()?)),
            Type::LocalTimestamp(unit) => values.push(Value::LocalTimestamp(*unit, input.long()?)),
            Type::Enum { symbols, .. } => values.push(arena.text(input.choose(symbols)?)),
            Type::Uuid => values.push(arena.text(uuid::Uuid::from_bytes(input.array()?).to_string())),
            Type::Duration => values.push(read_duration(input.array()?, arena)),
            _ if depth == MAX_DEPTH => return Err(DatumError::new(format!("nests deeper than {MAX_DEPTH} levels"))),
            Type::Record(index) => self.record(*index, input, arena, depth + 1)?,
            Type::Array(item) => self.collection(item, false, input, arena, depth + 1)?,
            Type::Map(item) => self.collection(item, true, input, arena, depth + 1)?,
            Type::Union(_) => unreachable!("a union never holds a union"),
        }
        Ok(())
    }

    fn record(&mut self, index: usize, input: &mut Cursor, arena: &mut Arena, depth: usize) -> Result<(), DatumError> {
        self.check_room(arena)?;
        let first = self.values.len();
        for field in &self.schema.records[index].fields {
            self.any(&field.of, input, arena, depth).map_err(|error| error.within(&field.name))?;
        }
        let record = arena.object_of_shape(self.shapes[index], &self.values[first..]);
        self.values.truncate(first);
        self.values.push(Value::Object(record));
        Ok(())
    }

    fn collection(
        &mut self,
        item: &Type,
        is_map: bool,
        input: &mut Cursor,
        arena: &mut Arena,
        depth: usize,
    ) -> Result<(), DatumError> {
        let (first_key, first_value) = (self.keys.len(), self.values.len());
        while let count @ 1.. = input.block()? {
            for _ in 0..count {
                self.check_room(arena)?;
                if is_map {
                    self.keys.push(input.sized(Size::Prefixed)?.0);
                }
                self.any(item, input, arena, depth)?;
            }
        }
        let collection = if is_map {
            Value::Object(arena.object(&self.keys[first_key..], &self.values[first_value..]))
        } else {
            Value::Array(arena.array(&self.values[first_value..]))
        };
        self.keys.truncate(first_key);
        self.values.truncate(first_value);
        self.values.push(collection);
        Ok(())
    }
}

fn read_duration(bytes: [u8; 12], arena: &mut Arena) -> Value {
    let keys = DURATION_FIELDS.map(|name| arena.store(name.as_bytes()));
    let counts: Vec<Value> =
        bytes.as_chunks().0.iter().map(|count| Value::Long(u32::from_le_bytes(*count).into())).collect();
    Value::Object(arena.object(&keys, &counts))
}

fn read_decimal(bytes: &[u8], precision: usize, scale: usize, arena: &mut Arena) -> Result<Value, DatumError> {
    if let (..=8, Ok(scale)) = (bytes.len(), u8::try_from(scale)) {
        let sign = if bytes.first().is_some_and(|&byte| byte >= 0x80) { -1 } else { 0 };
        let unscaled = bytes.iter().fold(sign, |number: i64, &byte| number << 8 | i64::from(byte));
        return Ok(Value::Decimal { unscaled, scale });
    }
    // Printing takes quadratic time, so a number must be roughly as short as its type says.
    let unscaled = BigInt::from_signed_bytes_be(bytes);
    if unscaled.bits() > 64 + 4 * precision as u64 {
        return Err(DatumError::new(format!("the decimal has more than its {precision} digits")));
    }
    let mut text = Vec::new();
    decimal::write(&unscaled.to_string(), scale, &mut text);
    Ok(Value::Number(arena.store(&text)))
}
