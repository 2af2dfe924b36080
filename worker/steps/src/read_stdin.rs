use std::io::{self, Read};
use std::time::Duration;

use anyhow::{Context, ensure};
use bytes::{Buf, BytesMut};
use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::sync::mpsc;
use tokio::time::timeout;
use weirline_engine::{BATCH_BYTES, BATCH_MESSAGES, Source, SourceContext};
use weirline_record::{Limits, Reader, Sequel, Stream};

use crate::pieces::split;

/// The longest line, or record.
const MAX_MESSAGE_BYTES: usize = 16 << 20;
/// The start of a record that a read has cut goes before the next piece, which then needs no copy.
const HEADROOM_BYTES: usize = 4 << 10;
/// A batch that is not full closes when no more has come for this long.
const LINGER: Duration = Duration::from_millis(2);
/// At a stop, how long a read that has begun may take to return.
const LAST_READ_TIME: Duration = Duration::from_millis(100);

/// Unless the input closed, its last line may be incomplete.
enum Ending {
    Closed,
    Stopped,
    Failed(io::Error),
}

pub(crate) struct ReadStdin(pub Option<Reader>);

impl Source for ReadStdin {
    fn run(self: Box<Self>, context: SourceContext) -> BoxFuture<'static, anyhow::Result<()>> {
        async move {
            context.report_started();
            let (reader, mut lane) = (self.0.as_ref(), context.lane("stdin"));
            let mut pieces = read_in_background(reader.map_or(Box::new(io::stdin()), |it| it.decode(io::stdin())))?;
            let mut stream = Stream::new(reader, Limits { record_bytes: MAX_MESSAGE_BYTES, items: BATCH_MESSAGES });
            let (mut pending, mut is_whole) = (BytesMut::new(), true);
            let ending = loop {
                let ending = match context.stopping().run_until_cancelled(fill(&mut pieces, &mut pending)).await {
                    Some(ending) => ending,
                    None => {
                        // What has been read cannot be read again.
                        pieces.close();
                        while let Ok(Some(Ok(piece))) = timeout(LAST_READ_TIME, pieces.recv()).await {
                            append(&mut pending, piece);
                        }
                        Some(Ending::Stopped)
                    }
                };
                let sequel = match ending {
                    None => Sequel::More,
                    Some(Ending::Closed) => Sequel::End,
                    Some(Ending::Stopped | Ending::Failed(_)) => Sequel::Cut,
                };
                let mut text = pending.freeze();
                loop {
                    let (intake, used) = split(&mut stream, reader, text.clone(), sequel, |_| {});
                    text = text.slice(used..);
                    is_whole &= intake.is_empty() || context.submit(&mut lane, intake).await;
                    if used == 0 {
                        break;
                    }
                }
                pending = BytesMut::from(&*text);
                if let Some(ending) = ending {
                    break ending;
                }
            };
            ensure!(lane.drain().await && is_whole, "some of what was read from standard input was not delivered");
            match ending {
                Ending::Failed(error) => Err(error).context("cannot read standard input"),
                Ending::Closed | Ending::Stopped => Ok(()),
            }
        }
        .boxed()
    }
}

/// Its first [`HEADROOM_BYTES`] are free.
type Piece = io::Result<BytesMut>;

/// A read of standard input cannot be cancelled, so it has a thread that nobody waits for.
fn read_in_background(mut stdin: Box<dyn Read + Send>) -> io::Result<mpsc::Receiver<Piece>> {
    let ((sender, receiver), runtime) = (mpsc::channel(3), tokio::runtime::Handle::current());
    std::thread::Builder::new().name("stdin".into()).spawn(move || {
        let mut buffer = vec![0; HEADROOM_BYTES + BATCH_BYTES];
        // It reads only what it has a place for, so that a stop finds nothing in its hands.
        while let Ok(place) = runtime.block_on(sender.reserve())
            && let read @ (Ok(1..) | Err(_)) = stdin.read(&mut buffer[HEADROOM_BYTES..])
        {
            place.send(read.map(|count| buffer[..HEADROOM_BYTES + count].into()));
        }
    })?;
    Ok(receiver)
}

fn append(pending: &mut BytesMut, mut piece: BytesMut) {
    match HEADROOM_BYTES.checked_sub(pending.len()) {
        Some(start) if piece.len() > BATCH_BYTES => {
            piece[start..HEADROOM_BYTES].copy_from_slice(pending);
            piece.advance(start);
            *pending = piece;
        }
        _ => pending.extend_from_slice(&piece[HEADROOM_BYTES..]),
    }
}

/// Adds to `pending` until there is enough for a batch. Returns how the input ended, if it did.
async fn fill(pieces: &mut mpsc::Receiver<Piece>, pending: &mut BytesMut) -> Option<Ending> {
    // A long record is parsed again each time, so it must have doubled by then.
    let (wanted, linger) = (BATCH_BYTES.max(2 * pending.len()), LINGER * (1 + (pending.len() / BATCH_BYTES) as u32));
    let mut next = pieces.recv().await;
    loop {
        match next {
            Some(Ok(piece)) => append(pending, piece),
            Some(Err(error)) => return Some(Ending::Failed(error)),
            None => return Some(Ending::Closed),
        }
        if pending.len() >= wanted {
            return None;
        }
        next = timeout(linger, pieces.recv()).await.ok()?;
    }
}
