//! One TCP connection to a region server, which carries one call at a time.

use std::io::{self, IoSlice};
use std::time::Duration;

use bytes::{BufMut, Bytes};
use prost::Message;
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::Exception;
use crate::messages::{CellBlockMeta, ConnectionHeader, RequestHeader, ResponseHeader, UserInformation, VersionInfo};

/// The magic, the RPC version, and "simple" authentication.
const PREAMBLE: &[u8] = b"HBas\x00\x50";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The default of `hbase.rpc.timeout`.
const CALL_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_REPLY_BYTES: usize = 256 << 20;

pub(crate) struct Call<'a, Request> {
    pub method: &'static str,
    pub request: &'a Request,
    /// The cell block, in pieces.
    pub cells: &'a [&'a [u8]],
}

/// The reply and its cell block, or what the server threw.
pub(crate) type Answer<Reply> = Result<(Reply, Bytes), Exception>;

pub(crate) struct Connection {
    stream: BufReader<TcpStream>,
    last_call_id: u32,
}

impl Connection {
    pub async fn open(server: &str) -> io::Result<Connection> {
        let mut stream = timeout(CONNECT_TIMEOUT, TcpStream::connect(server)).await??;
        stream.set_nodelay(true)?;
        let header = ConnectionHeader {
            user_info: UserInformation { effective_user: "weirline".into() },
            service_name: "ClientService".into(),
            cell_block_codec_class: "org.apache.hadoop.hbase.codec.KeyValueCodec".into(),
            // Servers keep newer exceptions and cell blocks from clients that seem old.
            version_info: VersionInfo { version: "2.0.0".into(), version_major: 2, ..VersionInfo::default() },
        };
        let length = (header.encoded_len() as u32).to_be_bytes();
        stream.write_all(&[PREAMBLE, &length, &header.encode_to_vec()].concat()).await?;
        Ok(Connection { stream: BufReader::new(stream), last_call_id: 0 })
    }

    /// After an error the connection is of no further use.
    pub async fn call<Reply: Message + Default>(&mut self, call: &Call<'_, impl Message>) -> io::Result<Answer<Reply>> {
        self.last_call_id = (self.last_call_id + 1) % i32::MAX as u32;
        let exchange = async {
            self.send(call).await?;
            self.receive().await
        };
        timeout(CALL_TIMEOUT, exchange).await?
    }

    async fn send(&mut self, call: &Call<'_, impl Message>) -> io::Result<()> {
        let cell_bytes: usize = call.cells.iter().map(|piece| piece.len()).sum();
        let header = RequestHeader {
            call_id: self.last_call_id,
            method_name: call.method.into(),
            request_param: true,
            cell_block_meta: (cell_bytes > 0).then_some(CellBlockMeta { length: cell_bytes as u32 }),
            timeout: CALL_TIMEOUT.as_millis() as u32,
        };
        let mut head = vec![0; 4];
        header.encode_length_delimited(&mut head)?;
        call.request.encode_length_delimited(&mut head)?;
        let length = head.len() - 4 + cell_bytes;
        (&mut head[..4]).put_u32(length as u32);

        let mut pieces: Vec<IoSlice> = [&head[..]].iter().chain(call.cells).map(|piece| IoSlice::new(piece)).collect();
        let mut unsent = &mut pieces[..];
        while !unsent.is_empty() {
            let sent = self.stream.write_vectored(unsent).await?;
            IoSlice::advance_slices(&mut unsent, sent);
        }
        Ok(())
    }

    async fn receive<Reply: Message + Default>(&mut self) -> io::Result<Answer<Reply>> {
        let length = self.stream.read_u32().await? as usize;
        if length > MAX_REPLY_BYTES {
            return Err(io::Error::other("the reply is not HBase's RPC"));
        }
        let mut reply = vec![0; length];
        self.stream.read_exact(&mut reply).await?;
        let mut reply = Bytes::from(reply);
        let header = ResponseHeader::decode_length_delimited(&mut reply)?;
        let exception =
            header.exception.map(|thrown| Exception::new(&thrown.exception_class_name, &thrown.stack_trace));
        match (header.call_id == self.last_call_id, exception) {
            (true, None) => Ok(Ok((Reply::decode_length_delimited(&mut reply)?, reply))),
            (true, Some(exception)) => Ok(Err(exception)),
            // So a server refuses the connection itself, as for want of a login.
            (false, Some(exception)) => Err(io::Error::other(exception.to_string())),
            (false, None) => Err(io::Error::other("the reply is to another call")),
        }
    }
}
