//! The loop: poll, submit, commit.

use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::BoxFuture;
use rdkafka::consumer::{BaseConsumer, CommitMode, Consumer};
use rdkafka::error::{KafkaError, KafkaResult};
use rdkafka::{ClientConfig, Offset};
use tokio::runtime::Handle;
use weirline_engine::{Source, SourceContext};
use weirline_plan::actions;

use super::assignment::acked_offsets;
use super::group::Member;
use crate::kafka::{self, MESSAGE_OVERHEAD_BYTES};

/// How often acks are committed, and so the longest that the loop blocks.
const TICK: Duration = Duration::from_millis(100);
/// Pausing throws away what was fetched ahead, so a short wait for the budget goes without it.
const PAUSE_AFTER: Duration = Duration::from_secs(2);
/// A commit may fail unnoticed, so all offsets are committed again this often.
const RECOMMIT_INTERVAL: Duration = Duration::from_secs(5);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);

pub(crate) struct ConsumeKafka {
    pub settings: actions::ConsumeKafka,
    pub buffer_bytes: usize,
}

impl ConsumeKafka {
    fn config(&self) -> ClientConfig {
        // librdkafka fetches while its queue is below the limit, so it can hold one fetch more, and counts only
        // the values.
        let (queue_bytes, fetch_bytes) = (self.buffer_bytes / 4, (self.buffer_bytes / 8).max(1 << 20));
        let mut config = kafka::client_config(&self.settings.service);
        config
            .set("group.id", &self.settings.group_id)
            .set("enable.auto.commit", "false")
            .set("enable.auto.offset.store", "false")
            .set("auto.offset.reset", "earliest")
            .set("partition.assignment.strategy", "cooperative-sticky")
            // The partitions of a worker that died wait this long.
            .set("session.timeout.ms", "10000")
            .set("heartbeat.interval.ms", "1000")
            // Topics and partitions that are new wait this long.
            .set("topic.metadata.refresh.interval.ms", "5000")
            .set("queued.max.messages.kbytes", (queue_bytes / 1024).max(1).to_string())
            .set("queued.min.messages", (queue_bytes / MESSAGE_OVERHEAD_BYTES).max(1).to_string())
            .set("fetch.max.bytes", fetch_bytes.min(50 << 20).to_string())
            .set("fetch.queue.backoff.ms", "5");
        config
    }
}

impl Source for ConsumeKafka {
    fn run(self: Box<Self>, source: SourceContext) -> BoxFuture<'static, anyhow::Result<()>> {
        let consume = move || {
            let (assignment, outage) = (Default::default(), source.backoff().into());
            let consumer: BaseConsumer<Member> =
                self.config().create_with_context(Member { source, runtime: Handle::current(), assignment, outage })?;
            consumer.subscribe(&self.settings.topics.iter().map(String::as_str).collect::<Vec<_>>())?;
            let member = consumer.context();
            member.source.report_started();
            let (now, topics) = (Instant::now(), &self.settings.topics);
            let mut poller = Poller { consumer: &consumer, member, topics, ticked: now, recommitted: now, probed: now };
            let ending = poller.run();
            let partitions = member.assignment.lock().remove(|_, _| true);
            member.give_up(&consumer, partitions, Duration::MAX);
            Ok(ending?)
        };
        async { tokio::task::spawn_blocking(consume).await? }.boxed()
    }
}

struct Poller<'a> {
    consumer: &'a BaseConsumer<Member>,
    member: &'a Member,
    topics: &'a [String],
    ticked: Instant,
    recommitted: Instant,
    probed: Instant,
}

