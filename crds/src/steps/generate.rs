use std::collections::BTreeMap;
use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Duration, Reader};

/// Makes messages on a timer, in each worker. Under `--once` the timer fires once.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Generate {
    /// Each message's content. An expression.
    #[serde(default)]
    pub text: String,
    /// Attributes to set, which `text` can use. Each is an expression.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, String>,
    /// How many messages to make each time.
    #[serde(default = "default_count")]
    pub count: NonZeroU32,
    /// The time from one firing to the next.
    #[serde(default = "default_interval")]
    pub interval: Duration,
    pub reader: Option<Reader>,
}

fn default_count() -> NonZeroU32 {
    NonZeroU32::MIN
}

fn default_interval() -> Duration {
    Duration(std::time::Duration::from_secs(1))
}
