//! Scans a tree, claims its files from the ledger, and records what became of each once its message is acked.

mod clerk;
mod listing;
mod messages;
mod scans;
mod source;

use std::path::{Path, PathBuf};

pub(crate) use listing::{Fate, Listing, Removal, Taking};
pub(crate) use messages::FILE_PATH;
pub(crate) use source::ListFiles;

/// Where a repository keeps the ledger of a `listFiles` step.
pub fn ledger_path(repository: &Path, step: &str) -> PathBuf {
    repository.join("ledger").join(format!("{step}.redb"))
}
