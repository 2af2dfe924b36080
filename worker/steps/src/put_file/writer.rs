//! The thread that writes.

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;
use weirline_engine::{Ack, Failures, RetryLimit};
use weirline_plan::actions::FileMode;
use weirline_record::Writer;

use super::per_message;
use super::rolling::Rolling;
use super::staging::Staging;
use crate::build::Retrying;

pub(super) enum Request {
    Write(Parcel),
    Flush,
}

/// One batch. The reply says that its memory is free, and the ack that its files are in place.
pub(super) struct Parcel {
    pub parts: Vec<Part>,
    pub ack: Ack,
    pub reply: oneshot::Sender<Failures>,
}

/// Messages for one file.
pub(super) struct Part {
    /// Below the root.
    pub path: PathBuf,
    pub has_given_name: bool,
    pub bytes: Vec<u8>,
    /// Each one's place in the step's input, and its end in `bytes`.
    pub messages: Vec<(usize, usize)>,
}

/// File operations, with their retries.
pub(super) struct Output<'a> {
    pub staging: Staging,
    pub format: &'a Writer,
    retrying: &'a Retrying,
    last_millis: i64,
}

impl Output<'_> {
    /// For work that can still fail its messages. The error is their reason.
    pub fn attempt<T>(&mut self, mut work: impl FnMut(&mut Staging) -> io::Result<T>) -> Result<T, String> {
        self.retry(self.retrying.limit, |staging| match work(staging) {
            Err(error) if staging.blames_the_name(&error) => Ok(Err(format!("cannot create the file: {error}"))),
            outcome => outcome.map(Ok),
        })?
    }

    /// For work on messages that are no longer in memory.
    pub fn insist(&mut self, work: impl FnMut(&mut Staging) -> io::Result<()>) {
        self.retry(RetryLimit::default(), work).expect("there is no limit");
    }

    fn retry<T>(
        &mut self,
        limit: RetryLimit,
        mut work: impl FnMut(&mut Staging) -> io::Result<T>,
    ) -> Result<T, String> {
        let mut backoff = self.retrying.health.backoff(limit);
        loop {
            match work(&mut self.staging) {
                Ok(done) => {
                    backoff.succeeded();
                    return Ok(done);
                }
                Err(error) => {
                    let cause = format!("cannot write in {}: {error}", self.staging.root.display());
                    std::thread::sleep(backoff.failed_within_limit(cause)?);
                }
            }
        }
    }

    /// Text that no other file has in its name, and that sorts in the order of the calls.
    pub fn unique_mark(&mut self) -> String {
        self.last_millis = weirline_engine::now_millis().max(self.last_millis + 1);
        let time = jiff::Timestamp::from_millisecond(self.last_millis).unwrap_or_default();
        format!("{}-{:08x}", time.strftime("%Y%m%dT%H%M%S%3fZ"), fastrand::u32(..))
    }
}

pub(super) fn run(
    staging: Staging,
    mode: FileMode,
    format: &Writer,
    retrying: &Retrying,
    requests: &Receiver<Request>,
) {
    let (mut output, mut rolling) = (Output { staging, format, retrying, last_millis: 0 }, Rolling::default());
    loop {
        let wait = rolling
            .next_deadline()
            .map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
        match requests.recv_timeout(wait) {
            Ok(Request::Write(Parcel { parts, ack, reply })) => {
                let mut failures = Failures::default();
                for part in parts {
                    match mode {
                        FileMode::PerMessage(on_conflict) => {
                            per_message::write(&mut output, &part, on_conflict, &mut failures)
                        }
                        FileMode::Rolling { max_bytes, max_age } => {
                            rolling.write(&mut output, &part, &ack, (max_bytes, max_age), &mut failures);
                        }
                    }
                }
                if let FileMode::PerMessage(_) = mode {
                    output.insist(Staging::sync_directories);
                }
                ack.done();
                _ = reply.send(failures);
            }
            Ok(Request::Flush) => rolling.close_all(&mut output),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        rolling.close_due(&mut output);
    }
}
