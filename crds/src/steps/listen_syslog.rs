use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Connections, Frames, Listener};

/// Takes syslog over TCP or UDP, through a synced queue on disk, and parses it with the `syslog` reader unless another
/// is given. Sets `syslog.sender`, `syslog.port` and `syslog.protocol`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListenSyslog {
    /// `udp`, which is the default, or `tcp`.
    #[serde(default)]
    pub protocol: Protocol,
    #[serde(flatten)]
    pub listener: Listener,
    #[serde(flatten)]
    pub connections: Connections,
    #[serde(flatten)]
    pub frames: Frames,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Protocol {
    Tcp,
    #[default]
    Udp,
}
