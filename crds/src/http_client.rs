use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Duration, Secret};

/// How an HTTP server is reached. Secrets are read again for each request, and those of `tls` at the start.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HttpClient {
    /// For basic authentication, with `password`.
    pub username: Option<String>,
    /// For basic authentication, with `username`.
    pub password: Option<Secret>,
    /// Sent as `Authorization: Bearer`.
    pub bearer_token: Option<Secret>,
    /// Headers whose values are secret, such as an API key.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub secret_headers: BTreeMap<String, Secret>,
    pub tls: Option<ClientTls>,
    /// How long one try may take. The default is `30s`.
    pub timeout: Option<Duration>,
}

/// For `https`. The server's certificate is always checked.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClientTls {
    /// The authorities to trust, in PEM, in place of the system's.
    pub ca: Option<Secret>,
    /// Our own certificate and its chain, in PEM.
    pub certificate: Option<Secret>,
    /// Its key, in PEM.
    pub private_key: Option<Secret>,
}
