use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Takes values out of JSON, as attributes or as the new content. Text comes without its quotes, and an object or an
/// array as JSON.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EvaluateJsonPath {
    /// A JSONPath for each attribute. Where it finds nothing or null, the attribute is empty.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, String>,
    /// A JSONPath to the new content. With it, a message in which it finds nothing goes to `unmatched`.
    pub content: Option<String>,
}
