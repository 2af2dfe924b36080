use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Connections, Frames, Listener};

/// Takes messages from TCP connections, through a synced queue on disk. Sets `tcp.sender`, `tcp.port` and
/// `line.number`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListenTcp {
    #[serde(flatten)]
    pub listener: Listener,
    #[serde(flatten)]
    pub connections: Connections,
    #[serde(flatten)]
    pub frames: Frames,
}
