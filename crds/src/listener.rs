//! The settings that listeners share.

use std::num::{NonZeroU16, NonZeroU32};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Duration, Reader, Secret, Size};

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Listener {
    /// The port to listen on, on every IPv4 and IPv6 address.
    pub port: NonZeroU16,
    /// A batch closes at this many messages, or sooner when it is large or the queue runs dry. The default is 4096.
    #[schemars(range(max = 100_000))]
    pub max_batch_messages: Option<NonZeroU32>,
    /// When this much waits in the queue on disk, senders are held back. The default is `1Gi`.
    pub max_queue_bytes: Option<Size>,
    /// The kernel's receive buffer. The default is `8Mi` for UDP, and for TCP the kernel's own tuning.
    pub socket_buffer_bytes: Option<Size>,
    /// Threads that read from the sockets. The default is one for every four cores.
    #[schemars(range(max = 256))]
    pub concurrency: Option<NonZeroU32>,
    /// The longest message. The default is `4Mi`, and `16Mi` for HTTP.
    pub max_message_bytes: Option<Size>,
    pub reader: Option<Reader>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Connections {
    /// Further connections wait to be accepted. The default is 16384, but 2048 for HTTP.
    pub max_connections: Option<NonZeroU32>,
    /// Closes a connection that has sent nothing for this long. By default only HTTP does, after 2 minutes.
    pub idle_timeout: Option<Duration>,
    /// Each connection must start with a PROXY header, version 1 or 2, which names the real sender.
    pub proxy_protocol: Option<bool>,
    pub tls: Option<ServerTls>,
}

/// TLS 1.2 and 1.3. New connections use a renewed certificate with no restart.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ServerTls {
    /// The certificate and its chain, in PEM.
    pub certificate: Secret,
    /// Its key, in PEM.
    pub private_key: Secret,
    /// The authorities that sign clients' certificates, in PEM. Left out, clients are not asked for one.
    pub client_ca: Option<Secret>,
    /// With `clientCa`: whether a client's certificate is `required`, which is the default, or `optional`.
    pub client_auth: Option<ClientAuth>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ClientAuth {
    #[default]
    Required,
    Optional,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Frames {
    /// How a stream is cut into messages: at a `delimiter`, by `octetCount` as in RFC 6587, or as each message shows
    /// with `detect`. The default is `detect` for syslog, and otherwise `delimiter`.
    pub framing: Option<Framing>,
    /// The text between messages. The default is a newline.
    pub delimiter: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Framing {
    #[default]
    Delimiter,
    OctetCount,
    Detect,
}
