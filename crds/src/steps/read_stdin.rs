use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Reader;

/// Takes one message per line of standard input, or one per record with a `reader`. Sets `line.number`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadStdin {
    pub reader: Option<Reader>,
}
