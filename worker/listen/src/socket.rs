//! Opens the listening sockets.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::time::Duration;

use nix::sys::socket::{setsockopt, sockopt};
use socket2::{Domain, Socket, TcpKeepalive, Type};

use crate::listener::Shared;

const UDP_BUFFER_BYTES: usize = 8 << 20;

/// One socket takes IPv6 and IPv4, where the machine has IPv6.
fn open(kind: Type, port: u16) -> io::Result<(Socket, socket2::SockAddr)> {
    let (socket, address): (Socket, SocketAddr) = match Socket::new(Domain::IPV6, kind, None) {
        Ok(socket) => socket.set_only_v6(false).map(|()| (socket, (Ipv6Addr::UNSPECIFIED, port).into()))?,
        Err(_) => (Socket::new(Domain::IPV4, kind, None)?, (Ipv4Addr::UNSPECIFIED, port).into()),
    };
    socket.set_nonblocking(true)?;
    Ok((socket, address.into()))
}

fn set_buffer(socket: &Socket, wanted: usize, step: &str) -> io::Result<()> {
    // Only a privileged process may pass the limit.
    if setsockopt(socket, sockopt::RcvBufForce, &wanted).is_err() {
        socket.set_recv_buffer_size(wanted)?;
    }
    // Linux reports twice what it grants.
    let granted = socket.recv_buffer_size()? / 2;
    if granted < wanted {
        tracing::warn!(
            step,
            wanted,
            granted,
            "the kernel granted a smaller socket buffer; raise the sysctl net.core.rmem_max"
        );
    }
    Ok(())
}

pub(crate) fn bind_tcp(shared: &Shared) -> io::Result<TcpListener> {
    let (socket, address) = open(Type::STREAM, shared.settings.port)?;
    socket.set_reuse_address(true)?;
    socket.set_tcp_nodelay(true)?;
    // Finds senders that have vanished, and keeps load balancers from forgetting quiet ones.
    socket.set_tcp_keepalive(&TcpKeepalive::new().with_time(Duration::from_mins(1)))?;
    if let Some(bytes) = shared.settings.socket_buffer_bytes {
        set_buffer(&socket, bytes, shared.context.name())?;
    }
    socket.bind(&address)?;
    socket.listen(i32::MAX)?;
    Ok(socket.into())
}

/// The kernel gives all of a sender's datagrams to one of the sockets, so they stay in order.
pub(crate) fn bind_udp(shared: &Shared, count: usize) -> io::Result<Vec<Socket>> {
    let bind = |is_shared| {
        let (socket, address) = open(Type::DGRAM, shared.settings.port)?;
        socket.set_reuse_port(is_shared)?;
        socket.bind(&address).map(|()| socket)
    };
    // Sharing alone would also share the port, unnoticed, with a second process.
    let alone = bind(false)?;
    let sockets = if count == 1 {
        vec![alone]
    } else {
        drop(alone);
        (0..count).map(|_| bind(true)).collect::<io::Result<_>>()?
    };
    for socket in &sockets {
        set_buffer(socket, shared.settings.socket_buffer_bytes.unwrap_or(UDP_BUFFER_BYTES), shared.context.name())?;
    }
    Ok(sockets)
}
