use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Duration, Size};

/// Runs a Luau script on each record, in a sandbox. It sees `record` and `attributes`, and returns a record, a list of
/// records, or `nil` to drop it.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ScriptedTransformRecord {
    /// The script's text.
    pub script: String,
    /// How long it may work on one record. The default is `1s`.
    pub timeout: Option<Duration>,
    /// How much memory it may take for one record. The default is `16Mi`.
    pub max_memory: Option<Size>,
}
