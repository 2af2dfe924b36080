//! The dead letters: a log of them, and a log of the runs in it that have been removed.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::entries::Removal;
use crate::log::Storage;
use crate::repository::COPY_BYTES;
use crate::{DeadLetter, Frame, Log, Position};

/// Which dead letters are meant. The default is all.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub ids: Vec<u64>,
    /// The step at which they failed.
    pub step: Option<String>,
}

impl Selection {
    fn holds(&self, frame: &Frame<DeadLetter>) -> bool {
        (self.ids.is_empty() || self.ids.contains(&frame.end.messages))
            && self.step.as_ref().is_none_or(|step| *step == frame.entry.step)
    }
}

/// A letter's id is the count of messages at the end of its frame, which never changes.
pub struct DeadLetters {
    letters: Arc<Log<DeadLetter>>,
    removals: Log<Removal>,
    /// The end of each removed run by its start, for those beyond the letters' cursor.
    removed: Mutex<BTreeMap<Position, Position>>,
    removing: Mutex<()>,
}

impl DeadLetters {
    pub(crate) fn open(storage: &Storage, directory: PathBuf) -> io::Result<DeadLetters> {
        let removals = Log::<Removal>::open(storage.clone(), directory.join("removed"))?;
        let letters = Arc::new(Log::open(storage.clone(), directory)?);
        let mut removed = BTreeMap::new();
        for frame in removals.reader() {
            let Removal { start_bytes, start_messages, end_bytes, end_messages } = frame?.entry;
            let end = Position { bytes: end_bytes, messages: end_messages };
            letters.extend_to(end);
            removed.insert(Position { bytes: start_bytes, messages: start_messages }, end);
        }
        let removed = Mutex::new(removed.split_off(&letters.cursor()));
        Ok(DeadLetters { letters, removals, removed, removing: Mutex::default() })
    }

    /// To append to. It still holds some letters that have been removed.
    pub fn log(&self) -> &Arc<Log<DeadLetter>> {
        &self.letters
    }

    /// Of the letters that have not been removed.
    pub fn size(&self) -> Position {
        self.removed.lock().iter().fold(self.letters.backlog(), |size, (&start, end)| size.since(end.since(start)))
    }

    fn is_removed(&self, frame: &Frame<DeadLetter>) -> bool {
        self.removed.lock().range(..=frame.start).next_back().is_some_and(|(_, &end)| frame.end <= end)
    }

    /// Each with its id, oldest first.
    pub fn list(&self, selection: &Selection) -> impl Iterator<Item = io::Result<(u64, DeadLetter)>> {
        let is_wanted = |frame: &Frame<DeadLetter>| selection.holds(frame) && !self.is_removed(frame);
        let frames = self.letters.reader().filter(move |frame| frame.as_ref().map_or(true, is_wanted));
        frames.map(|frame| frame.map(|frame| (frame.end.messages, frame.entry)))
    }

    /// Returns how many it removed.
    pub fn discard(&self, selection: &Selection) -> io::Result<u64> {
        self.remove(selection, |_| true, |_| Ok(()))
    }

    /// Each group of letters is removed only after `take` has returned for it. Those that are added meanwhile stay.
    pub(crate) fn remove(
        &self,
        selection: &Selection,
        is_wanted: impl Fn(&DeadLetter) -> bool,
        mut take: impl FnMut(Vec<DeadLetter>) -> io::Result<()>,
    ) -> io::Result<u64> {
        let _only_one = self.removing.lock();
        let (mut reader, end) = (self.letters.reader(), self.letters.end());
        // Until a letter stays, moving the cursor is enough, and needs no room on the disk.
        let (mut first_kept, mut count) = (None, 0);
        while reader.position() < end {
            let (mut taken, mut runs) = (Vec::new(), Vec::<(Position, Position)>::new());
            for frame in reader.read_about(COPY_BYTES)?.into_iter().filter(|frame| !self.is_removed(frame)) {
                if frame.end > end || !selection.holds(&frame) || !is_wanted(&frame.entry) {
                    first_kept = first_kept.or(Some(frame.start));
                    continue;
                }
                match runs.last_mut() {
                    Some((_, run_end)) if *run_end == frame.start => *run_end = frame.end,
                    _ if first_kept.is_some() => runs.push((frame.start, frame.end)),
                    _ => {}
                }
                taken.push(frame.entry);
            }
            count += taken.len() as u64;
            take(taken)?;
            self.mark_removed(&runs)?;
            self.release(first_kept.unwrap_or(reader.position()))?;
        }
        self.letters.sync_cursor()?;
        if self.removed.lock().is_empty() && self.removals.backlog().bytes > 0 {
            self.removals.release(self.removals.end())?;
            self.removals.trim()?;
        }
        self.letters.trim().map(|()| count)
    }

    fn mark_removed(&self, runs: &[(Position, Position)]) -> io::Result<()> {
        let removals = runs.iter().map(|(start, end)| Removal {
            start_bytes: start.bytes,
            start_messages: start.messages,
            end_bytes: end.bytes,
            end_messages: end.messages,
        });
        if !runs.is_empty() {
            self.removals.append(&removals.collect::<Vec<_>>())?;
        }
        self.removed.lock().extend(runs.iter().copied());
        Ok(())
    }

    fn release(&self, position: Position) -> io::Result<()> {
        let mut removed = self.removed.lock();
        *removed = removed.split_off(&position);
        self.letters.release(position)
    }
}
