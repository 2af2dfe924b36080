//! A schema, checked by apache-avro and laid out for the decoder and the encoder.

use std::sync::Arc;

use apache_avro::Schema as Parsed;
use apache_avro::schema::{InnerDecimalSchema, Name, RecordSchema, UuidSchema};
use foldhash::HashMap;

use super::{Conversion, DatumError, Encoder, leniency};
use crate::{Arena, TimeUnit, UnknownFields, json};

pub(super) const DURATION_FIELDS: [&str; 3] = ["months", "days", "millis"];
/// Printing a decimal takes time and memory by its digits.
const MAX_PRECISION: usize = 1000;
const MAX_EMBEDDED_BYTES: usize = 4 << 20;

#[derive(Debug, thiserror::Error)]
pub enum SchemaError {
    #[error("{0}")]
    Invalid(String),
    #[error("the default of {field} does not fit its type: {cause}")]
    Default { field: String, cause: DatumError },
}

#[derive(Debug)]
pub struct Schema {
    text: String,
    /// CRC-64-AVRO of the canonical form. Only a flow's own schemas have one.
    pub(super) fingerprint: [u8; 8],
    pub(super) root: Type,
    /// Types refer to records by their place here, which lets a record contain itself.
    pub(super) records: Vec<Record>,
}

#[derive(Clone, Debug, PartialEq)]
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
    Uuid,
    Duration,
    Enum { symbols: Arc<[String]>, default: Option<usize> },
    Array(Box<Type>),
    Map(Box<Type>),
    Union(Vec<Type>),
    Record(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Size {
    Prefixed,
    Fixed(usize),
}

#[derive(Debug, Default)]
pub(super) struct Record {
    /// Without its namespace.
    pub name: String,
    /// Whether a union has it beside another record, so that its values have to keep its name.
    pub has_rivals: bool,
    pub fields: Vec<Field>,
    /// By name and by alias.
    pub places: HashMap<Vec<u8>, usize>,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub name: String,
    aliases: Vec<String>,
    pub(super) of: Type,
    /// What to write when a record lacks the field.
    pub default: Option<Vec<u8>>,
}

/// What a reader of text needs to know of a field's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FieldKind {
    Text { is_nullable: bool },
    Date,
    Timestamp { is_local: bool },
    Container,
    Other,
}

impl Field {
    /// Whether `name` is its name or an alias, whatever its case and the marks between its words.
    pub fn is_called(&self, name: &[u8]) -> bool {
        let letters = |name: &[u8]| -> Vec<u8> {
            name.iter().filter(|byte| !b" _-".contains(byte)).map(u8::to_ascii_lowercase).collect()
        };
        [&self.name].into_iter().chain(&self.aliases).any(|known| letters(known.as_bytes()) == letters(name))
    }

    pub fn kind(&self) -> FieldKind {
        let (of, is_nullable) = match &self.of {
            Type::Union(branches) if let [Type::Null, only] | [only, Type::Null] = &branches[..] => (only, true),
            of => (of, false),
        };
        match of {
            Type::String => FieldKind::Text { is_nullable },
            Type::Date => FieldKind::Date,
            Type::Timestamp(_) => FieldKind::Timestamp { is_local: false },
            Type::LocalTimestamp(_) => FieldKind::Timestamp { is_local: true },
            Type::Array(_) | Type::Map(_) | Type::Record(_) | Type::Duration => FieldKind::Container,
            _ => FieldKind::Other,
        }
    }
}

impl Schema {
    pub fn parse(text: &str) -> Result<Schema, SchemaError> {
        Schema::parse_with(text, &[])
    }

    /// `references` define the named types that the schema only mentions.
    pub fn parse_with(text: &str, references: &[String]) -> Result<Schema, SchemaError> {
        leniency::allow_any_name();
        let (mut parsed, referenced) = Parsed::parse_str_with_list(text, references).map_err(invalid)?;
        if !referenced.is_empty() {
            parsed.denormalize(&referenced).map_err(invalid)?;
        }
        let (mut schema, defaults) = Schema::lay_out(text, &parsed)?;
        schema.fingerprint = super::fingerprint::of(&parsed);
        for (record, field, default) in defaults {
            let encoded = schema.encode_default(&schema.records[record].fields[field], default)?;
            schema.records[record].fields[field].default = Some(encoded);
        }
        Ok(schema)
    }

    /// [`Schema::parse_with`] for a registry's, which should serve to read even if its defaults are wrong.
    pub fn parse_leniently(text: &str, references: &[String]) -> Result<Schema, SchemaError> {
        Schema::parse_with(text, references).or_else(|_| {
            let references = references.iter().map(|text| without_defaults(text)).collect::<Result<Vec<_>, _>>()?;
            Schema::parse_with(&without_defaults(text)?, &references)
        })
    }

