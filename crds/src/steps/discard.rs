use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Counts messages and throws them away.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Discard {}
