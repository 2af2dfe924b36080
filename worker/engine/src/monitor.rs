use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use weirline_repository::{Repository, Selection};

use crate::engine::Flow;
use crate::{Metrics, SourceContext};

/// Looks at a running engine, and acts on it.
#[derive(Clone)]
pub struct Monitor {
    pub(crate) flow: Arc<Flow>,
    pub(crate) sources: Vec<SourceContext>,
}

impl Monitor {
    pub fn is_ready(&self) -> bool {
        !self.is_stopping() && self.sources.iter().all(|source| source.inner.has_started.load(Ordering::Relaxed))
    }

    pub fn is_stopping(&self) -> bool {
        self.flow.stopping.is_cancelled()
    }

    pub fn metrics(&self) -> &Metrics {
        &self.flow.metrics
    }

    pub fn repository(&self) -> &Repository {
        &self.flow.repository
    }

    /// Stops intake, waits for the acks, and commits.
    pub fn stop(&self) {
        self.flow.stopping.cancel();
    }

    /// Sends dead letters through the flow again, from their source. Those whose source has left it stay.
    /// This blocks on the disk, and returns their count.
    pub fn replay(&self, selection: &Selection) -> io::Result<u64> {
        let replayed = self.flow.repository.replay(selection, |source| {
            let name = self.flow.renames.get(source).map_or(source, String::as_str);
            self.sources
                .iter()
                .any(|known| known.name() == name && !known.inner.route.leads_nowhere())
                .then(|| name.into())
        });
        self.sources.iter().for_each(|source| source.inner.replays.notify_one());
        self.flow.dead_letters.publish_count();
        replayed
    }

    /// This blocks on the disk, and returns their count.
    pub fn discard(&self, selection: &Selection) -> io::Result<u64> {
        let discarded = self.flow.repository.dead_letters().discard(selection);
        self.flow.dead_letters.publish_count();
        discarded
    }
}
