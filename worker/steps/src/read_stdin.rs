use std::io::{self, Read};
use std::time::Duration;

use anyhow::{Context, ensure};
use bytes::Bytes;
use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::sync::mpsc;
use weirline_engine::{BATCH_BYTES, Intake, Source, SourceContext};
use weirline_record::{Span, Value, json};

/// The longest line, or record.
const MAX_MESSAGE_BYTES: usize = 16 << 20;
/// A batch that is not full closes when no more has come for this long.
const LINGER: Duration = Duration::from_millis(2);

pub(crate) struct ReadStdin {
    pub reads_json: bool,
}

impl Source for ReadStdin {
    fn run(self: Box<Self>, context: SourceContext) -> BoxFuture<'static, anyhow::Result<()>> {
        async move {
            context.report_started();
            let (mut pieces, mut lane) = (read_in_background()?, context.lane("stdin"));
            let mut splitter = match self.reads_json {
                true => Splitter::Json(json::Stream::new(MAX_MESSAGE_BYTES)),
                false => Splitter::Lines { next_line: 1, in_long_line: false },
            };
            let (mut pending, mut is_whole) = (Vec::new(), true);
            let ending = loop {
                let ending = context.stopping().run_until_cancelled(fill(&mut pieces, &mut pending)).await;
                let ending = ending.unwrap_or_else(|| {
                    // What has been read cannot be read again.
                    pieces.close();
                    pending.extend(std::iter::from_fn(|| pieces.try_recv().ok()?.ok()).flatten());
                    Some(Ok(()))
                });
                let text = Bytes::from(pending);
                let (intake, used) = splitter.split(text.clone(), ending.is_some());
                pending = text[used..].to_vec();
                is_whole &= intake.is_empty() || context.submit(&mut lane, intake).await;
                if let Some(ending) = ending {
                    break ending;
                }
            };
            ensure!(lane.drain().await && is_whole, "some of what was read from standard input was not delivered");
            ending.context("cannot read standard input")
        }
        .boxed()
    }
}

/// A read of standard input cannot be cancelled, so it has a thread that nobody waits for.
fn read_in_background() -> io::Result<mpsc::Receiver<io::Result<Vec<u8>>>> {
    let (sender, receiver) = mpsc::channel(2);
    std::thread::Builder::new().name("stdin".into()).spawn(move || {
        let (mut stdin, mut buffer) = (io::stdin().lock(), vec![0; BATCH_BYTES]);
        while let read @ (Ok(1..) | Err(_)) = stdin.read(&mut buffer) {
            if sender.blocking_send(read.map(|count| buffer[..count].to_vec())).is_err() {
                break;
            }
        }
    })?;
    Ok(receiver)
}

/// Adds to `pending` until there is enough for a batch. Returns how the input ended, if it did.
async fn fill(pieces: &mut mpsc::Receiver<io::Result<Vec<u8>>>, pending: &mut Vec<u8>) -> Option<io::Result<()>> {
    // A long record is parsed again each time, so it must have doubled by then.
    let (wanted, linger) = (BATCH_BYTES.max(2 * pending.len()), LINGER * (1 + (pending.len() / BATCH_BYTES) as u32));
    let mut next = pieces.recv().await;
    loop {
        match next {
            Some(Ok(piece)) => pending.extend_from_slice(&piece),
            Some(Err(error)) => return Some(Err(error)),
            None => return Some(Ok(())),
        }
        if pending.len() >= wanted {
            return None;
        }
        next = tokio::time::timeout(linger, pieces.recv()).await.ok()?;
    }
}

enum Splitter {
    Json(json::Stream),
    Lines { next_line: u64, in_long_line: bool },
}

impl Splitter {
    /// Returns the whole messages at the start of `text`, and how many bytes they took.
    fn split(&mut self, text: Bytes, is_last: bool) -> (Intake, usize) {
        let (mut intake, mut lines) = (Intake::default(), Vec::new());
        let span = intake.arena.adopt(text.clone());
        let used = match self {
            Splitter::Json(stream) => {
                let mut items = Vec::new();
                let used = stream.read(&mut intake.arena, span, is_last, |item| items.push(item));
                for json::Item { record, text, line } in items {
                    lines.push(line);
                    match record {
                        Ok(record) => intake.push_record(record, text),
                        Err(error) => intake.push_failure(text, error),
                    }
                }
                used
            }
            Splitter::Lines { next_line, in_long_line } => split_lines(&text, span, is_last, |line, is_ended| {
                lines.push(*next_line);
                match *in_long_line || !is_ended {
                    true => {
                        intake.push_failure(line, format_args!("the line is longer than {MAX_MESSAGE_BYTES} bytes"))
                    }
                    false => intake.push(Some(line)),
                }
                (*next_line, *in_long_line) = (*next_line + u64::from(is_ended), !is_ended);
            }),
        };
        intake.set("line.number", lines.into_iter().map(|line| Value::Long(line as i64)).collect());
        (intake, used)
    }
}

/// A line that is too long comes in parts, of which only the last is ended.
fn split_lines(text: &[u8], span: Span, is_last: bool, mut emit: impl FnMut(Span, bool)) -> usize {
    let mut start = 0;
    while start < text.len() {
        let rest = &text[start..text.len().min(start + MAX_MESSAGE_BYTES + 1)];
        let (length, taken, is_ended) = match memchr::memchr(b'\n', rest) {
            Some(length) => (length, length + 1, true),
            None if rest.len() > MAX_MESSAGE_BYTES => (MAX_MESSAGE_BYTES, MAX_MESSAGE_BYTES, false),
            None if is_last => (rest.len(), rest.len(), true),
            None => break,
        };
        emit(span.slice(start..start + length), is_ended);
        start += taken;
    }
    start
}