impl Poller<'_> {
    fn run(&mut self) -> KafkaResult<()> {
        let source = &self.member.source;
        let (mut blocked_since, mut is_paused) = (None, false);
        while !source.stopping().is_cancelled() {
            self.tick();
            if !self.submit_closed() {
                if blocked_since.get_or_insert_with(Instant::now).elapsed() > PAUSE_AFTER {
                    // Polling goes on, so that the group keeps this member.
                    self.consumer.pause(&self.consumer.assignment()?)?;
                    is_paused = true;
                    self.poll(Duration::ZERO)?;
                }
                continue;
            }
            blocked_since = None;
            if std::mem::take(&mut is_paused) {
                self.consumer.resume(&self.consumer.assignment()?)?;
            }
            if source.is_once() {
                match self.has_reached_the_end() {
                    Ok(true) if self.close_all() => continue,
                    Ok(true) => break,
                    Ok(false) => {}
                    Err(error) => {
                        std::thread::sleep(self.member.outage.lock().failed(format_args!("Kafka: {error}")));
                        continue;
                    }
                }
            }
            self.poll(TICK)?;
        }
        Ok(())
    }

    /// Polls until a batch is full or the consumer has run dry.
    fn poll(&self, mut wait: Duration) -> KafkaResult<()> {
        while let Some(polled) = self.consumer.poll(std::mem::take(&mut wait)) {
            match polled {
                Ok(message) if self.member.assignment.lock().add(&message) => return Ok(()),
                Ok(_) => {}
                Err(fatal @ KafkaError::MessageConsumptionFatal(_)) => return Err(fatal),
                // It has been reported, with its reason, to the error callback.
                Err(_) => break,
            }
        }
        self.close_all();
        Ok(())
    }

    /// Returns whether a batch waits to be submitted.
    fn close_all(&self) -> bool {
        let mut assignment = self.member.assignment.lock();
        assignment.close_all();
        assignment.next_closed().is_some()
    }

    /// Returns false if the budget had no room for a tick.
    fn submit_closed(&self) -> bool {
        let mut assignment = self.member.assignment.lock();
        while let Some(intake) = assignment.next_closed() {
            let admitted = async { tokio::time::timeout(TICK, self.member.source.admit(intake)).await };
            let Ok(permit) = self.member.runtime.block_on(admitted) else { return false };
            assignment.submit_next(permit);
        }
        true
    }

    fn tick(&mut self) {
        if !is_due(&mut self.ticked, TICK) {
            return;
        }
        // A quiet partition's batch must not wait for a busy one's to run dry.
        self.close_all();
        let only_moved = !is_due(&mut self.recommitted, RECOMMIT_INTERVAL);
        let offsets = acked_offsets(&mut self.member.assignment.lock().partitions, only_moved);
        if offsets.count() > 0 {
            _ = self.consumer.commit(&offsets, CommitMode::Async);
        }
        // librdkafka tells of errors, but not of their end.
        if self.member.outage.lock().is_failing() && is_due(&mut self.probed, REQUEST_TIMEOUT) {
            if self.topics.iter().all(|topic| self.exists(topic)) && self.member.assignment.lock().is_settled {
                self.member.outage.lock().succeeded();
            }
            self.probed = Instant::now();
        }
    }

    fn exists(&self, topic: &str) -> bool {
        let metadata = self.consumer.fetch_metadata(Some(topic), REQUEST_TIMEOUT / 4);
        metadata.is_ok_and(|metadata| metadata.topics().iter().all(|topic| topic.error().is_none()))
    }

    /// A partition's end is where it stood when the partition was assigned.
    fn has_reached_the_end(&self) -> KafkaResult<bool> {
        let mut assignment = self.member.assignment.lock();
        if assignment.partitions.iter().any(|partition| partition.end.is_none()) {
            let committed = self.consumer.committed(REQUEST_TIMEOUT)?;
            for partition in assignment.partitions.iter_mut().filter(|partition| partition.end.is_none()) {
                let (first, end) = self.consumer.fetch_watermarks(&partition.topic, partition.id, REQUEST_TIMEOUT)?;
                let committed = committed.find_partition(&partition.topic, partition.id).map(|entry| entry.offset());
                (partition.end, partition.is_at_end) =
                    (Some(end), first == end || committed == Some(Offset::Offset(end)));
            }
        }
        // The position also moves past the markers of transactions, which never arrive as messages.
        let positions = self.consumer.position()?;
        let all_at_end = assignment.partitions.iter().all(|partition| {
            let position = || positions.find_partition(&partition.topic, partition.id)?.offset().to_raw();
            partition.is_at_end || position() >= partition.end
        });
        Ok(assignment.is_settled && all_at_end)
    }
}

fn is_due(last: &mut Instant, interval: Duration) -> bool {
    let is_due = last.elapsed() >= interval;
    if is_due {
        *last = Instant::now();
    }
    is_due
}
