use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinSet;
use weirline_engine::{Backoff, Intake, Lane, Source, SourceContext};
use weirline_files::{Metadata, Session, join};
use weirline_plan::actions::FetchFile;

use super::content::{Content, Fault};
use super::sink::{File, Request};
use crate::build::Retrying;
use crate::file_service::{Sessions, blocking};
use crate::list_files::{Fate, Listing, Taking};

/// How often a file's position is written to the ledger.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
/// After so many faults with no progress, a file leaves its slot to others for a while.
const MAX_FRUITLESS_TRIES: u32 = 5;

pub(super) struct Fetch {
    pub fetcher: Arc<Fetcher>,
    pub queued: mpsc::UnboundedReceiver<Request>,
}

impl Source for Fetch {
    fn run(self: Box<Self>, context: SourceContext) -> BoxFuture<'static, anyhow::Result<()>> {
        let Fetch { fetcher, mut queued } = *self;
        async move {
            context.report_started();
            let mut files = JoinSet::new();
            loop {
                tokio::select! {
                    biased;
                    Some(_) = files.join_next() => {}
                    Some(request) = queued.recv() => match request {
                        Request::Fetch(file, reply) => {
                            fetcher.unread.fetch_add(1, Ordering::Relaxed);
                            let (fetcher, context) = (fetcher.clone(), context.clone());
                            files.spawn(async move { reply.send(fetcher.fetch(&context, file).await) });
                        }
                        // While more is on its way, a flush would only make small files.
                        Request::Flush if fetcher.unread.load(Ordering::Relaxed) > 0 => {}
                        Request::Flush => context.flush_sinks(),
                    },
                    () = context.feeders_ended() => break,
                }
            }
            // Only a stop that ran out of time leaves any. Their replies must not read as a fault.
            files.detach_all();
            Ok(())
        }
        .boxed()
    }
}

pub(super) struct Fetcher {
    settings: FetchFile,
    listing: Arc<Listing>,
    sessions: Sessions,
    slots: Semaphore,
    /// In bytes, for files that are read whole.
    buffer: Semaphore,
    buffer_bytes: u32,
    /// The files that are being read, or wait for a slot.
    unread: AtomicUsize,
    retrying: Retrying,
}

/// One file on its way. Positions count its messages.
struct Transfer<'a> {
    fetcher: &'a Arc<Fetcher>,
    context: &'a SourceContext,
    file: &'a File,
    metadata: Metadata,
    lane: Lane<u64>,
    submitted: u64,
    acked: u64,
    last_saved: Instant,
}

type Reading = (Box<dyn Session>, Content);

/// Closing a file waits for its server, which a stop must not do.
struct Open(Option<Reading>);

impl Drop for Open {
    fn drop(&mut self) {
        if let Some(reading) = self.0.take() {
            tokio::task::spawn_blocking(move || drop(reading));
        }
    }
}

impl Fetcher {
    pub fn new(settings: FetchFile, listing: Arc<Listing>, buffer_bytes: usize, retrying: Retrying) -> Fetcher {
        let buffer_bytes = buffer_bytes.try_into().unwrap_or(u32::MAX);
        Fetcher {
            sessions: Sessions::new(listing.service.clone()),
            slots: Semaphore::new(settings.concurrency),
            buffer: Semaphore::new(buffer_bytes as usize),
            buffer_bytes,
            unread: AtomicUsize::new(0),
            settings,
            listing,
            retrying,
        }
    }

    /// Ends when all that was read of the file is acked.
    async fn fetch(self: Arc<Self>, context: &SourceContext, file: File) -> Result<(), String> {
        let (metadata, position) = match self.listing.take(&file.path) {
            Taking::Unread { metadata, position } => (metadata, position),
            other => {
                self.one_is_read();
                match other {
                    Taking::Delivered => self.listing.settle(&file.path, Fate::Delivered(file.removal)),
                    Taking::Unclaimed => return self.listing.offer_again(file.path).await,
                    Taking::Failing => return Err("the file has only just failed; replay it again later".into()),
                    Taking::Taken | Taking::Unread { .. } => {}
                }
                return Ok(());
            }
        };
        let (lane, last_saved) = (context.lane("file"), Instant::now());
        let (fetcher, submitted, acked) = (&self, position, position);
        let mut transfer = Transfer { fetcher, context, file: &file, metadata, lane, submitted, acked, last_saved };
        let read = context.stopping().run_until_cancelled(transfer.read()).await;
        self.one_is_read();
        while transfer.acked < transfer.submitted {
            transfer.lane.acked().await;
            transfer.note_acks().await;
        }
        let (acked, path) = (transfer.acked, file.path.escape_ascii());
        let (fate, outcome) = match read {
            None => (Fate::Interrupted(acked), Ok(())),
            Some(Ok(false)) => (Fate::Delivered(file.removal), Ok(())),
            Some(Ok(true)) => (Fate::Failed, Ok(())),
            Some(Err(Fault::Changed(now))) => (Fate::of_changed(now.unwrap_or(metadata)), Ok(())),
            Some(Err(Fault::Gone)) => {
                tracing::warn!(step = context.name(), %path, "a file was removed before it was read");
                (Fate::Gone, Ok(()))
            }
            Some(Err(Fault::Unreadable(reason))) => (Fate::Failed, Err(reason)),
            Some(Err(outage)) => (Fate::PutOff(acked, format!("cannot read {path}: {outage}")), Ok(())),
        };
        self.listing.settle(&file.path, fate);
        outcome
    }

