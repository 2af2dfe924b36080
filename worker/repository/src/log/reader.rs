//! Reads synced frames in order, and goes round damage.

use std::io;

use super::segment::Segment;
use super::{Frame, Log, Position};
use crate::{Entry, Open};

pub struct Reader<'a, E> {
    log: &'a Log<E>,
    at: Position,
    segment: Option<Segment>,
}

impl<'a, E: Entry> Reader<'a, E> {
    pub(super) fn new(log: &'a Log<E>, at: Position) -> Self {
        Reader { log, at, segment: None }
    }

    /// Everything before this has been returned, or counted as damage.
    pub fn position(&self) -> Position {
        self.at
    }

    /// `None` at the log's present end. After an error, this call can be repeated.
    pub fn read(&mut self) -> io::Result<Option<Frame<E>>> {
        while let Some((base, limit)) = self.locate() {
            let mut segment = match self.segment.take() {
                Some(segment) if segment.base == base => segment,
                _ => Segment::open(&*self.log.storage.disk, &self.log.directory, base, Open::Read)?,
            };
            let frame = segment.next_frame::<E>(self.at.bytes..limit.bytes)?;
            let resumes_at = frame.as_ref().map_or(limit, |frame| frame.start);
            if resumes_at.bytes > self.at.bytes {
                self.report_damage(&segment, resumes_at);
            }
            self.segment = Some(segment);
            self.at = frame.as_ref().map_or(limit, |frame| frame.end);
            if frame.is_some() {
                return Ok(frame);
            }
        }
        Ok(None)
    }

    /// The next frames, until they pass `bytes` or the log ends.
    pub fn read_about(&mut self, bytes: u64) -> io::Result<Vec<Frame<E>>> {
        let (start, mut frames) = (self.at, Vec::new());
        while (frames.is_empty() || self.at.since(start).bytes < bytes)
            && let Some(frame) = self.read()?
        {
            frames.push(frame);
        }
        Ok(frames)
    }

    /// The base and the end of the segment to read next.
    fn locate(&mut self) -> Option<(Position, Position)> {
        let state = self.log.state.lock();
        self.at = self.at.max(state.cursor);
        // A segment that has been deleted takes its space for as long as it is open.
        self.segment.take_if(|open| state.segments.front().is_none_or(|&first| first > open.base));
        let next = state.segments.partition_point(|base| base.bytes <= self.at.bytes);
        let limit = state.segments.get(next).copied().unwrap_or(state.end);
        (self.at.bytes < limit.bytes).then(|| (state.segments[next - 1], limit))
    }

    fn report_damage(&self, segment: &Segment, until: Position) {
        let Position { bytes, messages } = until.since(self.at);
        let log = self.log.directory.display();
        tracing::error!(%log, offset = self.at.bytes, bytes, messages, "passing over damaged bytes");
        self.log.set_aside(segment, self.at.bytes..until.bytes);
        let damage = &mut self.log.state.lock().damage;
        damage.bytes += bytes;
        damage.messages += messages;
    }
}

impl<E: Entry> Iterator for Reader<'_, E> {
    type Item = io::Result<Frame<E>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
