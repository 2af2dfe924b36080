use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, bail};
use futures::future::BoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use weirline_engine::{Source, SourceContext};
use weirline_listing::{Claim, Lister, Settings};
use weirline_plan::actions;

use super::clerk::Clerk;
use super::messages::to_intake;
use super::{Listing, ledger_path, scans};
use crate::Surroundings;
use crate::file_service::{self, Sessions, blocking};

/// The files in the flow at once. Their acks may wait in a sink for long, so there are many.
const MAX_CLAIMS: usize = 8192;
/// The files of a batch are recorded together. So that no small one waits for long, a large one goes alone.
const BATCH_FILES: usize = 256;
const BATCH_FILE_BYTES: u64 = 16 << 20;
/// How often the ledger is asked whether a file's wait is over.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
const ONCE_SETTLE_TIME: Duration = Duration::from_secs(5);

pub(crate) struct ListFiles(Arc<Offers>);

struct Offers {
    listing: Arc<Listing>,
    sessions: Sessions,
    slots: Semaphore,
    interval: Duration,
    settle_time: Duration,
    is_only_fetched: bool,
    /// The latest reason for putting a file off, with its time.
    problem: Mutex<Option<(Instant, String)>>,
}

impl ListFiles {
    /// `names` are the step's present one, and the one that it had.
    pub fn open(
        (name, renamed_from): (&str, Option<&str>),
        settings: actions::ListFiles,
        surroundings: &Surroundings,
    ) -> anyhow::Result<ListFiles> {
        let actions::ListFiles { filter, follows_links, interval, concurrency, is_only_fetched, .. } = settings;
        let ledger = ledger_path(surroundings.repository, name);
        let inherited = renamed_from.map(|old| ledger_path(surroundings.repository, old));
        if let Some(inherited) = inherited.filter(|inherited| inherited.exists() && !ledger.exists()) {
            fs::rename(inherited, &ledger).context("cannot take over the ledger")?;
        }
        let longest = if surroundings.is_once { ONCE_SETTLE_TIME } else { Duration::MAX };
        let settle_time = settings.settle_time.unwrap_or(longest.min(interval.saturating_mul(2)));
        let service = file_service::open(settings.service.as_ref(), surroundings.secrets)?;
        let directory = settings.directory.into_bytes();
        let walk = Settings { directory: directory.clone(), filter, settle_time, follows_links, concurrency };
        let lister = Lister::open(&ledger, service.clone(), walk)
            .and_then(|lister| lister.ledger().count_positions_in(settings.position_unit.as_bytes()).map(|()| lister));
        let lister = lister.with_context(|| format!("cannot open the ledger {}", ledger.display()))?;
        Ok(ListFiles(Arc::new(Offers {
            listing: Listing::new(lister, service.clone(), directory).into(),
            sessions: Sessions::new(service),
            slots: Semaphore::new(concurrency),
            interval,
            settle_time,
            is_only_fetched,
            problem: Mutex::default(),
        })))
    }

    pub fn listing(&self) -> Arc<Listing> {
        self.0.listing.clone()
    }
}

impl Source for ListFiles {
    fn run(self: Box<Self>, context: SourceContext) -> BoxFuture<'static, anyhow::Result<()>> {
        async move {
            context.report_started();
            let (offers, listed_at) = (self.0, OnceLock::new());
            let scanning =
                scans::run(&offers.listing, &context, offers.interval).inspect(|_| _ = listed_at.set(Instant::now()));
            let offering = offers.run(&context, &listed_at).map(|ended| ended.context("cannot use the ledger"));
            let (unread, ()) = tokio::try_join!(scanning, offering)?;
            let put_off = offers.problem.lock().take().filter(|_| context.is_once());
            if let Some(problem) = unread.or(put_off.map(|(_, problem)| problem)) {
                bail!(problem);
            }
            Ok(())
        }
        .boxed()
    }
}

