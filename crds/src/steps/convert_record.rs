use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Reader, Writer};

/// Reads each message into records. With a `writer` they become one message again, and otherwise one each. A record
/// that cannot be read or written fails alone.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConvertRecord {
    /// For messages that are still bytes. The default is `json`.
    pub reader: Option<Reader>,
    /// Avro that is not a container holds one record, and so makes a message for each.
    pub writer: Option<Writer>,
}
