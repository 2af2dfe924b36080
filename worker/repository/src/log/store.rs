//! Opening, appending and releasing.

use std::collections::VecDeque;
use std::io;
use std::marker::PhantomData;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use super::segment::{self, Segment};
use super::{Position, Reader, cursor, frame};
use crate::{Disk, DiskFile, Entry, Open};

/// Writes end at multiples of this where they can, which lets the kernel use large pages for them.
const WRITE_BYTES: usize = 512 << 10;

#[derive(Clone)]
pub(crate) struct Storage {
    pub disk: Arc<dyn Disk>,
    pub segment_bytes: u64,
    pub mode: Open,
}

/// What a log has had to pass over since it was opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Damage {
    pub bytes: u64,
    /// Those known to have been in the damaged bytes. How many a cut tail held is not known.
    pub messages: u64,
    /// Bytes cut from the end. A crash leaves them before they are accepted, but damage there looks the same.
    pub tail_bytes: u64,
}

/// Any thread may append, read or release.
pub struct Log<E> {
    pub(super) storage: Storage,
    pub(super) directory: PathBuf,
    pub(super) state: Mutex<State>,
    writer: Mutex<Writer>,
    cursor_file: Mutex<Option<Box<dyn DiskFile>>>,
    entries: PhantomData<fn(E) -> E>,
}

#[derive(Default)]
pub(super) struct State {
    /// The base of each segment, oldest first. A segment ends where the next begins, whatever its file holds.
    pub segments: VecDeque<Position>,
    pub cursor: Position,
    /// All before this is synced.
    pub end: Position,
    pub damage: Damage,
}

#[derive(Default)]
struct Writer {
    segment: Option<Segment>,
    buffer: Vec<u8>,
}

impl<E: Entry> Log<E> {
    pub(crate) fn open(storage: Storage, directory: PathBuf) -> io::Result<Log<E>> {
        let names = storage.disk.list(&directory)?;
        let mut segments: Vec<Position> = names.iter().filter_map(|name| segment::parse_name(name)).collect();
        segments.sort();
        let saved = cursor::read(&*storage.disk, &directory).unwrap_or_default();
        let cursor = saved.max(segments.first().copied().unwrap_or_default());
        let last = segments.last().copied();
        let state = Mutex::new(State { segments: segments.into(), cursor, end: cursor, damage: Damage::default() });
        let log = Log {
            storage,
            directory,
            state,
            writer: Mutex::default(),
            cursor_file: Mutex::default(),
            entries: PhantomData,
        };
        if let Some(base) = last {
            log.state.lock().end = log.recover(base, base.max(cursor))?;
        }
        Ok(log)
    }

    /// Finds the end of the last segment's last sound frame, and cuts off what follows.
    fn recover(&self, base: Position, mut end: Position) -> io::Result<Position> {
        let mut segment = Segment::open(&*self.storage.disk, &self.directory, base, self.storage.mode)?;
        let file_end = segment.file_end()?;
        while let Some(frame) = segment.next_frame::<E>(end.bytes..file_end)? {
            end = frame.end;
        }
        let tail_bytes = file_end.saturating_sub(end.bytes);
        self.state.lock().damage.tail_bytes = tail_bytes;
        if self.storage.mode == Open::Read {
            return Ok(end);
        }
        if tail_bytes > 0 {
            tracing::warn!(log = %self.directory.display(), bytes = tail_bytes, "cutting off an incomplete write");
            self.set_aside(&segment, end.bytes..file_end);
        }
        // New frames will follow these, so they must not vanish. If they do, the gap is counted as damage.
        let cut = if tail_bytes > 0 { segment.file.truncate(end.bytes - base.bytes) } else { Ok(()) };
        if let Err(error) = cut.and_then(|()| segment.file.sync()) {
            tracing::warn!(log = %self.directory.display(), %error, "cannot sync the last segment");
        }
        Ok(end)
    }

    pub(super) fn set_aside(&self, segment: &Segment, range: Range<u64>) {
        if self.storage.mode == Open::Write
            && let Err(error) = segment.set_aside(&*self.storage.disk, &self.directory, range)
        {
            tracing::warn!(log = %self.directory.display(), %error, "cannot keep a copy of the damaged bytes");
        }
    }

