//! Runs the real `weirline` binary against real servers, and judges it with those servers' own clients.
//!
//! Everything here panics when it fails, and each server stops when it is dropped.

mod certificates;
mod cluster;
mod flow;
mod hbase;
mod kafka;
mod metrics;
pub mod payments;
mod process;
mod registry;
mod rsyslog;
mod server;
mod sshd;
mod support;
mod worker;

pub use certificates::Authority;
pub use cluster::Cluster;
pub use flow::{Flow, Run};
pub use hbase::{HBase, Rows};
pub use kafka::Kafka;
pub use metrics::{Metrics, http};
pub use process::Process;
pub use registry::Registry;
pub use rsyslog::Rsyslog;
pub use server::Host;
pub use sshd::Sshd;
pub use support::{files_in, free_ports, has_tool, output_of, peer, root, send, skip, wait_for};
pub use worker::Worker;

/// Leaves the test unless the condition holds. In CI, that fails it.
#[macro_export]
macro_rules! require {
    ($condition:expr, $reason:expr) => {
        if !$condition {
            assert!(std::env::var_os("CI").is_none(), "in CI no test may skip: {}", $reason);
            return $crate::skip($reason);
        }
    };
}

/// Leaves the test unless Kafka and HBase can be started.
#[macro_export]
macro_rules! require_servers {
    () => {
        $crate::require!(["javac", "mvn"].into_iter().all($crate::has_tool), "it needs a JDK and Maven");
    };
}
