use std::cell::RefCell;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use futures::FutureExt;
use futures::future::BoxFuture;
use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::task::TaskTracker;
use weirline_crds::steps;
use weirline_engine::{BATCH_BYTES, Queue, QueueWriter, Source, SourceContext, now_millis};
use weirline_repository::{Attribute, Chunk, Entry};

use crate::MAX_MESSAGE_BYTES;
use crate::lines::{LineSplitter, Lines};

/// How long a sender has to close, after a stop has closed our half.
const LINGER: Duration = Duration::from_secs(5);

pub(crate) struct ListenTcp {
    pub settings: steps::ListenTcp,
    pub buffer_bytes: usize,
}

impl Source for ListenTcp {
    fn run(self: Box<Self>, context: SourceContext) -> BoxFuture<'static, anyhow::Result<()>> {
        async move {
            let queue = Queue::open(&context).context("cannot open the queue")?;
            if context.is_once() {
                return queue.feed().await;
            }
            let port = self.settings.port.get();
            let listener = bind(port).with_context(|| format!("cannot listen on TCP port {port}"))?;
            let writer = Arc::new(queue.writer(self.buffer_bytes, self.settings.max_queue_bytes.0)?);
            tracing::info!(step = context.name(), port, "listening");
            context.report_started();
            tokio::join!(queue.feed(), accept(listener, port, writer, &context)).0
        }
        .boxed()
    }
}

/// One socket takes IPv6 and IPv4, where the machine has IPv6.
fn bind(port: u16) -> io::Result<TcpListener> {
    let (socket, address): (Socket, SocketAddr) = match Socket::new(Domain::IPV6, Type::STREAM, None) {
        Ok(socket) => socket.set_only_v6(false).map(|()| (socket, (Ipv6Addr::UNSPECIFIED, port).into()))?,
        Err(_) => (Socket::new(Domain::IPV4, Type::STREAM, None)?, (Ipv4Addr::UNSPECIFIED, port).into()),
    };
    socket.set_reuse_address(true)?;
    socket.set_keepalive(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(4096)?;
    TcpListener::from_std(socket.into())
}

async fn accept(listener: TcpListener, port: u16, writer: Arc<QueueWriter>, context: &SourceContext) {
    let (connections, mut backoff) = (TaskTracker::new(), context.backoff());
    while let Some(accepted) = context.stopping().run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, peer)) => {
                backoff.succeeded();
                let attribute = |name: &str, value: String| Attribute { name: name.into(), value: value.into() };
                let sender = attribute("tcp.sender", peer.ip().to_canonical().to_string());
                let attributes = vec![sender, attribute("tcp.port", port.to_string())];
                let connection = Connection { writer: writer.clone(), attributes, next_line: 1 };
                connections.spawn(connection.serve(stream, context.clone()));
            }
            Err(error) => tokio::time::sleep(backoff.failed(format!("cannot accept a connection: {error}"))).await,
        }
    }
    drop(listener);
    connections.close();
    connections.wait().await;
    writer.flush().await;
}

struct Connection {
    writer: Arc<QueueWriter>,
    attributes: Vec<Attribute>,
    next_line: u64,
}

thread_local! {
    /// Shared by the connections, so that an idle one holds no buffer.
    static READ_BUFFER: RefCell<Vec<u8>> = RefCell::new(vec![0; BATCH_BYTES]);
}

impl Connection {
    async fn serve(mut self, stream: TcpStream, context: SourceContext) {
        let mut splitter = LineSplitter::new(MAX_MESSAGE_BYTES);
        let time_is_up = async {
            context.stopping().cancelled().await;
            _ = socket2::SockRef::from(&stream).shutdown(std::net::Shutdown::Write);
            tokio::time::sleep(LINGER).await;
        };
        tokio::pin!(time_is_up);
        let mut complete = Vec::new();
        loop {
            let ready = async {
                let readable = stream.readable().await;
                context.stopping().run_until_cancelled(self.writer.room()).await;
                readable
            };
            let readable = tokio::select! {
                biased;
                () = &mut time_is_up => break,
                readable = ready => readable,
            };
            let read = READ_BUFFER.with_borrow_mut(|buffer| {
                readable
                    .and_then(|()| stream.try_read(buffer))
                    .inspect(|&count| splitter.push(&buffer[..count], &mut complete))
            });
            match read {
                Ok(1..) => {}
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Ok(0) | Err(_) => break,
            }
            for lines in complete.drain(..) {
                self.keep(lines).await;
            }
        }
        if let Some(last) = splitter.finish() {
            self.keep(last).await;
        }
    }

    async fn keep(&mut self, Lines { data, layout, is_oversized }: Lines) {
        let fault =
            is_oversized.then(|| format!("the line is longer than {MAX_MESSAGE_BYTES} bytes; this is its start"));
        let (attributes, first_line) = (self.attributes.clone(), self.next_line);
        let chunk = Chunk { received_millis: now_millis(), attributes, layout, data, first_line, fault };
        self.next_line += u64::from(chunk.message_count());
        self.writer.push(chunk).await;
    }
}
