use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Sets fields of each record. A field that does not exist yet is added.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateRecord {
    /// Applied in turn.
    #[schemars(length(min = 1))]
    pub updates: Vec<Update>,
}

/// A `path`, and one of `value` and `from`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Update {
    /// A RecordPath to the fields to set.
    pub path: String,
    #[serde(flatten)]
    pub source: UpdateSource,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum UpdateSource {
    /// An expression, which also sees `field.name`, `field.value` and `field.type`. The result is text, unless it
    /// replaces a number or a boolean and spells one.
    Value(String),
    /// A RecordPath, which if it is relative starts at the field. No match gives null, and several give a record.
    From(String),
}
