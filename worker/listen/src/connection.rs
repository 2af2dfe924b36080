//! The layers that come before a connection's messages.

use std::io;
use std::net::IpAddr;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_util::sync::CancellationToken;
use weirline_plan::actions::{Transport, Wire};
use weirline_repository::Attribute;

use crate::listener::{Shared, attribute};
use crate::{http, proxy, stream};

const HANDSHAKE_TIME: Duration = Duration::from_secs(15);

pub(crate) trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<S: AsyncRead + AsyncWrite + Send + Unpin> Stream for S {}

pub(crate) struct Connection<'a> {
    pub shared: &'a Shared,
    pub attributes: Vec<Attribute>,
    pub idle_timeout: Option<Duration>,
    /// Cancelled when the listener has stopped accepting.
    pub closing: CancellationToken,
}

pub(crate) async fn serve(
    shared: &Shared,
    socket: TcpStream,
    peer: IpAddr,
    closing: CancellationToken,
) -> io::Result<()> {
    let Transport::Tcp(settings, wire) = &shared.settings.transport else { unreachable!("only TCP has connections") };
    // Boxed, so that an idle connection does not keep room for the larger futures.
    let opening = Box::pin(open(shared, socket, peer, settings.proxy_protocol == Some(true)));
    let Some((stream, attributes)) = tokio::time::timeout(HANDSHAKE_TIME, opening).await?? else { return Ok(()) };
    let connection = Connection { shared, attributes, idle_timeout: settings.idle_timeout.map(|time| time.0), closing };
    match wire {
        Wire::Http { path, headers } => Box::pin(http::serve(connection, stream, path.as_deref(), headers)).await,
        _ => stream::serve(connection, stream, wire).await,
    }
}

/// `None` for a health check, which connects and leaves.
async fn open(
    shared: &Shared,
    mut socket: TcpStream,
    mut peer: IpAddr,
    is_proxied: bool,
) -> io::Result<Option<(Box<dyn Stream>, Vec<Attribute>)>> {
    let has_left = async |socket: &TcpStream| !matches!(socket.peek(&mut [0]).await, Ok(1..));
    if is_proxied {
        if has_left(&socket).await {
            return Ok(None);
        }
        peer = proxy::read_header(&mut socket).await?.unwrap_or(peer);
    }
    let mut attributes = vec![attribute(shared.settings.sender_attribute, peer.to_canonical().to_string())];
    let stream: Box<dyn Stream> = match &shared.tls {
        Some(_) if has_left(&socket).await => return Ok(None),
        Some(tls) => Box::new(tls.accept(socket, &mut attributes).await?),
        None => Box::new(socket),
    };
    Ok(Some((stream, attributes)))
}
