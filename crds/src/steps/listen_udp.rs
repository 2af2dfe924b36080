use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Listener;

/// Takes a message per UDP datagram, through a synced queue on disk. Sets `udp.sender` and `udp.port`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListenUdp {
    #[serde(flatten)]
    pub listener: Listener,
}