    /// A schema that came with data, and serves only to decode it. `known` is reused if it has this text.
    pub(super) fn of_data(text: &[u8], known: Option<&Arc<Schema>>) -> Result<Arc<Schema>, DatumError> {
        let parse = || {
            let text = str::from_utf8(text).ok().filter(|text| text.len() <= MAX_EMBEDDED_BYTES);
            let text = text.ok_or_else(|| SchemaError::Invalid("it is too long, or is not UTF-8".into()))?;
            leniency::allow_any_name();
            Ok(Arc::new(Schema::lay_out(text, &Parsed::parse_str(&without_defaults(text)?).map_err(invalid)?)?.0))
        };
        let found = known.filter(|known| known.text.as_bytes() == text).cloned().map_or_else(parse, Ok);
        found.map_err(|error: SchemaError| DatumError::new(format!("the container's schema is not valid: {error}")))
    }

    fn lay_out<'a>(text: &str, parsed: &'a Parsed) -> Result<(Schema, Defaults<'a>), SchemaError> {
        let mut layout = Layout::default();
        let root = layout.convert(parsed)?;
        Ok((Schema { text: text.into(), fingerprint: [0; 8], root, records: layout.records }, layout.defaults))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Empty unless the schema is that of a record.
    pub fn field_names(&self) -> Vec<String> {
        self.fields().iter().map(|field| field.name.clone()).collect()
    }

    pub(crate) fn fields(&self) -> &[Field] {
        if let Type::Record(index) = self.root { &self.records[index].fields } else { &[] }
    }

    /// Whether both decode the same bytes to the same values.
    pub(super) fn reads_as(&self, other: &Schema) -> bool {
        fn parts(record: &Record) -> impl Iterator<Item = (&String, &Type)> {
            record.fields.iter().map(|field| (&field.name, &field.of))
        }
        std::ptr::eq(self, other)
            || self.root == other.root
                && self.records.len() == other.records.len()
                && self.records.iter().zip(&other.records).all(|(ours, theirs)| parts(ours).eq(parts(theirs)))
    }

    fn encode_default(&self, field: &Field, default: &serde_json::Value) -> Result<Vec<u8>, SchemaError> {
        let (mut arena, mut datum) = (Arena::default(), Vec::new());
        let value = json::parse_text(&mut arena, &default.to_string()).map_err(invalid)?;
        let encoded = Encoder::new(self, UnknownFields::Drop, Conversion::Default)
            .encode_as(&arena, &field.of, value, &mut datum);
        encoded.map(|()| datum).map_err(|cause| SchemaError::Default { field: field.name.clone(), cause })
    }
}

fn without_defaults(text: &str) -> Result<String, SchemaError> {
    let mut schema = serde_json::from_str(text).map_err(invalid)?;
    leniency::remove_defaults(&mut schema);
    Ok(schema.to_string())
}

fn invalid(error: impl std::error::Error) -> SchemaError {
    let cause = error.source().map(|cause| format!(": {cause}"));
    SchemaError::Invalid(format!("{error}{}", cause.unwrap_or_default()))
}

/// Record, field and value, with inner records first because an outer default may rely on theirs.
type Defaults<'a> = Vec<(usize, usize, &'a serde_json::Value)>;

#[derive(Default)]
struct Layout<'a> {
    records: Vec<Record>,
    named: HashMap<&'a Name, Type>,
    defaults: Defaults<'a>,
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
            Parsed::Fixed(fixed) => self.define(&fixed.name, Type::Bytes(Size::Fixed(fixed.size))),
            Parsed::Duration(fixed) => self.define(&fixed.name, Type::Duration),
            Parsed::Uuid(UuidSchema::Fixed(fixed)) => self.define(&fixed.name, Type::Uuid),
            Parsed::Decimal(decimal) if decimal.precision.get().max(decimal.scale) > MAX_PRECISION => {
                return Err(SchemaError::Invalid(format!("a decimal has more than {MAX_PRECISION} digits")));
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
            Parsed::Enum(choice) => {
                let default = choice.symbols.iter().position(|symbol| choice.default.as_ref() == Some(symbol));
                self.define(&choice.name, Type::Enum { symbols: choice.symbols.clone().into(), default })
            }
            Parsed::Array(array) => Type::Array(Box::new(self.convert(&array.items)?)),
            Parsed::Map(map) => Type::Map(Box::new(self.convert(&map.types)?)),
            Parsed::Union(union) => {
                let branches: Vec<Type> =
                    union.variants().iter().map(|it| self.convert(it)).collect::<Result<_, _>>()?;
                let records =
                    || branches.iter().filter_map(|it| if let Type::Record(index) = it { Some(*index) } else { None });
                records().for_each(|index| self.records[index].has_rivals |= records().nth(1).is_some());
                Type::Union(branches)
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
        self.records.push(Record { name: parsed.name.name().into(), ..Record::default() });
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
            record.fields.push(Field { name: field.name.clone(), aliases: field.aliases.clone(), of, default: None });
        }
        for (place, alias) in
            parsed.fields.iter().enumerate().flat_map(|(at, f)| f.aliases.iter().map(move |a| (at, a)))
        {
            self.records[index].places.entry(alias.clone().into_bytes()).or_insert(place);
        }
        Ok(converted)
    }

    fn define(&mut self, name: &'a Name, definition: Type) -> Type {
        self.named.insert(name, definition.clone());
        definition
    }
}
