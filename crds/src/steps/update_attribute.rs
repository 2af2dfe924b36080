use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Sets and deletes attributes.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateAttribute {
    /// An expression for each attribute. They see the attributes that came in, and not each other.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, String>,
    /// A regex. Attributes that came in with a name which matches it whole are deleted.
    pub delete: Option<String>,
}
