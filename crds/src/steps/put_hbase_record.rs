use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Writes each record to an HBase row, with a text cell for each field. A field that is null deletes its cell.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PutHBaseRecord {
    /// An `hbase` service.
    pub service: Option<String>,
    /// `name` or `namespace:name`.
    pub table: String,
    /// The family of every cell.
    pub column_family: String,
    /// A RecordPath, or an expression if it contains `${`. A top-level field that is the row key gets no cell.
    pub row_key: String,
}
