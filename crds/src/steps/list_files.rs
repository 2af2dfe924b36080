use std::num::NonZeroU8;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Duration, Size};

/// Makes a message for each file of a tree that is new or has changed, once it has stopped changing. The content is the
/// file's path below `directory`, as is `file.path`. Also sets `filename`, `path`, `absolute.path`, `file.size` and
/// `file.lastModifiedTime`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListFiles {
    /// An `sftp` service. Left out, it is the local disk, which on a cluster must be one of `workers.volumes`.
    pub service: Option<String>,
    /// The top of the tree.
    pub directory: String,
    /// Patterns for a file's whole path below `directory`, such as `**/*.csv`. Left out, every file is taken.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub include: Vec<String>,
    /// Patterns for files and directories to leave out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exclude: Vec<String>,
    /// Leaves out the directories that are named for an old date.
    pub date_partitions: Option<DatePartitions>,
    pub min_size: Option<Size>,
    pub max_size: Option<Size>,
    /// Also takes hidden names, and those that uploads have until they are renamed into place.
    #[serde(default)]
    pub include_hidden: bool,
    /// Follows symbolic links, which are otherwise left out.
    #[serde(default)]
    pub follow_links: bool,
    /// The time from the end of one listing to the start of the next. The default is `10s`.
    pub interval: Option<Duration>,
    /// How long a file must stay unchanged. The default is twice `interval`, and under `--once` at most `5s`.
    pub settle_time: Option<Duration>,
    /// How many directories are read at once, each over its own connection. The default is 4.
    pub concurrency: Option<NonZeroU8>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DatePartitions {
    /// How the directories are named, such as `yyyyMMdd` or `yyyy/MM/dd`.
    pub format: String,
    /// How far back to look, from the start of the last complete listing.
    pub look_back: Duration,
    /// Such as `Europe/Berlin`. The default is UTC.
    pub time_zone: Option<String>,
}
