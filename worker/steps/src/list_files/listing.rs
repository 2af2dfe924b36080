//! What a `listFiles` shares with its `fetchFile`.

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;
use weirline_files::{Kind, Metadata, Service};
use weirline_listing::{Claim, Lister, Report};

use crate::file_service::blocking;

pub(crate) struct Listing {
    pub(super) lister: Lister,
    pub service: Arc<dyn Service>,
    pub directory: Vec<u8>,
    /// The files whose messages are in the flow, by path.
    claims: Mutex<HashMap<Vec<u8>, (Claim, Fate)>>,
}

/// What is to be recorded of a file if its message is acked.
pub(crate) enum Fate {
    /// Its message went elsewhere than to a `fetchFile`.
    NotFetched,
    /// With how many of its messages are acked.
    Interrupted(u64),
    /// Likewise, and why it is to be tried later.
    PutOff(u64, String),
    Delivered(Option<Removal>),
    Changed(Metadata),
    Gone,
    Failed,
}

#[derive(Clone)]
pub(crate) enum Removal {
    /// A directory.
    MoveTo(Vec<u8>),
    Delete,
}

impl Fate {
    /// Of a file that is not as it was listed.
    pub fn of_changed(now: Metadata) -> Fate {
        if now.kind == Kind::File { Fate::Changed(now) } else { Fate::Gone }
    }
}

pub(crate) enum Taking {
    Unread {
        metadata: Metadata,
        position: u64,
    },
    /// Only its removal is left to do.
    Delivered,
    /// The message is a copy, which came by another branch.
    Taken,
    /// Its failure is not in the ledger yet, and would undo a replay.
    Failing,
    /// The message is a dead letter that is being replayed.
    Unclaimed,
}

impl Listing {
    pub(super) fn new(lister: Lister, service: Arc<dyn Service>, directory: Vec<u8>) -> Listing {
        Listing { lister, service, directory, claims: Mutex::default() }
    }

    pub(super) fn claim_count(&self) -> usize {
        self.claims.lock().len()
    }

    pub(super) fn hold(&self, claims: &[Claim]) {
        self.claims.lock().extend(claims.iter().map(|claim| (claim.path.clone(), (claim.clone(), Fate::NotFetched))));
    }

    pub(super) fn release(&self, claim: &Claim) -> Fate {
        self.claims.lock().remove(&claim.path).expect("the ledger has one claim for a path").1
    }

    pub fn take(&self, path: &[u8]) -> Taking {
        match self.claims.lock().get_mut(path) {
            None => Taking::Unclaimed,
            Some((claim, Fate::NotFetched)) if claim.is_delivered => Taking::Delivered,
            Some((Claim { metadata, position, .. }, fate @ Fate::NotFetched)) => {
                *fate = Fate::Interrupted(*position);
                Taking::Unread { metadata: *metadata, position: *position }
            }
            Some((_, Fate::Failed)) => Taking::Failing,
            Some(_) => Taking::Taken,
        }
    }

    pub fn settle(&self, path: &[u8], fate: Fate) {
        if let Some((_, old)) = self.claims.lock().get_mut(path) {
            *old = fate;
        }
    }

    /// If it fails, more is read again after a crash, and the file's last report shows the cause.
    pub async fn save_progress(self: &Arc<Self>, path: Vec<u8>, position: u64) {
        let listing = self.clone();
        _ = blocking(move || listing.lister.report(&[(path, Report::Progress(position))])).await;
    }

    pub async fn offer_again(self: &Arc<Self>, path: Vec<u8>) -> Result<(), String> {
        let listing = self.clone();
        match blocking(move || listing.lister.reingest(&path)).await {
            Ok(true) => Ok(()),
            Ok(false) => Err("the file is no longer listed".into()),
            Err(error) => Err(format!("cannot use the ledger: {error}")),
        }
    }
}
