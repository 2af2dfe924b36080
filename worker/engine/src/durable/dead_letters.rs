//! Keeps the messages that nothing else will take.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::sync::oneshot;
use weirline_record::Arena;
use weirline_repository::{Attribute, DeadLetter, Repository};

use super::group_commit::GroupCommit;
use crate::graph::Stage;
use crate::{Message, Messages, Metrics, now_millis};

const LOG_INTERVAL: Duration = Duration::from_secs(5);

pub(crate) struct DeadLetters {
    commit: GroupCommit<DeadLetter, oneshot::Sender<()>>,
    last_logged: Mutex<Option<Instant>>,
}

impl DeadLetters {
    pub fn open(repository: &Repository, metrics: &Metrics) -> io::Result<DeadLetters> {
        let log = Arc::new(repository.dead_letters()?);
        let kept = metrics.gauge("dead_letters", "Dead letters in the repository.", &[]);
        kept.set(log.backlog().messages as i64);
        let commit = GroupCommit::start(log, metrics.health("(dead letters)"), move |letters, receipts| {
            kept.add(letters.len() as i64);
            receipts.into_iter().for_each(|receipt: oneshot::Sender<()>| _ = receipt.send(()));
        })?;
        Ok(DeadLetters { commit, last_logged: Mutex::default() })
    }

    /// Ends when they are synced.
    pub async fn keep(&self, source: &str, arena: &Arena, failed: Vec<(&Stage, &Messages)>) {
        let letters = failed.iter().flat_map(|(stage, messages)| {
            messages.list.iter().map(|message| letter(source, &stage.name, arena, messages, message))
        });
        let letters: Vec<DeadLetter> = letters.collect();
        self.log(&letters[0]);
        let (receipt, synced) = oneshot::channel();
        self.commit.push(letters, receipt, true);
        synced.await.expect("the writer answers every request");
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

fn letter(source: &str, step: &str, arena: &Arena, messages: &Messages, message: &Message) -> DeadLetter {
    let mut letter = DeadLetter {
        failed_millis: now_millis(),
        source: source.into(),
        step: step.into(),
        content: message.original.map(|bytes| arena.share(bytes)),
        ..DeadLetter::default()
    };
    for (name, value) in messages.attributes.of_row(message.row) {
        let value = arena.to_key(value);
        match name {
            "failure.step" => {}
            "failure.reason" => letter.reason = String::from_utf8_lossy(&value).into_owned(),
            _ => letter.attributes.push(Attribute { name: name.into(), value: Bytes::copy_from_slice(&value) }),
        }
    }
    letter
}
