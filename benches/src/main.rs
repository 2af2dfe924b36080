//! Runs a workload in Weirline and in its peers, checks each output, and prints a table.

mod kafka_to_hbase;
mod latency;
mod lines;
mod measure;
mod nifi;
mod report;
mod syslog;
mod udp;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

/// Runs the benchmarks beside their peers.
#[derive(Parser)]
pub struct Options {
    /// Left out, all are run
    workloads: Vec<Workload>,
    /// How many records each run reads, in place of the workload's own count
    #[arg(long)]
    records: Option<u64>,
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Workload {
    KafkaToHbase,
    Syslog,
    Tcp,
    Udp,
    Latency,
}

fn main() {
    let options = Options::parse();
    for workload in if options.workloads.is_empty() { Workload::value_variants() } else { &options.workloads } {
        match workload {
            Workload::KafkaToHbase => kafka_to_hbase::run(&options),
            Workload::Syslog => syslog::run(&options),
            Workload::Tcp => syslog::run_unparsed(&options),
            Workload::Udp => udp::run(),
            Workload::Latency => latency::run(),
        }
    }
}
