use std::io;

use jiff::Timestamp;

use crate::sorter::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileState {
    pub size: u64,
    pub modified_millis: i64,
    /// Where to resume.
    pub position: u64,
    pub state: State,
}

/// The numbers are part of the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Waiting = 0,
    /// All of it is acked, but it is still to be moved or deleted.
    Delivered = 1,
    Finished = 2,
    Failed = 3,
}

/// A file's entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Record {
    pub file: FileState,
    /// In the ledger's time.
    pub wait_began: u64,
    /// The filter judges the file as of this time, so that it cannot age out of `lookBack` while it waits.
    pub since: Timestamp,
}

impl Record {
    pub fn waiting(Version { size, modified_millis }: Version, wait_began: u64, since: Timestamp) -> Self {
        Self { file: FileState { size, modified_millis, position: 0, state: State::Waiting }, wait_began, since }
    }

    pub fn version(&self) -> Version {
        Version { size: self.file.size, modified_millis: self.file.modified_millis }
    }

    pub fn in_state(self, state: State) -> Self {
        Self { file: FileState { state, ..self.file }, ..self }
    }

    pub fn queue_key(&self, path: &[u8]) -> Option<Vec<u8>> {
        let is_queued = matches!(self.file.state, State::Waiting | State::Delivered);
        is_queued.then(|| [&self.wait_began.to_be_bytes(), path].concat())
    }

    pub fn encode(&self) -> Vec<u8> {
        let FileState { size, modified_millis, position, state } = self.file;
        let fields = [size, modified_millis as u64, position, self.wait_began, self.since.as_microsecond() as u64];
        [&[state as u8], fields.map(u64::to_be_bytes).as_flattened()].concat()
    }

    pub fn decode(bytes: &[u8]) -> io::Result<Self> {
        let (state, fields) = match bytes {
            [0, fields @ ..] => (State::Waiting, fields),
            [1, fields @ ..] => (State::Delivered, fields),
            [2, fields @ ..] => (State::Finished, fields),
            [3, fields @ ..] => (State::Failed, fields),
            _ => return Err(damaged()),
        };
        let [size, modified_millis, position, wait_began, since] = numbers(fields)?;
        let file = FileState { size, modified_millis: modified_millis as i64, position, state };
        Ok(Self { file, wait_began, since: timestamp(since)? })
    }
}

/// When the wait began, and the path.
pub fn split_queue_key(key: &[u8]) -> io::Result<(u64, &[u8])> {
    let (time, path) = key.split_first_chunk().ok_or_else(damaged)?;
    Ok((u64::from_be_bytes(*time), path))
}

pub fn numbers<const N: usize>(bytes: &[u8]) -> io::Result<[u64; N]> {
    let (chunks, []) = bytes.as_chunks() else { return Err(damaged()) };
    Ok(<[[u8; 8]; N]>::try_from(chunks).map_err(|_| damaged())?.map(u64::from_be_bytes))
}

pub fn timestamp(micros: u64) -> io::Result<Timestamp> {
    Timestamp::from_microsecond(micros as i64).map_err(|_| damaged())
}

pub fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "the ledger is damaged")
}
