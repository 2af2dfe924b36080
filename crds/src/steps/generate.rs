use std::collections::BTreeMap;
use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Duration, Reader};

/// Makes messages on a timer, in each worker. Under `--once` the timer fires once, at once.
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
    /// The time from one firing to the next, of which the first is at the start. The default is `1s`.
    pub interval: Option<Duration>,
    /// Instead of `interval`: five fields as in a CronJob, or six with the seconds first as in NiFi. Sunday is 0 or 7.
    pub cron: Option<String>,
    /// The zone of `cron`, such as `Europe/Berlin`. The default is UTC.
    pub time_zone: Option<String>,
    pub reader: Option<Reader>,
}

fn default_count() -> NonZeroU32 {
    NonZeroU32::MIN
}
