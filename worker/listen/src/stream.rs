//! Reads a connection that carries frames or RELP.

use std::cell::RefCell;
use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWriteExt, ReadBuf};
use tokio::time::{Instant, timeout};
use weirline_engine::BATCH_BYTES;
use weirline_plan::actions::Wire;
use weirline_repository::Chunk;

use crate::connection::{Connection, Stream};
use crate::framer::Framer;
use crate::pool::Share;
use crate::relp::SERVER_CLOSE;

/// How long a sender has to close, after we have closed our half.
const LINGER: Duration = Duration::from_secs(5);
/// How long a sender may keep others waiting for memory while it sends one message.
const OVERDRAFT_TIME: Duration = Duration::from_secs(30);
const WRITE_TIME: Duration = Duration::from_secs(30);

thread_local! {
    /// Shared by the connections, so that an idle one holds no buffer.
    static READ_BUFFER: RefCell<Vec<u8>> = RefCell::new(vec![0; BATCH_BYTES]);
}

struct Reader<'a> {
    connection: Connection<'a>,
    stream: Box<dyn Stream>,
    framer: Framer<'a>,
    share: Share<'a>,
    overdraft_time: Duration,
}

enum Event {
    Read(Vec<Chunk>),
    Closed,
    /// The listener is stopping, or the sender has been idle for too long.
    TimeToClose,
}

pub(crate) async fn serve(connection: Connection<'_>, stream: Box<dyn Stream>, wire: &Wire) -> io::Result<()> {
    let (framer, share) =
        (Framer::new(wire, connection.shared.settings.max_message_bytes), connection.shared.pool.share());
    let mut reader = Reader { connection, stream, framer, share, overdraft_time: Duration::ZERO };
    let was_closed = match reader.read_until(None).await {
        Ok(false) if matches!(wire, Wire::Relp) => Box::pin(reader.close_relp()).await,
        Ok(false) => Box::pin(reader.linger()).await,
        ended => ended,
    };
    let last = reader.framer.finish(matches!(was_closed, Ok(true)));
    Box::pin(reader.keep(last)).await?;
    was_closed.map(drop)
}

impl Reader<'_> {
    /// Returns whether the sender closed. With a deadline, neither a full queue nor the stop interrupts it.
    async fn read_until(&mut self, deadline: Option<Instant>) -> io::Result<bool> {
        while !self.framer.replies.is_closed && deadline.is_none_or(|deadline| Instant::now() < deadline) {
            match self.next(deadline).await? {
                Event::Read(chunks) => Box::pin(self.keep(chunks)).await?,
                Event::Closed => return Ok(true),
                Event::TimeToClose => break,
            }
            if let Some(cause) = self.framer.broken {
                return Err(io::Error::other(cause));
            }
        }
        Ok(false)
    }

    /// A sender that notices the half-close can finish its message and go elsewhere, and loses nothing.
    async fn linger(&mut self) -> io::Result<bool> {
        timeout(WRITE_TIME, self.stream.shutdown()).await??;
        self.read_until(Some(Instant::now() + LINGER)).await
    }

    /// What still comes gets no reply, so it is sent again. Closing with it unread would discard the replies in
    /// transit.
    async fn close_relp(&mut self) -> io::Result<bool> {
        let farewell = async {
            self.stream.write_all(SERVER_CLOSE).await?;
            self.stream.shutdown().await?;
            tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await
        };
        _ = timeout(LINGER, farewell).await;
        Ok(false)
    }

    async fn next(&mut self, deadline: Option<Instant>) -> io::Result<Event> {
        let Reader { connection, stream, framer, share, overdraft_time } = self;
        let read = async {
            if deadline.is_none() {
                connection.shared.queue.room().await;
            }
            if share.allowance() == 0 {
                Box::pin(share.wait()).await;
            }
            let (started, is_overdrawing) = (Instant::now(), share.is_overdrawing());
            let patience = if is_overdrawing {
                Some(OVERDRAFT_TIME.saturating_sub(*overdraft_time))
            } else {
                connection.idle_timeout
            };
            let read = poll_fn(|context| poll_read(context, stream, framer, share));
            let event = match patience {
                Some(patience) => timeout(patience, read).await,
                None => Ok(read.await),
            };
            *overdraft_time = if is_overdrawing { *overdraft_time + started.elapsed() } else { Duration::ZERO };
            match event {
                Err(_) if is_overdrawing => {
                    Err(io::Error::other("it stalled in a long message while others waited for memory"))
                }
                event => event.unwrap_or(Ok(Event::TimeToClose)),
            }
        };
        let interruption = async {
            match deadline {
                Some(deadline) => tokio::time::sleep_until(deadline).await,
                None => connection.closing.cancelled().await,
            }
        };
        tokio::select! {
            biased;
            () = interruption => Ok(Event::TimeToClose),
            event = read => event,
        }
    }

    async fn keep(&mut self, chunks: Vec<Chunk>) -> io::Result<()> {
        let (shared, replies) = (self.connection.shared, std::mem::take(&mut self.framer.replies.bytes));
        let mut chunks = chunks.into_iter().map(|chunk| shared.stamp(chunk, &self.connection.attributes)).peekable();
        while let Some(chunk) = chunks.next() {
            if replies.is_empty() || chunks.peek().is_some() {
                shared.queue.push(chunk).await;
            } else {
                shared.queue.push_and_sync(chunk).await;
            }
        }
        self.share.set(self.framer.held_bytes());
        if !self.share.is_overdrawing() {
            self.overdraft_time = Duration::ZERO;
        }
        if !replies.is_empty() {
            let reply = async { self.stream.write_all(&replies).await.and(self.stream.flush().await) };
            timeout(WRITE_TIME, reply).await??;
        }
        Ok(())
    }
}

/// The allowance is looked at only once there is something to read, which may be long after the wait began.
fn poll_read(
    context: &mut Context,
    stream: &mut Box<dyn Stream>,
    framer: &mut Framer,
    share: &mut Share,
) -> Poll<io::Result<Event>> {
    READ_BUFFER.with_borrow_mut(|buffer| {
        let mut piece = ReadBuf::new(&mut buffer[..share.allowance().clamp(1, BATCH_BYTES)]);
        ready!(Pin::new(stream).poll_read(context, &mut piece))?;
        share.set(framer.held_bytes() + piece.filled().len());
        Poll::Ready(Ok(if piece.filled().is_empty() {
            Event::Closed
        } else {
            Event::Read(framer.push(piece.filled()))
        }))
    })
}
