use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Turns bytes into records.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Reader {
    Json(Json),
    Avro(AvroReader),
    Syslog(SyslogReader),
}

/// Turns records into bytes.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Writer {
    Json(Json),
    Avro(AvroWriter),
}

/// A JSON object per record. Numbers keep their spelling, and keys their order.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Json {}

/// A record per line of RFC 5424 or RFC 3164. Also sets the `syslog.*` attributes.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SyslogReader {
    /// The zone of timestamps that name none, such as `Europe/Berlin`. The default is UTC.
    pub time_zone: Option<String>,
}

/// One bare Avro datum per message.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AvroReader {
    /// The schema that the data was written with, from `schemas`.
    pub schema: String,
}

/// One bare Avro datum per message. A value that its type cannot hold exactly fails its record.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AvroWriter {
    /// A name from `schemas`.
    pub schema: String,
    /// What a field does that the schema lacks: `fail` its record, or `drop` out of it.
    #[serde(default)]
    pub unknown_fields: UnknownFields,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum UnknownFields {
    #[default]
    Fail,
    Drop,
}
