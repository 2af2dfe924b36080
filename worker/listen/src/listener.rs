//! Binds the sockets, runs them on threads of their own, and stops them.

use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use futures::FutureExt;
use futures::future::{BoxFuture, join_all};
use weirline_engine::{BATCH_MESSAGES, Queue, QueueLimits, QueueWriter, Source, SourceContext, now_millis};
use weirline_plan::actions::{Listen, Transport};
use weirline_repository::{Attribute, Chunk};

use crate::pool::Pool;
use crate::tls::Tls;
use crate::{accept, datagrams, socket};

pub struct Listener {
    settings: Listen,
    buffer_bytes: usize,
    tls: Option<Tls>,
}

/// What all of a listener's sockets share.
pub(crate) struct Shared {
    pub settings: Listen,
    pub context: SourceContext,
    pub queue: QueueWriter,
    pub pool: Pool,
    pub tls: Option<Tls>,
}

impl Shared {
    /// Completes a chunk that has just been received.
    pub fn stamp(&self, chunk: Chunk, attributes: &[Attribute]) -> Chunk {
        let fixed = self.settings.attributes.iter().map(|(name, value)| attribute(name, value.clone()));
        Chunk { received_millis: now_millis(), attributes: attributes.iter().cloned().chain(fixed).collect(), ..chunk }
    }
}

pub(crate) fn attribute(name: &str, value: impl Into<bytes::Bytes>) -> Attribute {
    Attribute { name: name.into(), value: value.into() }
}

impl Listener {
    /// `buffer_bytes` bounds what it holds in memory. `secrets` has a directory for each Secret.
    pub fn new(settings: Listen, buffer_bytes: usize, secrets: &Path) -> anyhow::Result<Listener> {
        let tls =
            if let Transport::Tcp(connections, _) = &settings.transport { connections.tls.as_ref() } else { None };
        let tls = tls.map(|tls| Tls::load(tls, secrets)).transpose()?;
        Ok(Listener { settings, buffer_bytes, tls })
    }

    async fn listen(self, context: SourceContext) -> anyhow::Result<()> {
        let Listener { settings, buffer_bytes, tls } = self;
        let max_batch_messages = settings.max_batch_messages.map_or(BATCH_MESSAGES, |count| count.get() as usize);
        let limits = QueueLimits { max_bytes: settings.max_queue_bytes, max_batch_messages };
        let queue = Queue::open(&context, limits).context("cannot open the queue")?;
        if context.is_once() {
            return queue.feed().await;
        }
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let threads = settings.concurrency.map_or(cores.div_ceil(4), |count| count.get() as usize);
        let (writer, pool) = (queue.writer(buffer_bytes / 2)?, Pool::new(buffer_bytes / 2));
        let shared = Arc::new(Shared { settings, context, queue: writer, pool, tls });
        let (step, port) = (shared.context.name(), shared.settings.port);

        let receivers = if let Transport::Udp = shared.settings.transport {
            let sockets =
                socket::bind_udp(&shared, threads).with_context(|| format!("cannot listen on UDP port {port}"))?;
            let receive = |socket| (shared.clone(), socket);
            let receivers = sockets.into_iter().map(receive);
            receivers
                .map(|(shared, socket)| tokio::task::spawn_blocking(move || datagrams::receive(&shared, &socket)))
                .collect()
        } else {
            let socket = socket::bind_tcp(&shared).with_context(|| format!("cannot listen on TCP port {port}"))?;
            let shared = shared.clone();
            vec![tokio::task::spawn_blocking(move || {
                let mut runtime = tokio::runtime::Builder::new_multi_thread();
                let runtime = runtime.worker_threads(threads).thread_name("listen").enable_all().build()?;
                runtime.block_on(runtime.spawn(accept::serve(shared, socket)))?
            })]
        };
        tracing::info!(step, port, "listening");
        shared.context.report_started();
        let receive = async {
            let outcomes = join_all(receivers.into_iter().map(async |receiver| {
                // Without this the listener would go on looking alive.
                receiver.await?.inspect_err(|_| shared.context.stopping().cancel())
            }));
            let outcome: std::io::Result<()> = outcomes.await.into_iter().collect();
            shared.queue.sync().await;
            outcome.context("cannot receive")
        };
        let (fed, received) = tokio::join!(queue.feed(), receive);
        received.and(fed)
    }
}

impl Source for Listener {
    fn run(self: Box<Self>, context: SourceContext) -> BoxFuture<'static, anyhow::Result<()>> {
        self.listen(context).boxed()
    }

    fn has_queue(&self) -> bool {
        true
    }
}
