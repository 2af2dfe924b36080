//! Keeps the messages that nothing else will take.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use parking_lot::Mutex;
use prometheus::IntGauge;
use tokio::sync::oneshot;
use weirline_record::Value;
use weirline_repository::{Attribute, DeadLetter, Part, Repository};

use super::group_commit::GroupCommit;
use crate::graph::Stage;
use crate::{Batch, Health, Message, Messages, Metrics, RetryLimit, now_millis};

const LOG_INTERVAL: Duration = Duration::from_secs(5);

pub(crate) struct DeadLetters {
    repository: Arc<Repository>,
    max_bytes: u64,
    commit: GroupCommit<DeadLetter, oneshot::Sender<()>>,
    health: Arc<Health>,
    count: IntGauge,
    last_logged: Mutex<Option<Instant>>,
}

impl DeadLetters {
    pub fn start(repository: Arc<Repository>, metrics: &Metrics, max_bytes: u64) -> io::Result<DeadLetters> {
        let (health, count) =
            (metrics.health("(dead letters)"), metrics.gauge("dead_letters", "Dead letters in the repository.", &[]));
        let commit = GroupCommit::start(repository.dead_letters().log().clone(), health.clone(), |_, receipts| {
            receipts.into_iter().for_each(|receipt: oneshot::Sender<()>| _ = receipt.send(()));
        })?;
        let dead_letters = DeadLetters { repository, max_bytes, commit, health, count, last_logged: Mutex::default() };
        dead_letters.publish_count();
        Ok(dead_letters)
    }

    pub fn publish_count(&self) {
        self.count.set(self.repository.dead_letters().size().messages as i64);
    }

    async fn room(&self) {
        let mut backoff = self.health.backoff(RetryLimit::default());
        while self.repository.dead_letters().size().bytes >= self.max_bytes
            || !self.repository.has_room_for(Part::DeadLetters)
        {
            tokio::time::sleep(backoff.failed("there is no room for more dead letters; replay or discard some")).await;
        }
        backoff.succeeded();
    }

    /// Ends when they are synced.
    pub async fn keep(&self, source: &str, batch: &Batch, failed: Vec<(&Stage, &Messages)>) {
        self.room().await;
        let letters = failed.iter().flat_map(|(stage, messages)| {
            // Parts that share their original bytes would each be replayed as all of them.
            let distinct = messages.list.chunk_by(|one, next| one.has_same_original(next)).map(|same| &same[0]);
            distinct.map(|message| letter(source, &stage.name, batch, messages, message))
        });
        let letters: Vec<DeadLetter> = letters.collect();
        self.log(&letters[0]);
        let (receipt, synced) = oneshot::channel();
        self.commit.push(letters, receipt, true);
        synced.await.expect("the writer answers every request");
        self.publish_count();
        for (stage, messages) in failed {
            stage.metrics.dead_letters.inc_by(messages.len() as u64);
        }
    }

    fn log(&self, letter: &DeadLetter) {
        let mut last_logged = self.last_logged.lock();
        if last_logged.is_none_or(|when| when.elapsed() > LOG_INTERVAL) {
            *last_logged = Some(Instant::now());
            tracing::warn!(step = letter.step, reason = letter.reason, "a message went to the dead letters");
        }
    }
}

fn letter(source: &str, step: &str, batch: &Batch, messages: &Messages, message: &Message) -> DeadLetter {
    let attribute = |(name, value): (&str, Value)| {
        (!["failure.step", "failure.reason"].contains(&name))
            .then(|| Attribute { name: name.into(), value: Bytes::copy_from_slice(&batch.arena.to_key(value)) })
    };
    let attributes: Vec<Attribute> = messages.attributes.of_row(message.row).filter_map(attribute).collect();
    let at_entrance: Vec<Attribute> = batch.attributes_at_entrance(messages, message).filter_map(attribute).collect();
    let reason =
        messages.attributes.column(b"failure.reason").map(|column| batch.arena.to_key(*column.get(message.row)));
    DeadLetter {
        failed_millis: now_millis(),
        source: source.into(),
        step: step.into(),
        reason: String::from_utf8_lossy(&reason.unwrap_or_default()).into(),
        content: message.original_bytes().map(|bytes| batch.arena.share(bytes)),
        replay_attributes: if at_entrance == attributes { Vec::new() } else { at_entrance },
        attributes,
    }
}
