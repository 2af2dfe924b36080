//! HAProxy's PROXY protocol.

use std::io;
use std::net::IpAddr;

use ppp::{HeaderResult, v1, v2};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;

const MAX_TEXT_BYTES: usize = 107;

/// Reads the header and not a byte more. Returns the real sender, if the header names one.
pub(crate) async fn read_header(socket: &mut TcpStream) -> io::Result<Option<IpAddr>> {
    let mut header = vec![0; 5];
    socket.read_exact(&mut header).await?;
    if header == v1::PROTOCOL_PREFIX.as_bytes() {
        while !header.ends_with(b"\n") && header.len() < MAX_TEXT_BYTES {
            header.push(socket.read_u8().await?);
        }
    } else if v2::PROTOCOL_PREFIX.starts_with(&header) {
        header.resize(16, 0);
        socket.read_exact(&mut header[5..]).await?;
        let length = u16::from_be_bytes([header[14], header[15]]);
        socket.take(length.into()).read_to_end(&mut header).await?;
    }
    match HeaderResult::parse(&header) {
        HeaderResult::V1(Ok(header)) => Ok(match header.addresses {
            v1::Addresses::Tcp4(pair) => Some(pair.source_address.into()),
            v1::Addresses::Tcp6(pair) => Some(pair.source_address.into()),
            v1::Addresses::Unknown => None,
        }),
        HeaderResult::V2(Ok(header)) => Ok(match (header.command, header.addresses) {
            (v2::Command::Proxy, v2::Addresses::IPv4(pair)) => Some(pair.source_address.into()),
            (v2::Command::Proxy, v2::Addresses::IPv6(pair)) => Some(pair.source_address.into()),
            _ => None,
        }),
        _ => Err(io::Error::other("the connection does not start with a valid PROXY header")),
    }
}
