//! One file of frames, named for the position of its first.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytes::Bytes;

use super::frame::{HEADER_BYTES, Header, MAGIC};
use super::{Frame, Position};
use crate::{Disk, DiskFile, Entry, Open};

const WINDOW_BYTES: u64 = 256 << 10;
/// Small frames are read many at a time.
const READ_AHEAD_BYTES: u64 = 16 << 10;

pub(super) fn path(directory: &Path, base: Position) -> PathBuf {
    directory.join(format!("{:016x}-{:016x}.log", base.bytes, base.messages))
}

pub(super) fn parse_name(name: &str) -> Option<Position> {
    let (bytes, messages) = name.strip_suffix(".log")?.split_once('-')?;
    Some(Position { bytes: u64::from_str_radix(bytes, 16).ok()?, messages: u64::from_str_radix(messages, 16).ok()? })
}

/// Offsets are those of the log, not of the file.
pub(super) struct Segment {
    pub base: Position,
    pub file: Box<dyn DiskFile>,
    /// The bytes that were read last, and their offset.
    buffered: (u64, Bytes),
    known_end: u64,
}

impl Segment {
    pub fn open(disk: &dyn Disk, directory: &Path, base: Position, mode: Open) -> io::Result<Segment> {
        Ok(Segment { base, file: disk.open(&path(directory, base), mode)?, buffered: Default::default(), known_end: 0 })
    }

    pub fn file_end(&self) -> io::Result<u64> {
        Ok(self.base.bytes + self.file.size()?)
    }

    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        self.file.read_at(range.start - self.base.bytes, (range.end - range.start) as usize)
    }

    /// May read on up to `limit`, before which nothing changes any more.
    fn read_ahead(&mut self, range: Range<u64>, limit: u64) -> io::Result<Bytes> {
        if range.start < self.buffered.0 || range.end > self.buffered.0 + self.buffered.1.len() as u64 {
            let end = (range.start + READ_AHEAD_BYTES).max(range.end + HEADER_BYTES as u64).min(limit);
            self.buffered = (range.start, self.read(range.start..end)?.into());
        }
        let (start, bytes) = &self.buffered;
        Ok(bytes.slice((range.start - start) as usize..(range.end - start) as usize))
    }

    /// The first sound frame within `range`.
    pub fn next_frame<E: Entry>(&mut self, range: Range<u64>) -> io::Result<Option<Frame<E>>> {
        if range.end > self.known_end {
            self.known_end = self.file_end()?;
        }
        let end = range.end.min(self.known_end);
        if let Some(frame) = self.frame_at(range.start, end)? {
            return Ok(Some(frame));
        }
        for start in (range.start..end).step_by(WINDOW_BYTES as usize) {
            let window = self.read(start..end.min(start + WINDOW_BYTES + HEADER_BYTES as u64))?;
            for found in memchr::memmem::find_iter(&window, &MAGIC) {
                if let Some(frame) = self.frame_at(start + found as u64, end)? {
                    return Ok(Some(frame));
                }
            }
        }
        Ok(None)
    }

    fn frame_at<E: Entry>(&mut self, offset: u64, end: u64) -> io::Result<Option<Frame<E>>> {
        if offset + HEADER_BYTES as u64 > end {
            return Ok(None);
        }
        let header = Header::parse(&self.read_ahead(offset..offset + HEADER_BYTES as u64, end)?, offset);
        let Some(header) = header.filter(|header| header.end().bytes <= end) else { return Ok(None) };
        let bytes = self.read_ahead(offset..header.end().bytes, end)?;
        let entry = header.vouches_for(&bytes).then(|| E::decode(bytes.slice(HEADER_BYTES..)).ok()).flatten();
        Ok(entry.map(|entry| Frame { start: header.start, end: header.end(), entry }))
    }

    /// Copies what the file has of `range` to `damaged/`, where a person can look at it.
    pub fn set_aside(&self, disk: &dyn Disk, directory: &Path, range: Range<u64>) -> io::Result<()> {
        let (damaged, end) = (directory.join("damaged"), range.end.min(self.file_end()?));
        disk.create_directories(&damaged)?;
        let copy = disk.open(&damaged.join(format!("{:016x}-{:016x}", range.start, range.end)), Open::Write)?;
        for start in (range.start..end).step_by(WINDOW_BYTES as usize) {
            copy.write_at(&self.read(start..end.min(start + WINDOW_BYTES))?, start - range.start)?;
        }
        copy.sync()?;
        disk.sync_path(&damaged)
    }
}
