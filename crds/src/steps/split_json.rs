use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Makes a message of each item of a JSON array. Sets `fragment.index`, from 0, `fragment.count` and
/// `fragment.identifier`. An empty array makes none.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SplitJson {
    /// A JSONPath. A message in which it finds no array fails.
    pub path: String,
}
