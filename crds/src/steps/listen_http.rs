use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Connections, Listener};

/// Takes a message per HTTP POST, and answers 200 once it is synced to the queue on disk. Sets `mime.type`,
/// `restlistener.remote.source.host` and `restlistener.request.uri`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListenHttp {
    /// The one path that is served. Left out, any is.
    pub path: Option<String>,
    /// Request headers to keep as attributes of the same name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub headers: Vec<String>,
    #[serde(flatten)]
    pub listener: Listener,
    #[serde(flatten)]
    pub connections: Connections,
}
