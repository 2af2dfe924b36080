use std::io::{self, IsTerminal};

use tracing_subscriber::EnvFilter;
use weirline_steps::LogOutput;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

/// `WEIRLINE_LOG` chooses what is logged, as in `debug` or `info,librdkafka=debug`.
pub fn start(format: LogFormat) {
    let filter =
        EnvFilter::try_from_env("WEIRLINE_LOG").unwrap_or_else(|_| EnvFilter::new("info,zookeeper_client=error"));
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(|| LogOutput).with_target(false);
    match format {
        LogFormat::Text => logs.with_ansi(io::stderr().is_terminal()).init(),
        LogFormat::Json => logs.json().flatten_event(true).init(),
    }
}