impl Offers {
    /// Ends after a stop, or once the last scan's files have had their time to settle.
    async fn run(self: &Arc<Self>, context: &SourceContext, listed_at: &OnceLock<Instant>) -> io::Result<()> {
        let help = "The files that wait to settle, or are on their way.";
        let waiting = context.metrics().gauge("files_waiting", help, &[("step", context.name())]);
        let (mut batches, mut backoff, mut replayed_at) = (FuturesUnordered::new(), context.backoff(), None);
        let (lister, mut last_problem) = (&self.listing.lister, None);
        loop {
            let (is_stopping, is_full) = (context.stopping().is_cancelled(), self.listing.claim_count() >= MAX_CLAIMS);
            let has_replays = context.is_once() && context.has_replays()?;
            replayed_at = has_replays.then(Instant::now).or(replayed_at);
            let has_settled = |listed: &Instant| {
                lister.waiting() == 0 || replayed_at.unwrap_or(*listed).max(*listed).elapsed() > self.settle_time
            };
            let is_ending = is_stopping || !has_replays && listed_at.get().is_some_and(has_settled);
            waiting.set(lister.waiting() as i64);
            // A file that is put off comes again after `interval`, and its fault is over unless it shows again.
            match &*self.problem.lock() {
                Some((when, problem)) if last_problem.replace(*when) != Some(*when) => _ = backoff.failed(problem),
                Some((when, _)) if when.elapsed() / 2 > self.interval => backoff.succeeded(),
                _ => {}
            }
            let (listing, may_claim) = (self.listing.clone(), !is_stopping && !is_full && lister.waiting() > 0);
            let claims =
                if may_claim { blocking(move || listing.lister.claim(BATCH_FILES)).await? } else { Vec::new() };
            if !claims.is_empty() {
                self.listing.hold(&claims);
                batches.extend(into_batches(claims).into_iter().map(|batch| {
                    let (offers, context) = (self.clone(), context.clone());
                    tokio::spawn(async move { offers.deliver(&context, batch).await })
                }));
                continue;
            }
            if batches.is_empty() {
                self.sessions.close_idle();
                if is_ending {
                    return Ok(());
                }
            } else if is_ending || is_full || context.is_held() {
                context.flush_sinks();
            }
            tokio::select! {
                Some(ended) = batches.next() => ended??,
                () = tokio::time::sleep(POLL_INTERVAL) => {}
                () = context.out_of_time().cancelled() => return Ok(()),
            }
        }
    }

    /// Each batch has a lane of its own, since files have no order.
    async fn deliver(self: &Arc<Self>, context: &SourceContext, mut claims: Vec<Claim>) -> io::Result<()> {
        // `fetchFile` looks for itself, as it opens the file.
        if !self.is_only_fetched {
            let _slot = self.slots.acquire().await;
            claims = self.with_clerk(|clerk| clerk.keep_settled(&mut claims).map(|()| claims)).await?;
        }
        let (intake, mut lane) = (to_intake(&self.listing.directory, &claims), context.lane("files"));
        let admitted = context.stopping().run_until_cancelled(context.admit(&intake));
        let Some(permit) = admitted.await.filter(|_| !claims.is_empty()) else { return Ok(()) };
        lane.submit(permit, intake, ());
        lane.acked().await;
        // This needs no server, so a stop that runs out of time among the removals repeats nothing.
        let removals = self.with_clerk(|clerk| clerk.record(claims)).await?;
        if removals.is_empty() {
            return Ok(());
        }
        let _slot = self.slots.acquire().await;
        self.with_clerk(move |clerk| clerk.remove(&removals)).await
    }

    async fn with_clerk<T: Send + 'static>(self: &Arc<Self>, work: impl FnOnce(&mut Clerk) -> T + Send + 'static) -> T {
        let offers = self.clone();
        blocking(move || {
            let mut clerk = Clerk::new(&offers.listing, &offers.sessions, offers.interval);
            let result = work(&mut clerk);
            if let Some(problem) = clerk.problem {
                *offers.problem.lock() = Some((Instant::now(), problem));
            }
            result
        })
        .await
    }
}

fn into_batches(claims: Vec<Claim>) -> Vec<Vec<Claim>> {
    let (mut batches, mut bytes) = (Vec::<Vec<Claim>>::new(), 0u64);
    for claim in claims {
        bytes = bytes.saturating_add(claim.metadata.size);
        match batches.last_mut() {
            Some(batch) if bytes <= BATCH_FILE_BYTES => batch.push(claim),
            _ => {
                bytes = claim.metadata.size;
                batches.push(vec![claim]);
            }
        }
    }
    batches
}
