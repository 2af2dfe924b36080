use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Sets attributes from the content. A message in which any regex matches goes to `matched`, which is the main output,
/// and the others to `unmatched`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExtractText {
    /// A regex for each attribute. `NAME` gets its first group, or the whole match if it has none. `NAME.0`, `NAME.1`
    /// and so on get each group, and `NAME.GROUP` a named one.
    #[schemars(extend("minProperties" = 1))]
    pub attributes: BTreeMap<String, String>,
}
