use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Duration, HttpClient, Secret};

/// A name, and exactly one type of service.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Service {
    /// What steps call it. They need not name it if it is the only one of its type.
    pub name: String,
    #[serde(flatten)]
    pub kind: ServiceKind,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ServiceKind {
    Kafka(Kafka),
    #[serde(rename = "hbase")]
    HBase(HBase),
    SchemaRegistry(Box<SchemaRegistry>),
    Sftp(Box<Sftp>),
}

/// A Kafka cluster.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Kafka {
    /// Brokers to ask first, each `host:port`.
    #[schemars(length(min = 1))]
    pub brokers: Vec<String>,
}

/// An HBase 2 cluster, reached over its native RPC.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HBase {
    /// Its ZooKeeper servers, each `host:port`, or `host` for port 2181.
    #[schemars(length(min = 1))]
    pub zookeeper: Vec<String>,
    /// HBase's `zookeeper.znode.parent`.
    #[serde(default = "default_znode_parent")]
    pub znode_parent: String,
}

fn default_znode_parent() -> String {
    "/hbase".into()
}

/// A schema registry with Confluent's API. Schemas are cached, and a subject's latest is asked for every 5 minutes.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SchemaRegistry {
    /// Such as `https://registry:8081`. It may have a path.
    pub url: String,
    #[serde(flatten)]
    pub client: HttpClient,
}

/// An SFTP server. It needs `privateKey`, `password`, or both.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Sftp {
    /// `host:port`, or `host` for port 22.
    pub address: String,
    pub username: String,
    pub password: Option<Secret>,
    /// In OpenSSH's format or in PEM.
    pub private_key: Option<Secret>,
    /// Unlocks `privateKey`.
    pub passphrase: Option<Secret>,
    /// The server's key, in OpenSSH's `known_hosts` format. Without it, the error shows the line to add.
    pub known_hosts: Option<Secret>,
    /// Trusts whatever answers at the address, and gives it the password.
    #[serde(default)]
    pub insecure_skip_host_key_check: bool,
    /// How long the server may stay silent. The default is `30s`.
    pub timeout: Option<Duration>,
}
