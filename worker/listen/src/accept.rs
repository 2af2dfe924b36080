//! Accepts connections, up to their limit, until the stop.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use weirline_plan::actions::{Transport, Wire};

use crate::listener::Shared;
use crate::{connection, http};

const MAX_CONNECTIONS: u32 = 16_384;
const LOG_INTERVAL: Duration = Duration::from_secs(5);

pub(crate) async fn serve(shared: Arc<Shared>, socket: std::net::TcpListener) -> io::Result<()> {
    let Transport::Tcp(settings, wire) = &shared.settings.transport else { unreachable!("only TCP has connections") };
    let (context, labels) = (&shared.context, [("step", shared.context.name())]);
    let open = context.metrics().gauge("connections", "Connections that are open.", &labels);
    let errors = context.metrics().counter("connection_errors_total", "Connections that ended in an error.", &labels);
    let (tasks, closing, last_logged) = (TaskTracker::new(), CancellationToken::new(), Arc::new(Mutex::new(None)));
    let start = |stream: TcpStream, peer: SocketAddr, place: Option<OwnedSemaphorePermit>| {
        let (shared, closing, open, errors) = (shared.clone(), closing.child_token(), open.clone(), errors.clone());
        let last_logged = last_logged.clone();
        tasks.spawn(async move {
            open.inc();
            if let Err(error) = connection::serve(&shared, stream, peer.ip(), closing).await {
                errors.inc();
                let mut last_logged = last_logged.lock();
                if last_logged.is_none_or(|when: Instant| when.elapsed() > LOG_INTERVAL) {
                    *last_logged = Some(Instant::now());
                    tracing::warn!(step = shared.context.name(), %peer, %error, "a connection failed");
                }
            }
            open.dec();
            drop(place);
        });
    };

    // Beyond the limit, connections wait in the kernel. Refusing them would lose what their senders have written.
    let default = if let Wire::Http { .. } = wire { http::MAX_CONNECTIONS } else { MAX_CONNECTIONS };
    let places = Arc::new(Semaphore::new(settings.max_connections.map_or(default, Into::into) as usize));
    let (listener, mut backoff) = (TcpListener::from_std(socket)?, context.backoff());
    let next = async || (places.clone().acquire_owned().await.ok(), listener.accept().await);
    while let Some((place, accepted)) = context.stopping().run_until_cancelled(next()).await {
        match accepted {
            Ok((stream, peer)) => {
                backoff.succeeded();
                start(stream, peer, place);
            }
            Err(error) => tokio::time::sleep(backoff.failed(format!("cannot accept a connection: {error}"))).await,
        }
    }

    // Those that still wait have been told that they are connected. The port closes before any connection does, so that
    // a sender which then reconnects is refused rather than lost.
    let listener = listener.into_std()?;
    while let Ok((stream, peer)) = listener.accept() {
        stream.set_nonblocking(true)?;
        start(TcpStream::from_std(stream)?, peer, None);
    }
    drop(listener);
    closing.cancel();
    tasks.close();
    context.out_of_time().run_until_cancelled(tasks.wait()).await;
    Ok(())
}
