use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Runs SQL on the table `FLOWFILE`. Each query is an output, and records that no query selects go to `unmatched`.
/// What spans records, such as `GROUP BY` or `ORDER BY`, covers one whole request or merged message, and is refused
/// directly on a stream. Sets `QueryRecord.Route`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct QueryRecord {
    /// A query for each output.
    #[schemars(extend("minProperties" = 1))]
    pub queries: BTreeMap<String, String>,
}
