use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A key of a Secret in the flow's namespace. With `weirline run`, it is the file NAME/KEY under `--secrets`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Secret {
    pub secret_key_ref: SecretKeyRef,
}

impl Secret {
    /// Its file in the directory that holds the Secrets.
    pub fn path(&self, secrets: &Path) -> PathBuf {
        secrets.join(&self.secret_key_ref.name).join(&self.secret_key_ref.key)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct SecretKeyRef {
    pub name: String,
    pub key: String,
}
