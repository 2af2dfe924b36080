use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, ensure};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use weirline_crds::{Duration, Size};
use weirline_engine::{Budget, Engine, Metrics, Monitor, Options};
use weirline_repository::Repository;
use weirline_steps::Surroundings;

use super::DEFAULT_ADMIN;
use crate::admin::Audience;
use crate::flow_file::FlowArguments;
use crate::logging::{self, LogFormat};
use crate::{admin, summary};

const MAX_DEAD_LETTER_BYTES: u64 = 1 << 30;
const MADE_DEAD_LETTERS: u8 = 3;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    flow: FlowArguments,
    /// The repository, which holds queues and dead letters [default: ~/.local/state/weirline/FLOW-NAME]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Holds each Secret as a directory, with a file for each key
    #[arg(long, value_name = "DIR", default_value = "secrets")]
    secrets: PathBuf,
    /// Where to serve metrics, probes and the other commands [default: 127.0.0.1:9600, or nowhere with --once]
    #[arg(long, value_name = "ADDRESS", env = "WEIRLINE_ADMIN")]
    admin: Option<String>,
    /// A further address that serves only metrics and probes
    #[arg(long, value_name = "ADDRESS")]
    metrics: Option<String>,
    /// Deliver what is there now, print a summary, and exit: with 0, or with 3 if there were dead letters
    #[arg(long)]
    once: bool,
    /// The bound on the process's memory
    #[arg(long, value_name = "SIZE", default_value_t = Size(Budget::DEFAULT_BYTES as u64))]
    memory: Size,
    /// How long a stop waits for the sinks
    #[arg(long, value_name = "DURATION", default_value = "25s")]
    grace: Duration,
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
}

pub fn execute(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let started = Instant::now();
    logging::start(arguments.log_format);
    let plan = arguments.flow.compile()?;
    let budget = Budget { bytes: arguments.memory.0 as usize };
    ensure!(budget.bytes >= Budget::MIN_BYTES, "--memory must be at least {}", Size(Budget::MIN_BYTES as u64));
    let data = arguments.data.clone().map_or_else(|| default_data(&plan.name), Ok)?;
    let repository = Repository::open(&data).context("cannot use the data directory; --data chooses another")?;
    if !arguments.once {
        tracing::info!(flow = plan.name, data = %data.display(), "starting");
    }
    if plan.is_suspended {
        tracing::warn!("the flow is suspended, so nothing is processed");
    }
    // The usual 1,024 would be the limit on connections.
    let (_, most_files) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, most_files, most_files)?;

    let max_dead_letter_bytes = plan.workers.storage.as_ref().and_then(|storage| storage.max_dead_letter_bytes);
    let options = Options {
        budget,
        threads: std::thread::available_parallelism()?.get(),
        once: arguments.once,
        grace: arguments.grace.0,
        is_suspended: plan.is_suspended,
        max_dead_letter_bytes: max_dead_letter_bytes.map_or(MAX_DEAD_LETTER_BYTES, |size| size.0),
    };
    let metrics = Metrics::new(&plan.name);
    let surroundings = Surroundings {
        metrics: &metrics,
        budget,
        secrets: &arguments.secrets,
        repository: &data,
        is_once: arguments.once,
    };
    let graph = weirline_steps::build(plan, &surroundings)?;
    let engine = Engine::new(graph, repository, metrics.clone(), options)?;
    let monitor = engine.monitor();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(serve(engine, arguments));
    // A thread may be stuck on a broker or a pipe.
    runtime.shutdown_background();
    outcome?;

    if monitor.is_stopping() {
        ensure!(!arguments.once, "stopped before all was delivered");
        return Ok(ExitCode::SUCCESS);
    }
    let steps = metrics.step_counts();
    summary::print(&steps, started.elapsed(), &data);
    Ok(if steps.iter().any(|step| step.dead_letters > 0) { MADE_DEAD_LETTERS.into() } else { ExitCode::SUCCESS })
}

/// It does not depend on the working directory, so a backlog is found again from anywhere.
fn default_data(flow: &str) -> anyhow::Result<PathBuf> {
    let configured = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let state = configured.or_else(|| Some(std::env::home_dir()?.join(".local/state")));
    Ok(state.context("there is no home directory; give --data")?.join("weirline").join(flow))
}

async fn serve(engine: Engine, arguments: &Arguments) -> anyhow::Result<()> {
    let admin = arguments.admin.as_deref().or((!arguments.once).then_some(DEFAULT_ADMIN));
    let servers =
        [(admin, "--admin", Audience::Administrators), (arguments.metrics.as_deref(), "--metrics", Audience::Scrapers)];
    for (address, option, audience) in servers {
        let Some(address) = address else { continue };
        let listener = TcpListener::bind(address).await;
        let listener =
            listener.with_context(|| format!("cannot listen on {address}; {option} chooses another address"))?;
        tokio::spawn(admin::serve(listener, engine.monitor(), audience));
    }
    let monitor = engine.monitor();
    tokio::select! {
        biased;
        error = stop_on_signal(&monitor) => error,
        outcome = engine.run() => outcome,
    }
}

/// Returns only at a second signal, which skips the rest of the grace period.
async fn stop_on_signal(monitor: &Monitor) -> anyhow::Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    loop {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        ensure!(!monitor.is_stopping(), "stopped without waiting for the sinks");
        tracing::info!("stopping");
        monitor.stop();
    }
}
