//! A schema, checked by apache-avro and laid out for the decoder and the encoder.

use apache_avro::Schema as Parsed;
use apache_avro::schema::{InnerDecimalSchema, Name, RecordSchema, UuidSchema};
use foldhash::HashMap;

use super::{DatumError, Encoder};
use crate::{Arena, TimeUnit, json};

#[derive(Debug, thiserror::Error)]
pub enum SchemaError {
    #[error("{0}")]
    Invalid(String),
    #[error("the default of {field} does not fit its type: {cause}")]
    Default { field: String, cause: DatumError },
}

#[derive(Debug)]
pub struct Schema {
    pub(super) root: Type,
    /// Types refer to records by their place here, which lets a record contain itself.
    pub(super) records: Vec<Record>,
}

#[derive(Clone, Debug)]
#[repr(u8)]
pub(super) enum Type {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    String,
    Bytes(Size),
    Decimal { size: Size, precision: usize, scale: usize },
    Date,
    Time(TimeUnit),
    Timestamp(TimeUnit),
    LocalTimestamp(TimeUnit),
    Enum(Vec<String>),
    Array(Box<Type>),
    Map(Box<Type>),
    Union(Vec<Type>),
    Record(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Size {
    Prefixed,
    Fixed(usize),
}

#[derive(Debug, Default)]
pub(super) struct Record {
    pub fields: Vec<Field>,
    pub places: HashMap<Vec<u8>, usize>,
}

#[derive(Debug)]
pub(super) struct Field {
    pub name: String,
    pub of: Type,
    /// What to write when a record lacks the field.
    pub default: Option<Vec<u8>>,
}

impl Schema {
    pub fn parse(text: &str) -> Result<Schema, SchemaError> {
        let parsed = Parsed::parse_str(text).map_err(|error| {
            let cause = std::error::Error::source(&error).map(|cause| format!(": {cause}"));
            SchemaError::Invalid(format!("{error}{}", cause.unwrap_or_default()))
        })?;
        let mut layout = Layout::default();
        let root = layout.convert(&parsed)?;
        let mut schema = Schema { root, records: layout.records };
        for (record, field, default) in layout.defaults {
            let encoded = schema.encode_default(&schema.records[record].fields[field], default)?;
            schema.records[record].fields[field].default = Some(encoded);
        }
        Ok(schema)
    }

    fn encode_default(&self, field: &Field, default: &serde_json::Value) -> Result<Vec<u8>, SchemaError> {
        let mut arena = Arena::default();
        let value = json::parse_text(&mut arena, &default.to_string())
            .map_err(|error| SchemaError::Invalid(error.to_string()))?;
        Encoder::encode_default(self, &arena, &field.of, value)
            .map_err(|cause| SchemaError::Default { field: field.name.clone(), cause })
    }
}

#[derive(Default)]
struct Layout<'a> {
    records: Vec<Record>,
    named: HashMap<&'a Name, Type>,
    /// Record, field and value, with inner records first because an outer default may rely on theirs.
    defaults: Vec<(usize, usize, &'a serde_json::Value)>,
}

impl<'a> Layout<'a> {
    fn convert(&mut self, parsed: &'a Parsed) -> Result<Type, SchemaError> {
        let converted = match parsed {
            Parsed::Null => Type::Null,
            Parsed::Boolean => Type::Boolean,
            Parsed::Int => Type::Int,
            Parsed::Long => Type::Long,
            Parsed::Float => Type::Float,
            Parsed::Double => Type::Double,
            Parsed::String | Parsed::Uuid(UuidSchema::String) => Type::String,
            Parsed::Bytes | Parsed::BigDecimal | Parsed::Uuid(UuidSchema::Bytes) => Type::Bytes(Size::Prefixed),
            Parsed::Fixed(fixed) | Parsed::Duration(fixed) | Parsed::Uuid(UuidSchema::Fixed(fixed)) => {
                self.define(&fixed.name, Type::Bytes(Size::Fixed(fixed.size)))
            }
            Parsed::Decimal(decimal) => {
                let of_size = |size| Type::Decimal { size, precision: decimal.precision.get(), scale: decimal.scale };
                match &decimal.inner {
                    InnerDecimalSchema::Bytes => of_size(Size::Prefixed),
                    InnerDecimalSchema::Fixed(fixed) => self.define(&fixed.name, of_size(Size::Fixed(fixed.size))),
                }
            }
            Parsed::Date => Type::Date,
            Parsed::TimeMillis => Type::Time(TimeUnit::Millis),
            Parsed::TimeMicros => Type::Time(TimeUnit::Micros),
            Parsed::TimestampMillis => Type::Timestamp(TimeUnit::Millis),
            Parsed::TimestampMicros => Type::Timestamp(TimeUnit::Micros),
            Parsed::TimestampNanos => Type::Timestamp(TimeUnit::Nanos),
            Parsed::LocalTimestampMillis => Type::LocalTimestamp(TimeUnit::Millis),
            Parsed::LocalTimestampMicros => Type::LocalTimestamp(TimeUnit::Micros),
            Parsed::LocalTimestampNanos => Type::LocalTimestamp(TimeUnit::Nanos),
            Parsed::Enum(choice) => self.define(&choice.name, Type::Enum(choice.symbols.clone())),
            Parsed::Array(array) => Type::Array(Box::new(self.convert(&array.items)?)),
            Parsed::Map(map) => Type::Map(Box::new(self.convert(&map.types)?)),
            Parsed::Union(union) => {
                Type::Union(union.variants().iter().map(|branch| self.convert(branch)).collect::<Result<_, _>>()?)
            }
            Parsed::Record(record) => self.convert_record(record)?,
            Parsed::Ref { name } => match self.named.get(name) {
                Some(known) => known.clone(),
                None => return Err(SchemaError::Invalid(format!("the type {name} is not defined"))),
            },
        };
        Ok(converted)
    }

    fn convert_record(&mut self, parsed: &'a RecordSchema) -> Result<Type, SchemaError> {
        let index = self.records.len();
        self.records.push(Record::default());
        let converted = self.define(&parsed.name, Type::Record(index));
        for (place, field) in parsed.fields.iter().enumerate() {
            let of = self.convert(&field.schema)?;
            let is_nullable = matches!(&field.schema, Parsed::Union(union) if union.is_nullable());
            if let Some(default) = field.default.as_ref().or(is_nullable.then_some(&serde_json::Value::Null)) {
                self.defaults.push((index, place, default));
            }
            let record = &mut self.records[index];
            if record.places.insert(field.name.clone().into_bytes(), place).is_some() {
                return Err(SchemaError::Invalid(format!("the field {} is declared twice", field.name)));
            }
            record.fields.push(Field { name: field.name.clone(), of, default: None });
        }
        Ok(converted)
    }

    fn define(&mut self, name: &'a Name, definition: Type) -> Type {
        self.named.insert(name, definition.clone());
        definition
    }
}
