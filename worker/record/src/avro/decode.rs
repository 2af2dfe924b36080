//! Decodes a datum straight into an arena. Strings and bytes stay where they are.

use num_bigint::BigInt;

use super::DatumError;
use super::schema::{Schema, Size, Type};
use crate::{Arena, MAX_DEPTH, Shape, Span, Value, decimal};

/// Items such as null take no bytes, so a datum's length alone does not bound its count of them.
const MAX_EMPTY_ITEMS: usize = 65_536;

pub struct Decoder<'a> {
    schema: &'a Schema,
    /// For each record type of the schema.
    shapes: Vec<Shape>,
    /// The members of the containers that are still open.
    keys: Vec<Span>,
    values: Vec<Value>,
}

impl<'a> Decoder<'a> {
    /// The decoder serves this arena only.
    pub fn new(schema: &'a Schema, arena: &mut Arena) -> Decoder<'a> {
        let shapes = schema.records.iter().map(|record| {
            let names: Vec<Span> = record.fields.iter().map(|field| arena.store(field.name.as_bytes())).collect();
            arena.shape(&names).expect("a schema's field names are distinct")
        });
        Decoder { schema, shapes: shapes.collect(), keys: Vec::new(), values: Vec::new() }
    }

    /// `bytes` is the content of `datum`. It must be used up exactly, since bytes left over mean that it was written
    /// with another schema.
    pub fn decode(&mut self, arena: &mut Arena, datum: Span, bytes: &[u8]) -> Result<Value, DatumError> {
        let mut input = Input { span: datum, bytes, at: 0, items_left: bytes.len() + MAX_EMPTY_ITEMS };
        self.keys.clear();
        self.values.clear();
        self.any(&self.schema.root, &mut input, arena, 0)?;
        match bytes.len() - input.at {
            0 => Ok(self.values[0]),
            left => Err(DatumError::new(format!("{left} bytes follow the datum; is this the writer's schema?"))),
        }
    }

    /// Pushes the value. This is inlined into the loops over fields and items, and each arm pushes by itself, so that a
    /// scalar costs no call and no copy.
    #[inline(always)]
    fn any(&mut self, mut of: &Type, input: &mut Input, arena: &mut Arena, depth: usize) -> Result<(), DatumError> {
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
            Type::Enum(symbols) => values.push(arena.text(input.choose(symbols)?)),
            _ if depth == MAX_DEPTH => return Err(DatumError::new(format!("nests deeper than {MAX_DEPTH} levels"))),
            Type::Record(index) => self.record(*index, input, arena, depth + 1)?,
            Type::Array(item) => self.collection(item, false, input, arena, depth + 1)?,
            Type::Map(item) => self.collection(item, true, input, arena, depth + 1)?,
            Type::Union(_) => unreachable!("a union never holds a union"),
        }
        Ok(())
    }

    fn record(&mut self, index: usize, input: &mut Input, arena: &mut Arena, depth: usize) -> Result<(), DatumError> {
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
        input: &mut Input,
        arena: &mut Arena,
        depth: usize,
    ) -> Result<(), DatumError> {
        let (first_key, first_value) = (self.keys.len(), self.values.len());
        while let count @ 1.. = input.block()? {
            for _ in 0..count {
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

struct Input<'a> {
    span: Span,
    bytes: &'a [u8],
    at: usize,
    items_left: usize,
}

#[cold]
fn ends_early() -> DatumError {
    DatumError::new("the datum ends too early; is this the writer's schema?")
}

impl<'a> Input<'a> {
    #[inline(always)]
    fn long(&mut self) -> Result<i64, DatumError> {
        let (mut zigzag, mut shift) = (0u64, 0);
        loop {
            let byte = *self.bytes.get(self.at).ok_or_else(ends_early)?;
            self.at += 1;
            zigzag |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64));
            }
            shift += 7;
            if shift > 63 {
                return Err(DatumError::new("a number is longer than 64 bits"));
            }
        }
    }

    #[inline]
    fn int(&mut self) -> Result<i32, DatumError> {
        i32::try_from(self.long()?).map_err(|_| DatumError::new("an int is longer than 32 bits"))
    }

    #[inline]
    fn boolean(&mut self) -> Result<bool, DatumError> {
        match self.array()? {
            [0] => Ok(false),
            [1] => Ok(true),
            _ => Err(DatumError::new("a boolean is neither 0 nor 1")),
        }
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> Result<[u8; N], DatumError> {
        let array = *self.bytes[self.at..].first_chunk().ok_or_else(ends_early)?;
        self.at += N;
        Ok(array)
    }

    #[inline(always)]
    fn sized(&mut self, size: Size) -> Result<(Span, &'a [u8]), DatumError> {
        let length = match size {
            Size::Fixed(length) => length,
            // A negative length becomes one that no datum has.
            Size::Prefixed => self.long()? as usize,
        };
        let bytes = self.bytes[self.at..].get(..length).ok_or_else(ends_early)?;
        self.at += length;
        Ok((self.span.slice(self.at - length..self.at), bytes))
    }

    #[inline]
    fn choose<'c, T>(&mut self, choices: &'c [T]) -> Result<&'c T, DatumError> {
        let index = self.long()?;
        choices.get(index as usize).ok_or_else(|| DatumError::new(format!("the type has no choice number {index}")))
    }

    /// The count of items in the next block of an array or map.
    fn block(&mut self) -> Result<usize, DatumError> {
        let signed_count = self.long()?;
        if signed_count < 0 {
            let _block_bytes = self.long()?;
        }
        let count = signed_count.unsigned_abs() as usize;
        self.items_left = (self.items_left.checked_sub(count))
            .ok_or_else(|| DatumError::new(format!("the datum is too short for its {count} items")))?;
        Ok(count)
    }
}
