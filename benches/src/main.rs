//! Runs a workload in Weirline and in its peers, checks each output, and prints a table.

mod classic;
mod floor;
mod fusion;
mod kafka_to_hbase;
mod latency;
mod lines;
mod listing;
mod measure;
mod nifi;
mod payments;
mod report;
mod steps;
mod syslog;
mod udp;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

/// The floors have the allocator that the worker has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the benchmarks beside their peers. A subcommand is a floor, which they start themselves.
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
    /// Run only the engines or steps whose name contains this
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// Where NiFi's jars are kept
    #[arg(long, hide = true, default_value = ".")]
    cache: PathBuf,
    #[command(subcommand)]
    floor: Option<floor::Floor>,
}

impl Options {
    fn wants(&self, name: &str) -> bool {
        let is_named = |part: &String| name.contains(part);
        !self.without.iter().any(is_named) && (self.only.is_empty() || self.only.iter().any(is_named))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Workload {
    KafkaToHbase,
    Classic,
    Fusion,
    Steps,
    Syslog,
    Tcp,
    Udp,
    Latency,
    Listing,
}

fn main() {
    let options = Options::parse();
    if let Some(floor) = options.floor {
        return floor.run();
    }
    for workload in if options.workloads.is_empty() { Workload::value_variants() } else { &options.workloads } {
        match workload {
            Workload::KafkaToHbase => kafka_to_hbase::run(&options),
            Workload::Classic => classic::run(&options),
            Workload::Fusion => fusion::run(&options),
            Workload::Steps => steps::run(&options),
            Workload::Syslog => syslog::run(&options),
            Workload::Tcp => syslog::run_unparsed(&options),
            Workload::Udp => udp::run(),
            Workload::Latency => latency::run(),
            Workload::Listing => listing::run(&options),
        }
    }
}
