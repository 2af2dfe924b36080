use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Duration, Size, Writer};

/// Writes to the local disk, which on a cluster must be one of `workers.volumes`. A file appears only when it is whole
/// and synced, and only then are its messages acked.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PutFile {
    /// An expression that starts with a fixed directory. No attribute can lead outside that one.
    pub directory: String,
    /// An expression. With `roll`, a time and a random part go before its extension. The default is the attribute
    /// `filename` for a file per message, and else a name made from the step's.
    pub filename: Option<String>,
    /// For a file per message, if a different file has that name: `fail`, which is the default, `replace` it, `ignore`
    /// the message, or `rename` the new one.
    pub on_conflict: Option<OnConflict>,
    /// Gathers messages in files. Left out, each message is a file.
    pub roll: Option<Roll>,
    /// `gzip` or `zstd`, which add `.gz` or `.zst` to the name.
    pub compression: Option<Compression>,
    pub writer: Option<Writer>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum OnConflict {
    #[default]
    Fail,
    Replace,
    Ignore,
    Rename,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Roll {
    /// A file is closed before it grows past this, counted before compression. The default is `128Mi`.
    pub max_bytes: Option<Size>,
    /// A file is closed this long after its first message. The default is `1m`.
    pub max_age: Option<Duration>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Compression {
    Gzip,
    Zstd,
}