    /// Writes the entries and syncs once. After an error none of them counts, and the call can be repeated.
    pub fn append<'a>(&self, entries: impl IntoIterator<Item = &'a E>) -> io::Result<Position>
    where
        E: 'a,
    {
        assert!(self.storage.mode == Open::Write, "this log was opened for reading");
        let Writer { segment: open_segment, buffer } = &mut *self.writer.lock();
        let mut end = self.end();
        // It is put back only on success: after a failed sync, the kernel may drop pages and call them clean.
        let segment = match open_segment.take() {
            Some(segment) if end.bytes - segment.base.bytes < self.storage.segment_bytes => segment,
            _ => self.start_segment(end)?,
        };
        let mut offset = end.bytes - segment.base.bytes;
        buffer.clear();
        for entry in entries {
            end = frame::encode(entry, end, buffer);
            let aligned =
                ((offset as usize + buffer.len()) / WRITE_BYTES * WRITE_BYTES).saturating_sub(offset as usize);
            if aligned > 0 {
                segment.file.write_at(&buffer[..aligned], offset)?;
                buffer.drain(..aligned);
                offset += aligned as u64;
            }
        }
        segment.file.write_at(buffer, offset)?;
        segment.file.sync()?;
        buffer.clear();
        buffer.shrink_to(4 * WRITE_BYTES);
        *open_segment = Some(segment);
        self.state.lock().end = end;
        Ok(end)
    }

    fn start_segment(&self, base: Position) -> io::Result<Segment> {
        let disk = &*self.storage.disk;
        disk.create_directories(&self.directory)?;
        let segment = Segment::open(disk, &self.directory, base, Open::Write)?;
        let mut state = self.state.lock();
        if state.segments.back() != Some(&base) {
            state.segments.push_back(base);
        }
        drop(state);
        segment.file.truncate(0)?;
        disk.sync_path(&self.directory)?;
        Ok(segment)
    }

    /// Reads from the cursor on.
    pub fn reader(&self) -> Reader<'_, E> {
        Reader::new(self, self.state.lock().cursor)
    }

    /// Moves the cursor, and deletes the segments that lie before it. The cursor outlasts the process, and after
    /// [`Log::sync_cursor`] a power cut too.
    pub fn release(&self, position: Position) -> io::Result<()> {
        let mut cursor_file = self.cursor_file.lock();
        let mut state = self.state.lock();
        state.cursor = state.cursor.max(position);
        let cursor = state.cursor;
        let finished = state.segments.iter().skip(1).take_while(|&&next| next <= cursor).count();
        let finished: Vec<Position> = state.segments.drain(..finished).collect();
        drop(state);

        // Deleting comes first, as it may be what makes room for the cursor.
        for base in finished {
            self.storage.disk.remove_file(&segment::path(&self.directory, base))?;
        }
        let file = match &mut *cursor_file {
            Some(file) => file,
            unopened => unopened.insert(self.storage.disk.open(&self.directory.join(cursor::FILE_NAME), Open::Write)?),
        };
        cursor::write(&**file, cursor)
    }

    /// If all has been released, frees the last segment too.
    pub fn trim(&self) -> io::Result<()> {
        let mut writer = self.writer.lock();
        let state = self.state.lock();
        let (end, is_spent) =
            (state.end, state.cursor >= state.end && state.segments.front().is_some_and(|&base| base < state.end));
        drop(state);
        if is_spent {
            writer.segment = None;
            writer.segment = Some(self.start_segment(end)?);
            self.release(end)?;
        }
        Ok(())
    }

    /// Keeps positions up to `position` from being used again, where damage has shortened the log.
    pub(crate) fn extend_to(&self, position: Position) {
        let mut state = self.state.lock();
        state.end = state.end.max(position);
        if state.segments.is_empty() {
            state.cursor = state.end;
        }
    }

    pub fn sync_cursor(&self) -> io::Result<()> {
        let Some(file) = &*self.cursor_file.lock() else { return Ok(()) };
        file.sync()?;
        self.storage.disk.sync_directory(&self.directory)
    }

    pub fn end(&self) -> Position {
        self.state.lock().end
    }

    pub fn cursor(&self) -> Position {
        self.state.lock().cursor
    }

    /// What lies between the cursor and the end.
    pub fn backlog(&self) -> Position {
        let state = self.state.lock();
        state.end.since(state.cursor)
    }

    pub fn damage(&self) -> Damage {
        self.state.lock().damage
    }
}
