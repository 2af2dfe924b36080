use std::io::{self, Read};
use std::time::Duration;

use anyhow::{Context, ensure};
use bytes::Bytes;
use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::sync::mpsc;
use tokio::time::timeout;
use weirline_engine::{BATCH_BYTES, BATCH_MESSAGES, Intake, Source, SourceContext};
use weirline_record::{Span, Value, json};

/// The longest line, or record.
const MAX_MESSAGE_BYTES: usize = 16 << 20;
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

pub(crate) struct ReadStdin {
    pub reads_json: bool,
}

impl Source for ReadStdin {
    fn run(self: Box<Self>, context: SourceContext) -> BoxFuture<'static, anyhow::Result<()>> {
        async move {
            context.report_started();
            let (mut pieces, mut lane) = (read_in_background()?, context.lane("stdin"));
            let mut splitter = match self.reads_json {
                true => Splitter::Json(json::Stream::new(MAX_MESSAGE_BYTES, BATCH_MESSAGES)),
                false => Splitter::Lines { next_line: 1, in_long_line: false },
            };
            let (mut pending, mut is_whole) = (Vec::new(), true);
            let ending = loop {
                let ending = match context.stopping().run_until_cancelled(fill(&mut pieces, &mut pending)).await {
                    Some(ending) => ending,
                    None => {
                        // What has been read cannot be read again.
                        pieces.close();
                        while let Ok(Some(Ok(piece))) = timeout(LAST_READ_TIME, pieces.recv()).await {
                            pending.extend(piece);
                        }
                        Some(Ending::Stopped)
                    }
                };
                let (mut text, mut is_full) = (Bytes::from(pending), true);
                while is_full {
                    let (intake, used) = splitter.split(text.clone(), ending.as_ref());
                    (text, is_full) = (text.slice(used..), intake.len() == BATCH_MESSAGES);
                    is_whole &= intake.is_empty() || context.submit(&mut lane, intake).await;
                }
                pending = text.to_vec();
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

/// A read of standard input cannot be cancelled, so it has a thread that nobody waits for.
fn read_in_background() -> io::Result<mpsc::Receiver<io::Result<Vec<u8>>>> {
    let ((sender, receiver), runtime) = (mpsc::channel(3), tokio::runtime::Handle::current());
    std::thread::Builder::new().name("stdin".into()).spawn(move || {
        let (mut stdin, mut buffer) = (io::stdin().lock(), vec![0; BATCH_BYTES]);
        // It reads only what it has a place for, so that a stop finds nothing in its hands.
        while let Ok(place) = runtime.block_on(sender.reserve())
            && let read @ (Ok(1..) | Err(_)) = stdin.read(&mut buffer)
        {
            place.send(read.map(|count| buffer[..count].to_vec()));
        }
    })?;
    Ok(receiver)
}

/// Adds to `pending` until there is enough for a batch. Returns how the input ended, if it did.
async fn fill(pieces: &mut mpsc::Receiver<io::Result<Vec<u8>>>, pending: &mut Vec<u8>) -> Option<Ending> {
    // A long record is parsed again each time, so it must have doubled by then.
    let (wanted, linger) = (BATCH_BYTES.max(2 * pending.len()), LINGER * (1 + (pending.len() / BATCH_BYTES) as u32));
    let mut next = pieces.recv().await;
    loop {
        match next {
            Some(Ok(piece)) => pending.extend_from_slice(&piece),
            Some(Err(error)) => return Some(Ending::Failed(error)),
            None => return Some(Ending::Closed),
        }
        if pending.len() >= wanted {
            return None;
        }
        next = timeout(linger, pieces.recv()).await.ok()?;
    }
}

enum Splitter {
    Json(json::Stream),
    Lines { next_line: u64, in_long_line: bool },
}

impl Splitter {
    /// Returns the whole messages at the start of `text`, up to a batch of them, and how many bytes they took.
    fn split(&mut self, text: Bytes, ending: Option<&Ending>) -> (Intake, usize) {
        let (mut intake, mut lines) = (Intake::default(), Vec::new());
        let span = intake.arena.adopt(text.clone());
        let used = match self {
            Splitter::Json(stream) => {
                let mut items = Vec::new();
                let used = stream.read(&mut intake.arena, span, ending.is_some(), |item| items.push(item));
                for json::Item { record, text, line } in items {
                    lines.push(line);
                    match record {
                        Ok(record) => intake.push_record(record, text),
                        Err(error) => intake.push_failure(text, error),
                    }
                }
                used
            }
            Splitter::Lines { next_line, in_long_line } => split_lines(&text, span, ending, |line, end| {
                lines.push(*next_line);
                if *in_long_line || end == LineEnd::TooLong {
                    intake.push_failure(line, format_args!("the line is longer than {MAX_MESSAGE_BYTES} bytes"));
                } else if end == LineEnd::Cut {
                    intake.push_failure(line, "reading stopped in the middle of this line");
                } else {
                    intake.push(Some(line));
                }
                *in_long_line = end == LineEnd::TooLong;
                *next_line += u64::from(!*in_long_line);
            }),
        };
        intake.set("line.number", lines.into_iter().map(|line| Value::Long(line as i64)).collect());
        (intake, used)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum LineEnd {
    Whole,
    /// More parts of it follow.
    TooLong,
    Cut,
}

fn split_lines(text: &[u8], span: Span, ending: Option<&Ending>, mut emit: impl FnMut(Span, LineEnd)) -> usize {
    let mut start = 0;
    for _ in 0..BATCH_MESSAGES {
        let rest = &text[start..text.len().min(start + MAX_MESSAGE_BYTES + 1)];
        let (length, taken, end) = match (memchr::memchr(b'\n', rest), ending) {
            (Some(length), _) => (length, length + 1, LineEnd::Whole),
            _ if rest.len() > MAX_MESSAGE_BYTES => (MAX_MESSAGE_BYTES, MAX_MESSAGE_BYTES, LineEnd::TooLong),
            _ if rest.is_empty() => break,
            (None, Some(Ending::Closed)) => (rest.len(), rest.len(), LineEnd::Whole),
            (None, Some(_)) => (rest.len(), rest.len(), LineEnd::Cut),
            (None, None) => break,
        };
        emit(span.slice(start..start + length), end);
        start += taken;
    }
    start
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(text: &'static [u8], ending: Option<&Ending>) -> Vec<LineEnd> {
        let (span, mut ends) = (Intake::default().arena.adopt(text.into()), Vec::new());
        split_lines(text, span, ending, |_, end| ends.push(end));
        ends
    }

    #[test]
    fn a_last_line_without_its_end_is_whole_only_if_the_input_closed() {
        assert_eq!(ends(b"a\nb", None), [LineEnd::Whole]);
        assert_eq!(ends(b"a\nb", Some(&Ending::Closed)), [LineEnd::Whole, LineEnd::Whole]);
        assert_eq!(ends(b"a\nb", Some(&Ending::Stopped)), [LineEnd::Whole, LineEnd::Cut]);
    }

    #[test]
    fn short_lines_make_no_oversized_batch() {
        assert_eq!(ends(&[b'\n'; 3 * BATCH_MESSAGES], Some(&Ending::Closed)).len(), BATCH_MESSAGES);
    }
}
