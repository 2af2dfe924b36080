//! Turns the pieces of one connection into chunks of whole messages. Where the pieces end makes no difference.

use std::ops::Range;

use bytes::Bytes;
use weirline_plan::actions::Wire;
use weirline_repository::{Chunk, Entry};

use crate::frames::{self, Cut};
use crate::relp::{self, Replies};

enum Skipping {
    Bytes(usize),
    ToDelimiter,
}

pub(crate) struct Framer<'a> {
    wire: &'a Wire,
    max_bytes: usize,
    /// The start of a frame, all of which has been looked at.
    unfinished: Vec<u8>,
    /// The rest of an oversized message.
    skipping: Option<Skipping>,
    next_line: u64,
    pub replies: Replies,
    /// Why no more can be read.
    pub broken: Option<&'static str>,
}

/// Messages that lie one after another in a piece.
#[derive(Default)]
struct Run {
    bytes: Range<usize>,
    layout: Vec<u32>,
    fault: Option<String>,
}

impl Run {
    #[inline]
    fn add(&mut self, message: Range<usize>) {
        if self.layout.is_empty() {
            self.bytes = message.start..message.start;
        }
        self.layout.extend_from_slice(&[(message.start - self.bytes.end) as u32, message.len() as u32]);
        self.bytes.end = message.end;
    }

    fn faulty(message: Range<usize>, fault: String) -> Run {
        Run { layout: vec![0, message.len() as u32], bytes: message, fault: Some(fault) }
    }
}

impl<'a> Framer<'a> {
    pub fn new(wire: &'a Wire, max_bytes: usize) -> Framer<'a> {
        Framer {
            wire,
            max_bytes,
            unfinished: Vec::new(),
            skipping: None,
            next_line: 1,
            replies: Replies::default(),
            broken: None,
        }
    }

    pub fn held_bytes(&self) -> usize {
        self.unfinished.len()
    }

    pub fn push(&mut self, piece: &[u8]) -> Vec<Chunk> {
        let mut searched = self.unfinished.len();
        let mut text = std::mem::take(&mut self.unfinished);
        text.extend_from_slice(piece);
        let (mut runs, mut run, mut at) = (Vec::new(), Run::default(), 0);
        run.layout.reserve(piece.len() / 64);
        loop {
            at += self.skip(&text[at..]);
            if at == text.len() || self.skipping.is_some() {
                break;
            }
            let (rest, searched) = (&text[at..], std::mem::take(&mut searched));
            let cut = match self.wire {
                Wire::Frames { framing, delimiter } => {
                    frames::cut(rest, *framing, delimiter, if at == 0 { searched } else { 0 }, self.max_bytes)
                }
                _ => relp::cut(rest, self.max_bytes, &mut self.replies),
            };
            let (length, faulty) = match cut {
                Cut::Message { body, end } => {
                    run.add(at + body.start..at + body.end);
                    (end, None)
                }
                Cut::Nothing { end } => (end, None),
                Cut::Incomplete => break,
                Cut::Oversized { start, end } => {
                    self.skipping = Some(end.map_or(Skipping::ToDelimiter, |end| Skipping::Bytes(end - start.end)));
                    let fault = format!("the message is longer than {} bytes; this is its start", self.max_bytes);
                    (start.end, Some(Run::faulty(at + start.start..at + start.end, fault)))
                }
                Cut::Broken(cause) => {
                    self.broken = Some(cause);
                    (rest.len(), Some(Run::faulty(at..text.len(), format!("{cause}, so the connection was closed"))))
                }
            };
            at += length;
            if let Some(faulty) = faulty {
                runs.extend([std::mem::take(&mut run), faulty]);
            }
        }
        if at == 0 {
            self.unfinished = text;
            return Vec::new();
        }
        self.unfinished = text[at..].to_vec();
        runs.push(run);
        self.chunks(text.into(), runs)
    }

    /// Returns how many bytes belong to an oversized message.
    #[inline]
    fn skip(&mut self, text: &[u8]) -> usize {
        match (self.skipping.take(), self.wire) {
            (Some(Skipping::Bytes(left)), _) => {
                self.skipping = (left > text.len()).then(|| Skipping::Bytes(left - text.len()));
                left.min(text.len())
            }
            (Some(Skipping::ToDelimiter), Wire::Frames { delimiter, .. }) => match frames::find(text, delimiter) {
                Some(length) => length + delimiter.len(),
                None => {
                    self.skipping = Some(Skipping::ToDelimiter);
                    text.len().saturating_sub(delimiter.len() - 1)
                }
            },
            _ => 0,
        }
    }

    /// What follows the last delimiter is a message if the sender meant to end there.
    pub fn finish(&mut self, was_closed_by_sender: bool) -> Vec<Chunk> {
        let text = Bytes::from(std::mem::take(&mut self.unfinished));
        // A RELP sender repeats what has had no reply.
        let Wire::Frames { framing, .. } = self.wire else { return Vec::new() };
        if self.skipping.is_some() || matches!(&*text, b"" | b"\r") {
            return Vec::new();
        }
        let mut run = Run::faulty(0..text.len(), "the connection ended in the middle of this message".into());
        if was_closed_by_sender && frames::is_counted(&text, *framing) != Some(true) {
            run.fault = None;
        }
        self.chunks(text, vec![run])
    }

    fn chunks(&mut self, text: Bytes, runs: Vec<Run>) -> Vec<Chunk> {
        let chunks = runs.into_iter().filter(|run| !run.layout.is_empty()).map(|Run { bytes, layout, fault }| {
            let chunk =
                Chunk { data: text.slice(bytes), layout, fault, first_line: self.next_line, ..Chunk::default() };
            self.next_line += u64::from(chunk.message_count());
            chunk
        });
        chunks.collect()
    }
}

#[cfg(test)]
mod tests {
    use weirline_crds::Framing;