    fn one_is_read(&self) {
        if self.unread.fetch_sub(1, Ordering::Relaxed) == 1 {
            self.sessions.close_idle();
        }
    }

    /// Blocks.
    fn open(&self, path: &[u8], metadata: Metadata) -> Result<Reading, Fault> {
        let FetchFile { reader, max_bytes, .. } = &self.settings;
        let mut session = self.sessions.take().map_err(Fault::Unreachable)?;
        let path = join(&self.listing.directory, path);
        match Content::open(&mut *session, &path, metadata, reader.as_ref(), *max_bytes) {
            Ok(content) => Ok((session, content)),
            Err(outage @ Fault::Outage(_)) => Err(outage),
            Err(fault) => {
                self.sessions.give_back(session);
                Err(fault)
            }
        }
    }
}

impl Transfer<'_> {
    /// Returns whether some of its records could not be read.
    async fn read(&mut self) -> Result<bool, Fault> {
        let Fetcher { settings, slots, buffer, buffer_bytes, retrying, .. } = &**self.fetcher;
        let bytes = if settings.reader.is_some() { 0 } else { self.metadata.size.min((*buffer_bytes).into()) };
        let _room = (slots.acquire().await, buffer.acquire_many(bytes as u32).await);
        let (mut backoff, mut fruitless) = (retrying.health.backoff(retrying.limit), 0);
        let is_limited = retrying.limit.attempts.is_some() || retrying.limit.duration.is_some();
        loop {
            let before = self.submitted;
            let fault = match self.read_rest(&mut backoff).await {
                Err(fault @ (Fault::Unreachable(_) | Fault::Outage(_))) => fault,
                ended => return ended,
            };
            fruitless = if matches!(fault, Fault::Outage(_)) && self.submitted == before { fruitless + 1 } else { 0 };
            if fruitless == MAX_FRUITLESS_TRIES && !is_limited {
                return Err(fault);
            }
            let cause = format!("cannot read {}: {fault}", self.file.path.escape_ascii());
            tokio::time::sleep(backoff.failed_within_limit(cause).map_err(Fault::Unreadable)?).await;
        }
    }

    /// What has been submitted is parsed again and left out, which works for any format and codec.
    async fn read_rest(&mut self, backoff: &mut Backoff) -> Result<bool, Fault> {
        let mut open = Open(None);
        loop {
            let (fetcher, path, metadata, skipped) =
                (self.fetcher.clone(), self.file.path.clone(), self.metadata, self.submitted);
            let (intake, position, has_bad_records);
            (open, intake, position, has_bad_records) = blocking(move || {
                let (session, mut content) = open.0.take().map_or_else(|| fetcher.open(&path, metadata), Ok)?;
                let intake = content.next(skipped)?;
                let Content { position, has_bad_records, is_finished, .. } = content;
                if !is_finished {
                    return Ok((Open(Some((session, content))), intake, position, has_bad_records));
                }
                drop(content);
                fetcher.sessions.give_back(session);
                Ok::<_, Fault>((Open(None), intake, position, has_bad_records))
            })
            .await?;
            if position > skipped || open.0.is_none() {
                backoff.succeeded();
                self.submit(intake, position).await;
            }
            if open.0.is_none() {
                return Ok(has_bad_records);
            }
        }
    }

    async fn submit(&mut self, mut intake: Intake, position: u64) {
        if !intake.is_empty() {
            self.file.describe(&mut intake);
            let permit = self.context.admit(&intake).await;
            self.lane.submit(permit, intake, position);
            self.submitted = position;
            self.note_acks().await;
        }
    }

    async fn note_acks(&mut self) {
        let Some(acked) = self.lane.take_acked() else { return };
        self.acked = acked;
        if self.last_saved.elapsed() >= PROGRESS_INTERVAL {
            self.last_saved = Instant::now();
            self.fetcher.listing.save_progress(self.file.path.clone(), acked).await;
        }
    }
}
