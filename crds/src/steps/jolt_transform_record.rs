use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Reshapes each record with Jolt. A result that is an array becomes one record per item. An empty result is a failure.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct JoltTransformRecord {
    /// A chain of Jolt operations, as JSON text.
    pub spec: String,
}
