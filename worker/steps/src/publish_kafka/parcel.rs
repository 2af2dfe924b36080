use std::ops::Range;
use std::sync::Weak;

use parking_lot::Mutex;
use tokio::sync::oneshot;
use weirline_engine::Failures;

/// Its batch owns a parcel until the sender takes it, so that abandoning the batch frees it even while Kafka is down.
pub(super) type Queued = Weak<Mutex<Option<Parcel>>>;

/// One batch's records, encoded.
pub(super) struct Parcel {
    pub bytes: Vec<u8>,
    pub records: Vec<Encoded>,
    pub reply: oneshot::Sender<Failures>,
}

pub(super) struct Encoded {
    /// The message's place in the step's input.
    pub index: usize,
    pub key: Option<Range<usize>>,
    pub value: Option<Range<usize>>,
}

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub key: Option<&'a [u8]>,
    pub value: Option<&'a [u8]>,
    /// Its parcel's place among those that are sent together, and its own in the step's input.
    pub origin: (usize, usize),
}

impl Parcel {
    pub fn records(&self, place: usize) -> impl Iterator<Item = Record<'_>> {
        let bytes = |range: &Option<Range<usize>>| range.clone().map(|range| &self.bytes[range]);
        (self.records.iter()).map(move |record| Record {
            key: bytes(&record.key),
            value: bytes(&record.value),
            origin: (place, record.index),
        })
    }
}

impl Record<'_> {
    pub fn size(&self) -> usize {
        self.key.map_or(0, <[u8]>::len) + self.value.map_or(0, <[u8]>::len)
    }
}
