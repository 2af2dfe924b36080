//! Starts the sources, and stops them in order.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use parking_lot::Mutex;
use tokio::runtime::{Handle, Runtime};
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use weirline_repository::{CrashWatch, Repository};

use crate::context::SourceState;
use crate::durable::{DeadLetters, inherit_queues, replay};
use crate::graph::Stage;
use crate::pace::Pace;
use crate::{Budget, Graph, Metrics, Monitor, Source, SourceContext};

/// After the grace period, sources have this long to commit what was acked.
const COMMIT_TIME: Duration = Duration::from_secs(3);

pub struct Options {
    pub budget: Budget,
    pub threads: usize,
    /// Each source takes what is there now, and ends.
    pub once: bool,
    /// How long a stop waits for the sinks.
    pub grace: Duration,
    /// Nothing is processed, and queues only fill.
    pub is_suspended: bool,
    pub max_dead_letter_bytes: u64,
}

/// What all the sources share.
pub(crate) struct Flow {
    pub compute: Handle,
    pub repository: Arc<Repository>,
    pub crash_watch: CrashWatch,
    pub dead_letters: DeadLetters,
    pub metrics: Arc<Metrics>,
    pub options: Options,
    /// The present name of each source that has been renamed.
    pub renames: HashMap<String, String>,
    pub stopping: CancellationToken,
    pub out_of_time: CancellationToken,
    first_error: Mutex<Option<anyhow::Error>>,
}

impl Flow {
    /// Stops in order, and makes the run end with `error`.
    fn fail(&self, error: anyhow::Error) {
        self.first_error.lock().get_or_insert(error);
        self.stopping.cancel();
    }

    /// For when a batch will never be acked, so that waiting is pointless.
    pub fn abort(&self, error: anyhow::Error) {
        self.fail(error);
        self.out_of_time.cancel();
    }
}

pub struct Engine {
    flow: Arc<Flow>,
    sources: Vec<(Box<dyn Source>, SourceContext)>,
    compute: ComputePool,
}

/// A plain runtime cannot be dropped inside another.
struct ComputePool(Option<Runtime>);

impl Drop for ComputePool {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

impl Engine {
    pub fn new(
        mut graph: Graph,
        repository: Repository,
        metrics: Arc<Metrics>,
        options: Options,
    ) -> anyhow::Result<Engine> {
        let repository = Arc::new(repository);
        let renames = inherit_queues(&mut graph, &repository).context("cannot take over the repository's queues")?;
        let dead_letters = DeadLetters::start(repository.clone(), &metrics, options.max_dead_letter_bytes)?;
        let mut pool = tokio::runtime::Builder::new_multi_thread();
        // A task here computes for a millisecond or so, so sockets are looked at after every few.
        let pool =
            pool.worker_threads(options.threads).thread_name("compute").event_interval(4).enable_all().build()?;
        metrics.gauge("memory_budget_bytes", "The bound on the worker's memory.", &[]).set(options.budget.bytes as i64);
        let routes = graph.into_routes(&metrics);
        let gauges = routes.iter().map(|(_, route)| {
            let labels = [("step", route.name())];
            metrics.gauge("memory_batches_bytes", "Memory held by the source's batches in flight.", &labels)
        });
        let accounts = options.budget.divide(gauges.collect());

        let (stopping, out_of_time, first_error) = Default::default();
        let (compute, crash_watch) = (pool.handle().clone(), repository.crash_watch());
        let flow = Arc::new(Flow {
            compute,
            repository,
            crash_watch,
            dead_letters,
            metrics,
            options,
            renames,
            stopping,
            out_of_time,
            first_error,
        });
        let ends: Vec<_> = routes.iter().map(|(_, route)| (route.order.clone(), CancellationToken::new())).collect();
        let sources = routes.into_iter().zip(accounts).zip(&ends).map(|(((source, route), account), (_, ended))| {
            let feeding = ends.iter().filter(|(order, _)| order[1..].contains(&route.source));
            let (feeders, ended) = (feeding.map(|(_, ended)| ended.clone()).collect(), ended.clone());
            let (flow, has_started, replays) = (flow.clone(), false.into(), Notify::new());
            let pace = route.has_slow_step().then(Pace::new);
            let state = SourceState { flow, route, account, pace, has_started, replays, ended, feeders };
            (source, SourceContext { inner: Arc::new(state) })
        });
        Ok(Engine { sources: sources.collect(), flow, compute: ComputePool(Some(pool)) })
    }

    pub fn monitor(&self) -> Monitor {
        Monitor { flow: self.flow.clone(), sources: self.sources.iter().map(|(_, context)| context.clone()).collect() }
    }

    /// Runs the sources on the caller's runtime, until all have ended.
    pub async fn run(self) -> anyhow::Result<()> {
        let Engine { flow, sources, compute: _compute } = self;
        let (mut running, stages) =
            (JoinSet::new(), sources.first().map(|(_, first)| first.inner.route.stages.clone()));
        for (source, context) in sources {
            running.spawn(run_source(source, context));
        }
        let out_of_time = async {
            flow.stopping.cancelled().await;
            if tokio::time::timeout(flow.options.grace, flow.out_of_time.cancelled()).await.is_err() {
                tracing::warn!("the grace period is over; what is unconfirmed stays with its source");
                flow.out_of_time.cancel();
            }
            tokio::time::sleep(COMMIT_TIME).await;
        };
        tokio::select! {
            _ = running.join_all() => {
                let sinks = stages.iter().flat_map(|stages| stages.iter().filter_map(Stage::sink));
                sinks.filter_map(|sink| sink.close().err()).for_each(|error| flow.fail(error));
            }
            () = out_of_time => tracing::warn!("a source did not commit in time, so some messages may come again"),
        }
        flow.first_error.lock().take().map_or(Ok(()), Err)
    }
}

/// Runs a source, and beside it the replay of its dead letters.
async fn run_source(source: Box<dyn Source>, context: SourceContext) {
    let (flow, has_ended) = (&context.inner.flow, CancellationToken::new());
    let note = |outcome: anyhow::Result<()>| {
        if let Err(error) = outcome {
            flow.fail(error.context(format!("the step `{}` failed", context.name())));
        }
    };
    let run = async {
        if flow.options.is_suspended && !source.has_queue() {
            context.report_started();
            if !context.is_once() {
                flow.stopping.cancelled().await;
            }
        } else {
            note(source.run(context.clone()).await);
            context.report_started();
        }
        has_ended.cancel();
    };
    tokio::join!(run, async { note(replay(&context, &has_ended).await) });
    context.inner.ended.cancel();
}
