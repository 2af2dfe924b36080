use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Makes a JSON object of a message's attributes, with every value as text.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AttributesToJson {
    /// The names, in order. One that a message lacks is empty. Without this and `matching`, all are taken.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<String>,
    /// A regex. Attributes whose name matches it whole are taken too, in the order of their names.
    pub matching: Option<String>,
    /// The attribute that gets the JSON. Left out, the JSON replaces the content.
    pub to_attribute: Option<String>,
}
