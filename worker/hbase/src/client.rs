//! The connections to one cluster.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use foldhash::HashMap;
use parking_lot::Mutex;
use prost::Message;
use tokio::sync::Semaphore;

use crate::connection::{Answer, Call, Connection};
use crate::zookeeper::MetaLocator;
use crate::{Error, Table};

/// Enough to keep a server busy, and few enough to leave most of its 30 handlers to others.
const CALLS_PER_SERVER: usize = 4;

/// Connects when it is first used.
pub struct Client {
    pub(crate) meta: MetaLocator,
    pools: Mutex<HashMap<String, Arc<Pool>>>,
}

struct Pool {
    turns: Semaphore,
    idle: Mutex<Vec<Connection>>,
    failures: AtomicU64,
}

impl Client {
    /// Each ZooKeeper server is `host:port`, or `host` for port 2181.
    pub fn new(zookeeper: &[String], znode_parent: &str) -> Arc<Client> {
        Arc::new(Client { meta: MetaLocator::new(zookeeper, znode_parent), pools: Mutex::default() })
    }

    /// `name` may have a namespace, as in `billing:payments`.
    pub fn table(self: &Arc<Self>, name: &str) -> Table {
        Table::new(self.clone(), name)
    }

    pub(crate) async fn call<Reply: Message + Default>(
        &self,
        server: &str,
        call: Call<'_, impl Message>,
    ) -> Result<(Reply, Bytes), Error> {
        let new_pool =
            || Arc::new(Pool { turns: Semaphore::new(CALLS_PER_SERVER), idle: Mutex::default(), failures: 0.into() });
        let pool = self.pools.lock().entry(server.into()).or_insert_with(new_pool).clone();
        let answer =
            pool.call(server, &call).await.map_err(|cause| Error::Connection { server: server.into(), cause })?;
        answer.map_err(|exception| Error::Remote { server: server.into(), exception })
    }
}

impl Pool {
    async fn call<Reply: Message + Default>(
        &self,
        server: &str,
        call: &Call<'_, impl Message>,
    ) -> io::Result<Answer<Reply>> {
        let failures = self.failures.load(Relaxed);
        let _turn = self.turns.acquire().await.expect("the semaphore is never closed");
        // Those that queued for a dead server must look for their regions again, not each wait for its own timeout.
        if self.failures.load(Relaxed) != failures {
            return Err(io::Error::other("an earlier call to it failed"));
        }
        self.call_now(server, call).await.inspect_err(|_| _ = self.failures.fetch_add(1, Relaxed))
    }

    async fn call_now<Reply: Message + Default>(
        &self,
        server: &str,
        call: &Call<'_, impl Message>,
    ) -> io::Result<Answer<Reply>> {
        let idle = self.idle.lock().pop();
        let mut connection = match idle {
            Some(connection) => connection,
            None => Connection::open(server).await?,
        };
        // What ended one connection has most likely ended the others.
        let answer = connection.call(call).await.inspect_err(|_| self.idle.lock().clear())?;
        self.idle.lock().push(connection);
        Ok(answer)
    }
}
