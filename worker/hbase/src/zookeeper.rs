//! Asks ZooKeeper which server holds `hbase:meta`. That is seldom needed, so no session is kept.

use std::time::{Duration, Instant};

use bytes::Buf;
use prost::Message;
use tokio::sync::Mutex;

use crate::Error;
use crate::messages::MetaRegionServer;

const TIMEOUT: Duration = Duration::from_secs(10);
/// For this long a failure answers for the callers that waited behind it.
const FAILURE_LIFETIME: Duration = Duration::from_millis(500);

pub(crate) struct MetaLocator {
    quorum: String,
    path: String,
    known: Mutex<Known>,
}

enum Known {
    Nothing,
    Server(String),
    Failure(Instant, String),
}

impl MetaLocator {
    pub fn new(servers: &[String], znode_parent: &str) -> MetaLocator {
        let path = format!("/{}/meta-region-server", znode_parent.trim_matches('/'));
        MetaLocator { quorum: servers.join(",").replace(' ', ""), path, known: Mutex::new(Known::Nothing) }
    }

    pub async fn server(&self) -> Result<String, Error> {
        let mut known = self.known.lock().await;
        loop {
            *known = match &*known {
                Known::Server(server) => return Ok(server.clone()),
                Known::Failure(when, cause) if when.elapsed() < FAILURE_LIFETIME => {
                    return Err(Error::ZooKeeper { quorum: self.quorum.clone(), cause: cause.clone() });
                }
                _ => match tokio::time::timeout(TIMEOUT, self.ask()).await.unwrap_or(Err("no answer".into())) {
                    Ok(server) => Known::Server(server),
                    Err(cause) => Known::Failure(Instant::now(), cause),
                },
            };
        }
    }

    pub async fn forget(&self) {
        let mut known = self.known.lock().await;
        if let Known::Server(_) = *known {
            *known = Known::Nothing;
        }
    }

    async fn ask(&self) -> Result<String, String> {
        let connector = zookeeper_client::Client::connector().with_fail_eagerly();
        let session = connector.connect(&self.quorum).await.map_err(|error| error.to_string())?;
        let (data, _) = session.get_data(&self.path).await.map_err(|error| format!("{}: {error}", self.path))?;
        parse(&data).ok_or_else(|| format!("{} does not hold a server's name", self.path))
    }
}

/// The node holds 0xFF, a length, that many bytes that name its writer, `PBUF`, and the message.
fn parse(data: &[u8]) -> Option<String> {
    let mut rest = data.strip_prefix(b"\xff")?;
    let writer_length = rest.try_get_u32().ok()? as usize;
    let server = MetaRegionServer::decode(rest.get(writer_length..)?.strip_prefix(b"PBUF")?).ok()?.server;
    Some(format!("{}:{}", server.host_name, server.port))
}
