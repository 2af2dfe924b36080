use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Sends each message to every route whose condition holds, or else to `unmatched`. Sets `RouteOnAttribute.Route`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RouteOnAttribute {
    /// An expression that gives true or false for each output.
    #[schemars(extend("minProperties" = 1))]
    pub routes: BTreeMap<String, String>,
}
