//! Queues that no listener writes to: those of replayed dead letters, and those that an earlier flow left behind.

use std::collections::{BTreeMap, HashMap};
use std::io;

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio_util::sync::CancellationToken;
use weirline_repository::{REPLAY_SUFFIX, Repository};

use super::feed::Until;
use super::{Queue, QueueLimits};
use crate::{Graph, Node, Output, Source, SourceContext, Unread, Work};

/// Moves the queues of renamed sources, and adds a node for each source that has gone and left messages.
/// Returns the present name of each renamed source.
pub(crate) fn inherit_queues(graph: &mut Graph, repository: &Repository) -> io::Result<HashMap<String, String>> {
    let (mut renames, mut owned) = (HashMap::new(), Vec::new());
    for Node { name, renamed_from, work, .. } in &graph.0 {
        let (Work::Source(source, _) | Work::Relay(_, source, _)) = work else { continue };
        for suffix in source.has_queue().then_some("").into_iter().chain([REPLAY_SUFFIX]) {
            owned.push(format!("{name}{suffix}"));
            if let Some(old) = renamed_from {
                repository.rename_queue(&format!("{old}{suffix}"), &format!("{name}{suffix}"))?;
            }
        }
        renames.extend(renamed_from.clone().map(|old| (old, name.clone())));
    }

    let mut orphans = BTreeMap::<String, Vec<String>>::new();
    for queue in repository.queue_names()?.into_iter().filter(|queue| !owned.contains(queue)) {
        if repository.queue(&queue)?.backlog().bytes > 0 {
            orphans.entry(queue.trim_end_matches(REPLAY_SUFFIX).into()).or_default().push(queue);
        }
    }
    for (name, queues) in orphans {
        tracing::warn!(step = name, "this listener has left the flow, so its queue becomes dead letters");
        let outputs =
            ["failure", "success"].map(|name| Output { name: name.into(), unread: Unread::DeadLetters }).into();
        let work = Work::Source(Box::new(Orphan { queues }), None);
        graph.0.push(Node { name, renamed_from: None, work, preparations: Vec::new(), inputs: Vec::new(), outputs });
    }
    Ok(renames)
}

struct Orphan {
    queues: Vec<String>,
}

impl Source for Orphan {
    fn run(self: Box<Self>, context: SourceContext) -> BoxFuture<'static, anyhow::Result<()>> {
        async move {
            context.report_started();
            let fault = Some("its source has left the flow; name that in a source's `renamedFrom`, and replay");
            for name in &self.queues {
                Queue::open_named(&context, name, QueueLimits::default(), fault)?.feed_until(Until::Empty).await?;
            }
            Ok(())
        }
        .boxed()
    }
}

/// Feeds the source's replay queue whenever it has something, as a lane of its own.
pub(crate) async fn replay(context: &SourceContext, source_has_ended: &CancellationToken) -> anyhow::Result<()> {
    // An orphan leads nowhere, and empties this queue by itself.
    if context.inner.route.leads_nowhere() {
        return Ok(());
    }
    let name = format!("{}{REPLAY_SUFFIX}", context.name());
    loop {
        if context.has_replays()? {
            Queue::open_named(context, &name, QueueLimits::default(), None)?.feed_until(Until::Empty).await?;
        }
        if source_has_ended.run_until_cancelled(context.inner.replays.notified()).await.is_none() {
            return Ok(());
        }
    }
}
