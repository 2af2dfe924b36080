//! The partitions that this worker owns.

use std::collections::VecDeque;

use rdkafka::message::BorrowedMessage;
use rdkafka::{Message, Offset, TopicPartitionList};
use weirline_engine::{BATCH_BYTES, Intake, Lane, Permit};

use super::pending::Pending;

/// With many partitions, their batches close before any is full.
const MAX_PENDING_BYTES: usize = 8 * BATCH_BYTES;

pub(super) struct Partition {
    pub topic: String,
    pub id: i32,
    pub lane: Lane<i64>,
    pending: Pending,
    /// The offset to commit.
    acked: Option<i64>,
    /// Under `--once`: the offset at which to stop, and whether the consumer has got there.
    pub end: Option<i64>,
    pub is_at_end: bool,
}

impl Partition {
    pub fn new(topic: &str, id: i32, lane: Lane<i64>) -> Partition {
        Partition {
            topic: topic.into(),
            id,
            lane,
            pending: Pending::default(),
            acked: None,
            end: None,
            is_at_end: false,
        }
    }

    fn is(&self, topic: &str, id: i32) -> bool {
        self.id == id && self.topic == topic
    }

    fn close(&mut self) -> Option<Closed> {
        let (intake, next_offset) = self.pending.take(&self.topic, self.id)?;
        Some(Closed { topic: self.topic.clone(), id: self.id, intake, next_offset })
    }
}

/// A batch that waits for room in the budget.
struct Closed {
    topic: String,
    id: i32,
    intake: Intake,
    next_offset: i64,
}

#[derive(Default)]
pub(super) struct Assignment {
    pub partitions: Vec<Partition>,
    /// The group has given this worker its share, which may be nothing.
    pub is_settled: bool,
    /// Messages come in runs from one partition.
    latest: usize,
    pending_bytes: usize,
    closed: VecDeque<Closed>,
}

impl Assignment {
    #[inline]
    fn find(&mut self, topic: &str, id: i32) -> Option<&mut Partition> {
        if !self.partitions.get(self.latest).is_some_and(|partition| partition.is(topic, id)) {
            self.latest = self.partitions.iter().position(|partition| partition.is(topic, id))?;
        }
        Some(&mut self.partitions[self.latest])
    }

    /// Returns whether a batch waits to be submitted.
    #[inline]
    pub fn add(&mut self, message: &BorrowedMessage) -> bool {
        let Some(partition) = self.find(message.topic(), message.partition()) else { return false };
        if let Some(end) = partition.end {
            partition.is_at_end |= message.offset() + 1 >= end;
            if message.offset() >= end {
                return false;
            }
        }
        let added_bytes = partition.pending.push(message);
        if partition.pending.is_full(partition.lane.context().batch_messages()) {
            let closed = partition.close();
            self.closed.extend(closed);
            self.pending_bytes = self.pending_bytes.saturating_sub(BATCH_BYTES);
        }
        self.pending_bytes += added_bytes;
        if self.pending_bytes > MAX_PENDING_BYTES {
            self.close_all();
        }
        !self.closed.is_empty()
    }

    pub fn close_all(&mut self) {
        self.closed.extend(self.partitions.iter_mut().filter_map(Partition::close));
        self.pending_bytes = 0;
    }

    pub fn next_closed(&self) -> Option<&Intake> {
        self.closed.front().map(|closed| &closed.intake)
    }

    pub fn submit_next(&mut self, permit: Permit) {
        let Closed { topic, id, intake, next_offset } = self.closed.pop_front().expect("the permit is for this batch");
        self.find(&topic, id).expect("a revoked partition leaves no batches").lane.submit(permit, intake, next_offset);
    }

    /// What has not been submitted is dropped. The next owner reads it again.
    pub fn remove(&mut self, is_revoked: impl Fn(&str, i32) -> bool) -> Vec<Partition> {
        self.closed.retain(|closed| !is_revoked(&closed.topic, closed.id));
        self.partitions.extract_if(.., |partition| is_revoked(&partition.topic, partition.id)).collect()
    }
}

/// The offsets that have moved since the last call, or all that were ever acked.
pub(super) fn acked_offsets(partitions: &mut [Partition], only_moved: bool) -> TopicPartitionList {
    let mut offsets = TopicPartitionList::new();
    for partition in partitions {
        let moved = partition.lane.take_acked();
        partition.acked = moved.or(partition.acked);
        if let Some(offset) = if only_moved { moved } else { partition.acked } {
            let entry = offsets.add_partition_offset(&partition.topic, partition.id, Offset::Offset(offset));
            entry.expect("the offset is not negative");
        }
    }
    offsets
}
