use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Reader;

/// Reads Kafka topics in a consumer group, and commits an offset once its message is delivered. A new group starts at
/// the earliest offset. Sets `kafka.topic`, `kafka.partition`, `kafka.offset`, `kafka.timestamp`, `kafka.key` and
/// `kafka.tombstone`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConsumeKafka {
    /// A `kafka` service.
    pub service: Option<String>,
    /// The topics' names.
    #[schemars(length(min = 1))]
    pub topics: Vec<String>,
    /// The consumer group. The flow's workers share its partitions.
    pub group_id: String,
    pub reader: Option<Reader>,
}
