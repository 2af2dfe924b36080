//! What names a schema in the single-object encoding. apache-avro's canonical form keeps a trace of logical types, so
//! its fingerprints differ from Java's.

use apache_avro::Schema;
use apache_avro::schema::{DecimalSchema, InnerDecimalSchema, UuidSchema};

/// CRC-64-AVRO of the Parsing Canonical Form.
pub(super) fn of(schema: &Schema) -> [u8; 8] {
    const EMPTY: u64 = 0xc15d_213a_a4d7_a795;
    let add = |sum: u64, byte: u8| (0..8).fold(sum ^ u64::from(byte), |sum, _| (sum >> 1) ^ (EMPTY * (sum & 1)));
    canonical(schema).bytes().fold(EMPTY, add).to_le_bytes()
}

fn canonical(schema: &Schema) -> std::string::String {
    use Schema::*;
    let list = |parts: Vec<std::string::String>| format!("[{}]", parts.join(","));
    let plain = match schema {
        Null => "null",
        Boolean => "boolean",
        Int | Date | TimeMillis => "int",
        Long | TimeMicros | TimestampMillis | TimestampMicros | TimestampNanos => "long",
        LocalTimestampMillis | LocalTimestampMicros | LocalTimestampNanos => "long",
        Float => "float",
        Double => "double",
        String | Uuid(UuidSchema::String) => "string",
        Bytes | BigDecimal | Uuid(UuidSchema::Bytes) => "bytes",
        Decimal(DecimalSchema { inner: InnerDecimalSchema::Bytes, .. }) => "bytes",
        Ref { name } => name.as_ref(),
        Array(array) => return format!(r#"{{"type":"array","items":{}}}"#, canonical(&array.items)),
        Map(map) => return format!(r#"{{"type":"map","values":{}}}"#, canonical(&map.types)),
        Union(union) => return list(union.variants().iter().map(canonical).collect()),
        Fixed(fixed)
        | Duration(fixed)
        | Uuid(UuidSchema::Fixed(fixed))
        | Decimal(DecimalSchema { inner: InnerDecimalSchema::Fixed(fixed), .. }) => {
            return format!(r#"{{"name":"{}","type":"fixed","size":{}}}"#, fixed.name, fixed.size);
        }
        Enum(choice) => {
            let symbols = list(choice.symbols.iter().map(|symbol| format!(r#""{symbol}""#)).collect());
            return format!(r#"{{"name":"{}","type":"enum","symbols":{symbols}}}"#, choice.name);
        }
        Record(record) => {
            let fields =
                record.fields.iter().map(|it| format!(r#"{{"name":"{}","type":{}}}"#, it.name, canonical(&it.schema)));
            return format!(r#"{{"name":"{}","type":"record","fields":{}}}"#, record.name, list(fields.collect()));
        }
    };
    format!(r#""{plain}""#)
}
