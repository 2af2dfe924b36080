//! Splits a stream into lines.

use bytes::Bytes;

/// Whole lines, in the layout of a repository's chunk.
#[derive(Default)]
pub(crate) struct Lines {
    pub data: Bytes,
    pub layout: Vec<u32>,
    /// It is the start of one line that is longer than the limit.
    pub is_oversized: bool,
}

pub(crate) struct LineSplitter {
    max_line_bytes: usize,
    partial: Vec<u8>,
    /// The rest of an oversized line is being passed over.
    is_skipping: bool,
}

impl LineSplitter {
    pub fn new(max_line_bytes: usize) -> LineSplitter {
        LineSplitter { max_line_bytes, partial: Vec::new(), is_skipping: false }
    }

    /// `piece` must be no longer than the limit. Empty lines are left out.
    pub fn push(&mut self, mut piece: &[u8], out: &mut Vec<Lines>) {
        let first_end = memchr::memchr(b'\n', piece);
        let room = self.max_line_bytes - self.partial.len();
        if !self.is_skipping && first_end.unwrap_or(piece.len()) > room {
            self.partial.extend_from_slice(&piece[..room]);
            out.extend(self.finish().map(|start| Lines { is_oversized: true, ..start }));
            self.is_skipping = true;
        }
        if self.is_skipping {
            let Some(end) = first_end else { return };
            (piece, self.is_skipping) = (&piece[end + 1..], false);
        }
        let Some(last_end) = memchr::memrchr(b'\n', piece) else { return self.partial.extend_from_slice(piece) };
        let data = [&self.partial, &piece[..last_end]].concat();
        self.partial = piece[last_end + 1..].to_vec();
        out.extend(split(data));
    }

    /// What follows the last newline.
    pub fn finish(&mut self) -> Option<Lines> {
        split(std::mem::take(&mut self.partial))
    }
}

fn split(data: Vec<u8>) -> Option<Lines> {
    let (mut layout, mut start, mut previous_end) = (Vec::new(), 0, 0);
    for end in memchr::memchr_iter(b'\n', &data).chain([data.len()]) {
        if !matches!(&data[start..end], b"" | b"\r") {
            layout.extend([(start - previous_end) as u32, (end - start) as u32]);
            previous_end = end;
        }
        start = end + 1;
    }
    (!layout.is_empty()).then(|| Lines { data: data.into(), layout, is_oversized: false })
}
