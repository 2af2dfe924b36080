//! Starts the sources, and stops them in order.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Context;
use parking_lot::Mutex;
use tokio::runtime::{Handle, Runtime};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use weirline_repository::Repository;

use crate::context::SourceState;
use crate::durable::DeadLetters;
use crate::{Budget, Graph, Metrics, Source, SourceContext};

/// After the grace period, sources have this long to commit what was acked.
const COMMIT_TIME: Duration = Duration::from_secs(3);

pub struct Options {
    pub budget: Budget,
    pub threads: usize,
    /// Each source takes what is there now, and ends.
    pub once: bool,
    /// How long a stop waits for the sinks.
    pub grace: Duration,
}

/// What all the sources share.
pub(crate) struct Flow {
    pub compute: Handle,
    pub repository: Repository,
    pub dead_letters: DeadLetters,
    pub metrics: Arc<Metrics>,
    pub once: bool,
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
    grace: Duration,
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

/// Looks at a running engine, and can stop it.
#[derive(Clone)]
pub struct Monitor {
    flow: Arc<Flow>,
    sources: Vec<SourceContext>,
}

impl Monitor {
    pub fn is_ready(&self) -> bool {
        !self.is_stopping() && self.sources.iter().all(|source| source.inner.has_started.load(Ordering::Relaxed))
    }

    pub fn is_stopping(&self) -> bool {
        self.flow.stopping.is_cancelled()
    }

    pub fn metrics(&self) -> &Metrics {
        &self.flow.metrics
    }

    /// Stops intake, waits for the acks, and commits.
    pub fn stop(&self) {
        self.flow.stopping.cancel();
    }
}

impl Engine {
    pub fn new(
        graph: Graph,
        repository: Repository,
        metrics: Arc<Metrics>,
        options: Options,
    ) -> anyhow::Result<Engine> {
        let dead_letters = DeadLetters::open(&repository, &metrics).context("cannot open the dead letters")?;
        let mut pool = tokio::runtime::Builder::new_multi_thread();
        // A task here computes for a millisecond or so, so sockets are looked at after every few.
        let pool =
            pool.worker_threads(options.threads).thread_name("compute").event_interval(4).enable_all().build()?;
        metrics.gauge("memory_budget_bytes", "The bound on the worker's memory.", &[]).set(options.budget.bytes as i64);
        let routes = graph.into_routes(&metrics);
        let gauges = routes.iter().map(|(_, route)| {
            let labels = [("step", &*route.stages[route.source].name)];
            metrics.gauge("memory_batches_bytes", "Memory held by the source's batches in flight.", &labels)
        });
        let accounts = options.budget.divide(gauges.collect());

        let (stopping, out_of_time, first_error) = Default::default();
        let (compute, once) = (pool.handle().clone(), options.once);
        let flow =
            Arc::new(Flow { compute, repository, dead_letters, metrics, once, stopping, out_of_time, first_error });
        let sources = routes.into_iter().zip(accounts).map(|((source, route), account)| {
            let state = SourceState { flow: flow.clone(), route, account, has_started: false.into() };
            (source, SourceContext { inner: Arc::new(state) })
        });
        Ok(Engine { sources: sources.collect(), flow, compute: ComputePool(Some(pool)), grace: options.grace })
    }

    pub fn monitor(&self) -> Monitor {
        Monitor { flow: self.flow.clone(), sources: self.sources.iter().map(|(_, context)| context.clone()).collect() }
    }

    /// Runs the sources on the caller's runtime, until all have ended.
    pub async fn run(self) -> anyhow::Result<()> {
        let Engine { flow, sources, compute: _compute, grace } = self;
        let mut running = JoinSet::new();
        for (source, context) in sources {
            running.spawn(async move {
                if let Err(error) = source.run(context.clone()).await {
                    context.inner.flow.fail(error.context(format!("the step `{}` failed", context.name())));
                }
                context.report_started();
            });
        }
        let out_of_time = async {
            flow.stopping.cancelled().await;
            if tokio::time::timeout(grace, flow.out_of_time.cancelled()).await.is_err() {
                tracing::warn!("the grace period is over; what is unconfirmed stays with its source");
                flow.out_of_time.cancel();
            }
            tokio::time::sleep(COMMIT_TIME).await;
        };
        tokio::select! {
            _ = running.join_all() => {}
            () = out_of_time => tracing::warn!("a source did not commit in time, so some messages may come again"),
        }
        flow.first_error.lock().take().map_or(Ok(()), Err)
    }
}
