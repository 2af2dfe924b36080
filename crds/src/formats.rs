use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Turns bytes into records.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Reader {
    Json(JsonReader),
    Avro(AvroReader),
    Csv(Box<CsvReader>),
    Lines(Lines),
    Syslog(SyslogReader),
}

/// Turns records into bytes.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Writer {
    Json(JsonWriter),
    Avro(AvroWriter),
    Csv(Box<CsvWriter>),
    Lines(Lines),
}

/// A JSON object per record. Numbers keep their spelling, and keys their order.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct JsonReader {}

/// A JSON object per record, each on a line.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct JsonWriter {
    /// Puts the records of a message, a file or standard output in one array.
    pub array: Option<bool>,
    /// Indents each record over several lines.
    pub pretty: Option<bool>,
}

/// A line of text per message.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Lines {
    /// The field of a record that holds the line. Left out, lines are bytes and not records.
    pub field: Option<String>,
}

/// A record per line of RFC 5424 or RFC 3164. Also sets the `syslog.*` attributes.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SyslogReader {
    /// The zone of timestamps that name none, such as `Europe/Berlin`. The default is UTC.
    pub time_zone: Option<String>,
}

/// Container files, single objects of any of `schemas`, and bare datums. With `registry`, Confluent's framing instead.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AvroReader {
    /// The schema that records are to have, from `schemas`. Data that was written with another is converted.
    pub schema: Option<String>,
    /// The schema that bare datums were written with. The default is `schema`.
    pub writer_schema: Option<String>,
    /// A `schemaRegistry` service.
    pub registry: Option<String>,
}

/// A value that its type cannot hold exactly fails its record.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AvroWriter {
    /// A name from `schemas`. With `registry` it may be left out, and is then the subject's latest.
    pub schema: Option<String>,
    /// `bare`, which is the default, `singleObject` or `container`.
    pub framing: Option<AvroFraming>,
    /// Compresses a container's blocks.
    pub codec: Option<AvroCodec>,
    /// A `schemaRegistry` service. Each datum then has Confluent's framing.
    pub registry: Option<String>,
    /// The registry's subject. For `publishKafka` the default is the topic and `-value`.
    pub subject: Option<String>,
    /// Registers `schema` if the subject lacks it.
    pub register: Option<bool>,
    /// What a field does that the schema lacks: `fail` its record, which is the default, or `drop` out of it.
    pub unknown_fields: Option<UnknownFields>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum AvroFraming {
    Bare,
    SingleObject,
    Container,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum AvroCodec {
    Deflate,
    Snappy,
    Zstandard,
    Bzip2,
    Xz,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum UnknownFields {
    Fail,
    Drop,
}

/// A record per row. Without a schema, every field is text.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CsvReader {
    /// Whether a row names the columns. The default is true.
    pub header: Option<bool>,
    /// The names, with `header: false`. The default is the schema's fields.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    /// One character. The default is the header's `,`, `;`, tab or `|`, and `,` where there is no header.
    pub separator: Option<String>,
    /// The default is `"`.
    pub quote: Option<String>,
    /// A character, such as a backslash, that takes the next one as it is. By default there is none.
    pub escape: Option<String>,
    /// Drops spaces around fields. By default it does so if the header has a space after each separator.
    pub trim: Option<bool>,
    /// Lines to pass over at the start. By default, a title above the header is recognised.
    pub skip_lines: Option<u16>,
    /// What stands for null, when it has no quotes.
    pub null_text: Option<String>,
    /// Such as `windows-1252`. The default is UTF-8, unless a byte order mark says otherwise.
    pub charset: Option<String>,
    /// A name from `schemas`, whose fields give the columns their types.
    pub schema: Option<String>,
    /// A Java pattern for the schema's dates. The default is ISO 8601.
    pub date_format: Option<String>,
    /// A Java pattern for the schema's timestamps. The default is ISO 8601.
    pub timestamp_format: Option<String>,
    /// The zone for `timestampFormat`. The default is UTC.
    pub time_zone: Option<String>,
}

/// A row per record. Nested values are written as JSON.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CsvWriter {
    /// Whether a row names the columns. The default is true.
    pub header: Option<bool>,
    /// The default is the schema's fields, or else those of a message's records, or of the step's first record.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    /// A name from `schemas`, whose fields are the columns.
    pub schema: Option<String>,
    /// What a field does that has no column: `fail` its record, which is the default, or `drop` out of it.
    pub unknown_fields: Option<UnknownFields>,
    /// One character. The default is `,`.
    pub separator: Option<String>,
    /// The default is `"`.
    pub quote: Option<String>,
    /// Quotes every field but a null, and not only those that need it.
    pub quote_all: Option<bool>,
    /// Ends rows as Windows does.
    pub crlf: Option<bool>,
    /// What stands for null. The default is nothing.
    pub null_text: Option<String>,
    /// Puts `'` before text that a spreadsheet would run as a formula. The default is true.
    pub formula_guard: Option<bool>,
    /// Such as `windows-1252`. The default is UTF-8.
    pub charset: Option<String>,
}
