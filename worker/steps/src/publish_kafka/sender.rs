//! Sends parcels a window at a time, and keeps each partition's order through the errors that librdkafka does not
//! retry.

use std::sync::mpsc;
use std::time::Duration;

use foldhash::HashSet;
use rdkafka::error::{KafkaResult, RDKafkaErrorCode};
use weirline_engine::{Failures, RetryLimit};
use weirline_plan::actions;

use super::parcel::{Queued, Record};
use super::producer::{Outcome, Producer};
use crate::build::Retrying;
use crate::kafka::{self, MESSAGE_OVERHEAD_BYTES};

/// Just under the brokers' default limit.
const BATCH_BYTES: usize = 1_000_000;
/// How long one try lasts, where tries are counted.
const TRY_TIME: Duration = Duration::from_secs(10);

pub(super) struct Sender {
    producer: Producer,
    retrying: Retrying,
    /// The most that librdkafka holds at once.
    max_window_bytes: usize,
    /// It shrinks to find a record that the broker refuses, or a size of batch that it takes.
    window_bytes: usize,
}

impl Sender {
    pub fn new(settings: &actions::PublishKafka, buffer_bytes: usize, retrying: Retrying) -> KafkaResult<Sender> {
        let timeout = match retrying.limit {
            RetryLimit { attempts: None, duration: None } => 0,
            RetryLimit { duration, .. } => duration.unwrap_or(TRY_TIME).clamp(TRY_TIME / 100, TRY_TIME).as_millis(),
        };
        let mut config = kafka::client_config(&settings.service);
        config
            .set("enable.idempotence", "true")
            .set("partitioner", "murmur2_random")
            // A window is handed over at once, and librdkafka spins through the last millisecond of a wait.
            .set("linger.ms", "0")
            .set("batch.size", BATCH_BYTES.to_string())
            .set("message.timeout.ms", timeout.to_string())
            // The topic's own limit decides what is too large, and the window bounds the queue.
            .set("message.max.bytes", "100000000")
            .set("queue.buffering.max.messages", "0")
            .set("topic.metadata.propagation.max.ms", "5000");
        let producer = Producer::new(config, &settings.topic)?;
        Ok(Sender { producer, retrying, max_window_bytes: buffer_bytes, window_bytes: buffer_bytes })
    }

    /// All the parcels that have queued during one round go in the next.
    pub fn run(mut self, queued: &mpsc::Receiver<Queued>) {
        let take = |queued: Queued| queued.upgrade()?.lock().take();
        while let Some(first) = queued.iter().find_map(take) {
            let (mut bytes, mut parcels) = (first.bytes.len(), vec![first]);
            while bytes < self.max_window_bytes / 2
                && let Some(parcel) = queued.try_iter().find_map(take)
            {
                bytes += parcel.bytes.len();
                parcels.push(parcel);
            }
            let mut failures: Vec<Failures> = parcels.iter().map(|_| Failures::default()).collect();
            let records = parcels.iter().enumerate().flat_map(|(place, parcel)| parcel.records(place)).collect();
            self.send(records, |record, reason| failures[record.origin.0].add(record.origin.1, reason));
            for (parcel, failures) in parcels.into_iter().zip(failures) {
                _ = parcel.reply.send(failures);
            }
        }
    }

    fn send(&mut self, mut records: Vec<Record>, mut fail: impl FnMut(&Record, &str)) {
        let (health, mut next) = (self.retrying.health.clone(), 0);
        let (mut backoff, mut stall) = (health.backoff(self.retrying.limit), health.backoff(RetryLimit::default()));
        while next < records.len() {
            let (length, bytes) = self.next_window(&records[next..]);
            let window = &records[next..next + length];
            let outcomes = self.producer.send(window, |cause| _ = stall.failed(format_args!("Kafka: {cause}")));
            let errors = || outcomes.iter().filter_map(|outcome| outcome.error);
            next += length;
            match (errors().find(|&error| !blames_a_record(error)), errors().next()) {
                (_, None) => {
                    self.window_bytes = self.max_window_bytes.min(self.window_bytes + bytes / 8);
                    stall.succeeded();
                    backoff.succeeded();
                    continue;
                }
                (None, Some(error)) if length == 1 => {
                    fail(&window[0], &self.producer.describe(error));
                    continue;
                }
                // The broker refuses a whole batch for one record in it.
                (None, Some(_)) => self.window_bytes = bytes / 2,
                (Some(error), _) => match backoff.failed_within_limit(self.producer.describe(error)) {
                    Ok(delay) => std::thread::sleep(delay),
                    Err(reason) => {
                        let unconfirmed = window.iter().zip(&outcomes).filter(|(_, outcome)| outcome.error.is_some());
                        let unconfirmed = unconfirmed.map(|(record, _)| record).chain(&records[next..]);
                        return unconfirmed.for_each(|record| fail(record, &reason));
                    }
                },
            }
            let again = to_send_again(window, &outcomes);
            records[next - again.len()..next].copy_from_slice(&again);
            next -= again.len();
        }
    }

    /// Its length and its size. A record that is larger than a batch goes alone, since it may well be refused.
    fn next_window(&self, records: &[Record]) -> (usize, usize) {
        let mut bytes = 0;
        for (place, record) in records.iter().enumerate() {
            let is_large = record.size() > BATCH_BYTES || (place == 1 && bytes > BATCH_BYTES);
            if place > 0 && (is_large || bytes + record.size() + MESSAGE_OVERHEAD_BYTES > self.window_bytes) {
                return (place, bytes);
            }
            bytes += record.size() + MESSAGE_OVERHEAD_BYTES;
        }
        (records.len(), bytes)
    }
}

fn blames_a_record(error: RDKafkaErrorCode) -> bool {
    use RDKafkaErrorCode::*;
    matches!(error, MessageSizeTooLarge | MessageBatchTooLarge | InvalidRecord | InvalidTimestamp)
}

/// The records that failed, and those that overtook one of them on its partition.
fn to_send_again<'a>(window: &[Record<'a>], outcomes: &[Outcome]) -> Vec<Record<'a>> {
    let mut behind = HashSet::default();
    let again = window.iter().zip(outcomes).filter(|(_, outcome)| {
        if outcome.error.is_some() {
            behind.insert(outcome.partition.max(-1));
        }
        behind.contains(&outcome.partition) || behind.contains(&-1)
    });
    again.map(|(record, _)| *record).collect()
}
