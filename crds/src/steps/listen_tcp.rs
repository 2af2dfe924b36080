use std::num::NonZeroU16;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Reader, Size};

/// Takes one message per line from TCP connections, through a synced queue on disk. Sets `tcp.sender`, `tcp.port` and
/// `line.number`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListenTcp {
    /// The port to listen on, on every address.
    pub port: NonZeroU16,
    /// When this much waits in the queue, senders are held back.
    #[serde(default = "default_max_queue_bytes")]
    pub max_queue_bytes: Size,
    pub reader: Option<Reader>,
}

fn default_max_queue_bytes() -> Size {
    Size(1 << 30)
}
