use std::{fmt, io};

/// Why a call failed as a whole. Each may pass, or be mended on the cluster, so the caller can try again.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read HBase's location from ZooKeeper at {quorum}: {cause}")]
    ZooKeeper { quorum: String, cause: String },
    #[error("cannot reach the region server {server}: {cause}")]
    Connection { server: String, cause: io::Error },
    #[error("the region server {server} answered {exception}")]
    Remote { server: String, exception: Exception },
    #[error("the table {0} does not exist")]
    NoTable(String),
    #[error("a region of the table {0} is not being served")]
    RegionOffline(String),
}

/// A Java exception that a server sent.
#[derive(Clone, Debug)]
pub struct Exception {
    class: String,
    message: String,
}

impl Exception {
    pub(crate) fn new(qualified_class: &str, stack_trace: &str) -> Exception {
        let first_line = stack_trace.lines().next().unwrap_or_default();
        let message = first_line.trim_start_matches(qualified_class).trim_start_matches(':').trim();
        let class = qualified_class.rsplit('.').next().unwrap_or_default();
        Exception { class: class.into(), message: message.chars().take(500).collect() }
    }

    /// The update itself is at fault. HBase also tells clients not to retry for a missing family or a denied access,
    /// but those can be mended.
    pub(crate) fn blames_the_update(&self) -> bool {
        match self.class.as_str() {
            "FailedSanityCheckException" | "ConstraintException" => true,
            "DoNotRetryIOException" => self.message.contains("exceeds limit"),
            _ => false,
        }
    }

    /// The region is where we think it is, and needs time.
    pub(crate) fn is_overload(&self) -> bool {
        ["RegionTooBusyException", "CallQueueTooBigException", "CallDroppedException", "RpcThrottlingException"]
            .contains(&self.class.as_str())
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.class, self.message)
    }
}
