use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Size;

/// Compresses or decompresses the content, and sets or deletes `mime.type`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CompressContent {
    /// `compress`, which is the default, or `decompress`.
    pub mode: Option<CompressMode>,
    /// To compress, the default is `gzip`. To decompress, it is found from the first bytes, and content that is not
    /// compressed passes as it is. `deflate` must be named.
    pub format: Option<CompressFormat>,
    /// The default is the format's usual one, but 1 for `xz`.
    pub level: Option<u8>,
    /// A message that decompresses to more than this fails. The default is `32Mi`.
    pub max_bytes: Option<Size>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum CompressMode {
    Compress,
    Decompress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum CompressFormat {
    Gzip,
    Deflate,
    Zstd,
    Bzip2,
    Xz,
    Lz4,
    Snappy,
}
