//! Reads one file into batches. It blocks.

use std::io::{self, BufReader, Cursor, ErrorKind, Read};

use bytes::{Buf, Bytes};
use weirline_crds::Size;
use weirline_engine::{BATCH_BYTES, BATCH_MESSAGES, Intake};
use weirline_files::{Metadata, Session};
use weirline_record::{Codec, Limits, Outcome, Reader, Sequel, Stream};

use crate::pieces::split;

/// Enough to tell any codec by.
const MAGIC_BYTES: u64 = 16;

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Unreachable(io::Error),
    /// There was a connection, so it may be this file alone.
    #[error(transparent)]
    Outage(io::Error),
    #[error("the file has changed")]
    Changed(Option<Metadata>),
    #[error("the file is gone")]
    Gone,
    #[error("{0}")]
    Unreadable(String),
}

/// An error that did not come from the service came from a decoder.
impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        error.downcast().unwrap_or_else(|error| Fault::Unreadable(format!("cannot decompress the file: {error}")))
    }
}

impl Fault {
    fn of_service(error: io::Error) -> Fault {
        match error.kind() {
            ErrorKind::NotFound => Fault::Gone,
            ErrorKind::PermissionDenied => Fault::Unreadable(format!("cannot read the file: {error}")),
            _ => Fault::Outage(error),
        }
    }
}

/// Exactly the bytes that the listing saw.
struct Listed(io::Take<Box<dyn Read + Send>>);

impl Read for Listed {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        match self.0.read(out) {
            Ok(0) if self.0.limit() > 0 && !out.is_empty() => Err(io::Error::other(Fault::Changed(None))),
            read => read.map_err(|error| io::Error::other(Fault::of_service(error))),
        }
    }
}

pub(super) struct Content {
    input: Box<dyn Read + Send>,
    /// Without it, the file is one message.
    records: Option<(Reader, Stream)>,
    size: u64,
    pending: Bytes,
    sequel: Sequel,
    /// It ends the file, after the records that came before it.
    damage: Option<Fault>,
    /// How many messages it has had so far.
    pub position: u64,
    pub has_bad_records: bool,
    pub is_finished: bool,
}

impl Content {
    pub fn open(
        session: &mut dyn Session,
        path: &[u8],
        listed: Metadata,
        reader: Option<&Reader>,
        max_bytes: usize,
    ) -> Result<Content, Fault> {
        let (file, metadata) = session.open(path).map_err(Fault::of_service)?;
        if metadata != listed {
            return Err(Fault::Changed(Some(metadata)));
        }
        let (size, limits) = (listed.size, Limits { record_bytes: max_bytes, items: BATCH_MESSAGES });
        let input = match reader {
            Some(reader) => reader.decode(decompressed(Listed(file.take(size)))?),
            None if size <= max_bytes as u64 => Box::new(Listed(file.take(size))),
            None => {
                let (most, advice) = (Size(max_bytes as u64), "a `reader` streams a file of any size");
                return Err(Fault::Unreadable(format!(
                    "the file has {size} bytes, and `maxBytes` is {most}; {advice}"
                )));
            }
        };
        let records = reader.map(|reader| (reader.clone(), Stream::new(Some(reader), limits)));
        let (pending, damage, position, has_bad_records, is_finished) = Default::default();
        Ok(Content {
            input,
            records,
            size,
            pending,
            sequel: Sequel::More,
            damage,
            position,
            has_bad_records,
            is_finished,
        })
    }

    /// The next batch, without the file's first `skipped` messages. It may be empty.
    pub fn next(&mut self, skipped: u64) -> Result<Intake, Fault> {
        let Some((reader, stream)) = &mut self.records else { return self.whole(skipped) };
        // A long record is parsed again each time, so it must have doubled by then.
        let mut wanted = if self.pending.is_empty() { BATCH_BYTES } else { 0 };
        loop {
            if wanted > 0 && self.sequel == Sequel::More {
                let mut piece = Vec::with_capacity(self.pending.len() + wanted.min(self.size as usize + 1));
                piece.extend_from_slice(&self.pending);
                match self.input.by_ref().take(wanted as u64).read_to_end(&mut piece).map_err(Fault::from) {
                    Ok(count) if count < wanted => self.sequel = Sequel::End,
                    Ok(_) => {}
                    Err(damage @ Fault::Unreadable(_)) => (self.sequel, self.damage) = (Sequel::Cut, Some(damage)),
                    Err(fault) => return Err(fault),
                }
                self.pending = piece.into();
            }
            let (intake, used) = split(stream, Some(reader), self.pending.clone(), self.sequel, |items| {
                self.has_bad_records |= items.iter().any(|item| matches!(item.outcome, Outcome::Failed(_)));
                let known = skipped.saturating_sub(self.position).min(items.len() as u64);
                self.position += items.len() as u64;
                items.drain(..known as usize);
            });
            self.pending.advance(used);
            if let Some(damage) = self.damage.take_if(|_| used == 0 && intake.is_empty()) {
                return Err(damage);
            }
            self.is_finished = self.sequel == Sequel::End && used == 0;
            if used > 0 || self.is_finished || !intake.is_empty() {
                return Ok(intake);
            }
            wanted = BATCH_BYTES.max(self.pending.len());
        }
    }

    fn whole(&mut self, skipped: u64) -> Result<Intake, Fault> {
        let mut intake = Intake::default();
        if skipped == 0 {
            let mut bytes = Vec::with_capacity(self.size as usize);
            self.input.read_to_end(&mut bytes)?;
            let bytes = intake.arena.adopt(bytes.into());
            intake.push(Some(bytes));
        }
        (self.position, self.is_finished) = (1, true);
        Ok(intake)
    }
}

fn decompressed(file: Listed) -> io::Result<Box<dyn Read + Send>> {
    let (mut file, mut start) = (BufReader::with_capacity(file.0.limit().min(64 << 10) as usize, file), Vec::new());
    file.by_ref().take(MAGIC_BYTES).read_to_end(&mut start)?;
    let (codec, file) = (Codec::of(&start), Read::chain(Cursor::new(start), file));
    match codec {
        Some(codec) => codec.decoder(file),
        None => Ok(Box::new(file)),
    }
}