    use super::*;

    /// A faulty message is marked with `!`. Every size of piece must give the same.
    #[track_caller]
    fn check(wire: &Wire, stream: &str, expected: &[&str], replies: &str) {
        for piece_bytes in 1..=stream.len() {
            let mut framer = Framer::new(wire, 10);
            let mut chunks: Vec<Chunk> =
                stream.as_bytes().chunks(piece_bytes).flat_map(|piece| framer.push(piece)).collect();
            chunks.extend(framer.finish(true));
            let describe = |chunk: &Chunk, range: Range<usize>| {
                format!(
                    "{}{}",
                    if chunk.fault.is_some() { "!" } else { "" },
                    str::from_utf8(&chunk.data[range]).unwrap()
                )
            };
            let found: Vec<String> =
                chunks.iter().flat_map(|chunk| chunk.ranges().map(|range| describe(chunk, range))).collect();
            assert_eq!(found, expected, "pieces of {piece_bytes}");
            assert_eq!(framer.replies.bytes, replies.as_bytes());
        }
    }

    fn frames(framing: Framing, delimiter: &str) -> Wire {
        Wire::Frames { framing, delimiter: delimiter.into() }
    }

    #[test]
    fn delimited_messages_survive_an_oversized_one() {
        check(
            &frames(Framing::Delimiter, "\n"),
            "one\n\r\n0123456789\n0123456789abc\ntwo",
            &["one", "0123456789", "!0123456789", "two"],
            "",
        );
        check(&frames(Framing::Delimiter, "<>"), "a<b<>0123456789<abc<>c<>", &["a<b", "!0123456789", "c"], "");
    }

    #[test]
    fn syslog_may_mix_both_framings() {
        let wire = frames(Framing::Detect, "\n");
        check(&wire, "7 <13>a\nb5 <13>c", &["<13>a\nb", "<13>c"], "");
        check(
            &wire,
            "<1>a\n12 apples\n4 <1>b\n14 <1>0123456\n789<1>c\n9 <1>",
            &["<1>a", "12 apples", "<1>b", "!<1>0123456", "<1>c", "!9 <1>"],
            "",
        );
    }

    #[test]
    fn a_stream_without_its_counts_is_broken() {
        let wire = frames(Framing::OctetCount, "\n");
        let mut framer = Framer::new(&wire, 10);
        let chunks = framer.push(b"1 a\nhello");
        assert_eq!((&*chunks[0].data, &*chunks[1].data, framer.broken.is_some()), (&b"a"[..], &b"hello"[..], true));
    }

    #[test]
    fn each_relp_frame_gets_its_reply() {
        let stream = "2 syslog 3 a\nb\n3 syslog 12 0123456789ab\n4 syslog 1 c\n5 close 0\n6 syslog 4 cu";
        let replies = "2 rsp 6 200 OK\n3 rsp 6 200 OK\n4 rsp 6 200 OK\n5 rsp 0\n";
        check(&Wire::Relp, stream, &["a\nb", "!0123456789", "c"], replies);
    }
}
