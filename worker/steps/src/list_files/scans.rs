//! Walks the tree again and again.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use weirline_engine::SourceContext;

use super::Listing;
use crate::file_service::blocking;

/// Until the flow stops, or under `--once` for one scan. Returns what the last scan could not read.
pub(super) async fn run(
    listing: &Arc<Listing>,
    context: &SourceContext,
    interval: Duration,
) -> anyhow::Result<Option<String>> {
    let (step, metrics, mut backoff) = (context.name(), context.metrics(), context.backoff());
    let gauge = |name, help| metrics.gauge(name, help, &[("step", step)]);
    let files = gauge("listed_files", "The files that the latest listing took.");
    let directories = gauge("listed_directories", "The directories that the latest listing read.");
    let mut has_logged_loops = false;
    loop {
        let (listing, stopping, started) = (listing.clone(), context.stopping().clone(), Instant::now());
        // A server that hangs must not hold up a stop.
        let scanning = blocking(move || listing.lister.scan(&|| stopping.is_cancelled()));
        let Some(scan) = context.stopping().run_until_cancelled(scanning).await else { return Ok(None) };
        let scan = scan.context("cannot use the ledger")?;
        tracing::debug!(step, scan.directories, scan.files, scan.new_files, took = ?started.elapsed(), "listed");
        files.set(scan.files as i64);
        directories.set(scan.directories as i64);
        if let Some(link) = scan.loops.first().filter(|_| !std::mem::replace(&mut has_logged_loops, true)) {
            tracing::warn!(step, %link, "a link leads in a loop, and is not followed");
        }
        let problem = scan.problems.first().cloned();
        match &problem {
            _ if context.is_once() => return Ok(problem),
            Some(problem) => _ = backoff.failed(problem),
            None => backoff.succeeded(),
        }
        context.stopping().run_until_cancelled(tokio::time::sleep(interval)).await;
        if context.stopping().is_cancelled() {
            return Ok(None);
        }
    }
}
