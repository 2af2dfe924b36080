use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Sets attributes from each record's fields, so that expressions can use them. Records stay in order.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PartitionRecord {
    /// A RecordPath for each attribute. Unless it selects exactly one scalar, the attribute is unset.
    #[schemars(extend("minProperties" = 1))]
    pub attributes: BTreeMap<String, String>,
}
