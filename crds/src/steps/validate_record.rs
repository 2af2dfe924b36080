use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Sends each record that fits a schema to `valid`, which is the main output, and the others to `invalid` with the
/// reason in `validation.details`. It changes no record.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ValidateRecord {
    /// A name from `schemas`.
    pub schema: String,
    /// Whether a record may have fields that the schema lacks. The default is true.
    pub allow_extra_fields: Option<bool>,
    /// With false, text that is a number or a boolean counts as one, as CSV needs. The default is true.
    pub strict_types: Option<bool>,
}
