//! librdkafka's callbacks, which run inside a poll: rebalances and errors.

use std::time::Duration;

use parking_lot::Mutex;
use rdkafka::config::RDKafkaLogLevel;
use rdkafka::consumer::{BaseConsumer, CommitMode, Consumer, ConsumerContext, Rebalance};
use rdkafka::error::RDKafkaErrorCode::{IllegalGeneration, RebalanceInProgress};
use rdkafka::error::{KafkaError, KafkaResult};
use rdkafka::{ClientContext, TopicPartitionList};
use tokio::runtime::Handle;
use weirline_engine::{Backoff, SourceContext};

use super::assignment::{Assignment, Partition, acked_offsets};
use crate::kafka;

/// The rest of the group waits this long for a revoked partition's sinks, at most.
const REVOKE_TIME: Duration = Duration::from_secs(30);
const COMMIT_TRIES: usize = 50;
const COMMIT_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Member {
    pub source: SourceContext,
    pub runtime: Handle,
    /// Never locked during a poll.
    pub assignment: Mutex<Assignment>,
    pub outage: Mutex<Backoff>,
}

impl Member {
    /// Waits for the partitions' acks and commits them. Batches that are still in flight are then abandoned.
    pub fn give_up(&self, consumer: &BaseConsumer<Member>, mut partitions: Vec<Partition>, time: Duration) {
        let drained = futures::future::join_all(partitions.iter().map(|partition| partition.lane.drain()));
        _ = self.runtime.block_on(async { tokio::time::timeout(time, drained).await });
        let offsets = acked_offsets(&mut partitions, false);
        if offsets.count() > 0
            && let Err(error) = self.commit(consumer, &offsets)
        {
            tracing::warn!(step = self.source.name(), %error, "cannot commit, so some messages will come again");
        }
    }

    /// A commit that meets a rebalance is refused, although the partitions stay ours until we have revoked them.
    fn commit(&self, consumer: &BaseConsumer<Member>, offsets: &TopicPartitionList) -> KafkaResult<()> {
        for _ in 1..COMMIT_TRIES {
            match consumer.commit(offsets, CommitMode::Sync) {
                Err(KafkaError::ConsumerCommit(IllegalGeneration | RebalanceInProgress))
                    if !consumer.assignment_lost() && !self.source.out_of_time().is_cancelled() =>
                {
                    std::thread::sleep(COMMIT_INTERVAL);
                }
                outcome => return outcome,
            }
        }
        consumer.commit(offsets, CommitMode::Sync)
    }
}

impl ClientContext for Member {
    fn log(&self, level: RDKafkaLogLevel, facility: &str, message: &str) {
        kafka::log(level, facility, message);
    }

    fn error(&self, _: KafkaError, reason: &str) {
        self.outage.lock().failed(format_args!("Kafka: {reason}"));
    }
}

impl ConsumerContext for Member {
    fn pre_rebalance(&self, consumer: &BaseConsumer<Member>, rebalance: &Rebalance) {
        let revoked = self.assignment.lock().remove(|topic, id| match rebalance {
            Rebalance::Assign(_) => false,
            Rebalance::Revoke(list) => list.find_partition(topic, id).is_some(),
            Rebalance::Error(_) => true,
        });
        // Lost partitions have a new owner already, whose offsets must not be set back.
        if !revoked.is_empty() && !consumer.assignment_lost() {
            self.give_up(consumer, revoked, REVOKE_TIME);
        }
        self.assignment.lock().is_settled = false;
    }

    fn post_rebalance(&self, consumer: &BaseConsumer<Member>, rebalance: &Rebalance) {
        let Rebalance::Assign(list) = rebalance else { return };
        // A partition stays paused while another member has it.
        _ = consumer.resume(list);
        let mut assignment = self.assignment.lock();
        assignment.is_settled = true;
        let added = list.elements().into_iter().map(|added| {
            let (topic, id) = (added.topic(), added.partition());
            Partition::new(topic, id, self.source.lane(&format!("{topic}/{id}")))
        });
        assignment.partitions.extend(added);
        tracing::info!(step = self.source.name(), partitions = assignment.partitions.len(), "assigned");
    }
}
