use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Connections, Listener};

/// Takes messages over rsyslog's RELP, and confirms each once it is synced to the queue on disk. Sets `relp.sender` and
/// `relp.port`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListenRelp {
    #[serde(flatten)]
    pub listener: Listener,
    #[serde(flatten)]
    pub connections: Connections,
}
