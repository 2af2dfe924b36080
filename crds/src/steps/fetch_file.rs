use std::num::NonZeroU8;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Reader, Size};

/// Reads the files that a `listFiles` above it has found. With a `reader`, a file of any size is decompressed if it needs
/// that, and streamed as records with their `line.number`. Without one, each file is one message, byte for byte.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FetchFile {
    pub reader: Option<Reader>,
    /// What to do with a file once all that was made from it is acked. Left out, it stays.
    pub after_delivery: Option<AfterDelivery>,
    /// The largest record, or without a `reader` the largest file. The default is `16Mi`.
    pub max_bytes: Option<Size>,
    /// How many files are read at once, each over its own connection. The default is 8.
    pub concurrency: Option<NonZeroU8>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AfterDelivery {
    /// A directory on the same service, as an expression that starts with a fixed one. It is made if it is missing.
    pub move_to: Option<String>,
    #[serde(default)]
    pub delete: bool,
}
