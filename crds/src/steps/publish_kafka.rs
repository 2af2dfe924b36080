use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Writer;

/// Writes to a Kafka topic, and waits for all in-sync replicas. Keys go to the same partitions as from Java.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PublishKafka {
    /// A `kafka` service.
    pub service: Option<String>,
    /// The topic's name.
    pub topic: String,
    /// A RecordPath, or an expression if it contains `${`. Left out, it is the attribute `kafka.key`, if there is one.
    pub key: Option<String>,
    pub writer: Option<Writer>,
}
