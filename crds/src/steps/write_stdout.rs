use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Writer;

/// Prints each message, and a newline after it unless it is Avro. A writer that has a header or an array makes one document of them all.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WriteStdout {
    pub writer: Option<Writer>,
}
