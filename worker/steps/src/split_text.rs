use std::ops::Range;

use weirline_engine::{Batch, Content, Failures, Messages, Transform};
use weirline_plan::actions;
use weirline_record::Value;

use crate::content::Contents;
use crate::fragments::{Fragments, MAX_FRAGMENTS};

/// Of the header's copies, for one message.
const MAX_REPEATED_BYTES: usize = 64 << 20;

pub(crate) struct SplitText(pub actions::SplitText);

impl Transform for SplitText {
    fn needs_records(&self) -> bool {
        false
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Vec<Messages> {
        let (arena, mut contents, mut fragments) = (&mut batch.arena, Contents::default(), Fragments::default());
        let (mut pieces, mut parts, mut line_counts) = (Vec::new(), Vec::new(), Vec::new());
        for (index, &message) in input.list.iter().enumerate() {
            let Some(text) = contents.bytes(arena, message.content) else {
                fragments.pass(message);
                line_counts.push(Value::Null);
                continue;
            };
            let header = match self.cut(arena.bytes(text), &mut pieces) {
                Ok(header_length) => text.slice(0..header_length),
                Err(reason) => {
                    failures.add(index, reason);
                    continue;
                }
            };
            parts.clear();
            for (range, line_count) in pieces.drain(..) {
                let piece = text.slice(range);
                parts.push(Content::Bytes(match header.is_empty() {
                    true => piece,
                    false => arena.adopt([arena.bytes(header), arena.bytes(piece)].concat().into()),
                }));
                line_counts.push(Value::Int(line_count as i32));
            }
            fragments.add(arena, message, 1, &parts);
        }
        let mut output = fragments.finish(input);
        output.attributes.set("text.line.count", output.column_of(line_counts));
        vec![output]
    }
}

impl SplitText {
    /// Replaces `pieces`, each of which has its count of lines, and returns the header's length.
    fn cut(&self, text: &[u8], pieces: &mut Vec<(Range<usize>, usize)>) -> Result<usize, String> {
        let actions::SplitText { max_lines, max_bytes, header_lines } = self.0;
        let last = text.last().is_some_and(|last| *last != b'\n').then_some(text.len());
        let mut ends = memchr::memchr_iter(b'\n', text).map(|newline| newline + 1).chain(last).peekable();
        let header = match header_lines.checked_sub(1) {
            Some(last) => ends.nth(last).ok_or(format!("the text has fewer lines than its header's {header_lines}"))?,
            None => 0,
        };
        let (mut start, mut count) = (header, 0);
        pieces.clear();
        while let Some(end) = ends.next() {
            count += 1;
            if count == max_lines || ends.peek().is_none_or(|next| header + next - start > max_bytes) {
                let length = text[start..end].iter().rposition(|byte| !b"\r\n".contains(byte));
                pieces.extend(length.map(|last| (start..start + last + 1, count)));
                (start, count) = (end, 0);
            }
            if pieces.len() > MAX_FRAGMENTS || pieces.len() * header > MAX_REPEATED_BYTES {
                return Err(format!("the text makes more than {} pieces", pieces.len() - 1));
            }
        }
        Ok(header)
    }
}
