use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A key of a Secret in the flow's namespace. With `weirline run`, it is the file NAME/KEY under `--secrets`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Secret {
    pub secret_key_ref: SecretKeyRef,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct SecretKeyRef {
    pub name: String,
    pub key: String,
}
