use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Duration, Size};

/// Joins messages into one, which keeps the attributes that all of them share. It also closes early at a stop, and when
/// memory is short. Sets `merge.count` and `merge.reason`. A tombstone passes alone, after what came before it.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MergeContent {
    /// The default is 1000.
    pub max_messages: Option<NonZeroU32>,
    /// A merged message is closed before it grows past this. The default is `1Mi`.
    pub max_bytes: Option<Size>,
    /// A merged message is closed this long after its first part came. The default is `1s`.
    pub max_age: Option<Duration>,
    /// An attribute. Only messages that agree on it are merged, and order then holds only among those.
    pub by_attribute: Option<String>,
    /// The text between two messages. The default is a newline.
    pub demarcator: Option<String>,
    /// The text before the first.
    pub header: Option<String>,
    /// The text after the last.
    pub footer: Option<String>,
}
