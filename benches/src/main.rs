//! Runs a workload in Weirline and in its peers, checks each output, and prints a table.

mod kafka_to_hbase;
mod measure;
mod nifi;
mod report;

use std::path::PathBuf;

use clap::Parser;

/// Runs the benchmarks beside their peers.
#[derive(Parser)]
pub struct Options {
    /// How many records each run reads
    #[arg(long, default_value_t = 1_000_000)]
    records: u64,
    /// How often each engine runs. The table gives the median and the range
    #[arg(long, default_value_t = 3)]
    runs: usize,
    /// Leave out the engines whose name contains this, such as NiFi
    #[arg(long, value_name = "TEXT")]
    without: Vec<String>,
    /// Where NiFi's jars are kept
    #[arg(long, hide = true)]
    cache: PathBuf,
}

fn main() {
    kafka_to_hbase::run(&Options::parse());
}
