use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use weirline_engine::{self as engine, Budget, Graph, Health, Metrics, Node, Output, RetryLimit, Work};
use weirline_listen::Listener;
use weirline_plan::actions::{Action, Sink, Source, Transform};
use weirline_plan::{Plan, Step, Unread};

use crate::consume_kafka::ConsumeKafka;
use crate::discard::Discard;
use crate::generate::Generate;
use crate::jolt_transform_record::JoltTransformRecord;
use crate::partition_record::PartitionRecord;
use crate::publish_kafka::PublishKafka;
use crate::put_file::PutFile;
use crate::put_hbase_record::PutHBaseRecord;
use crate::read_stdin::ReadStdin;
use crate::route_on_attribute::RouteOnAttribute;
use crate::write_stdout::WriteStdout;

/// What a sink needs to ride out an outage.
#[derive(Clone)]
pub(crate) struct Retrying {
    pub health: Arc<Health>,
    pub limit: RetryLimit,
}

pub struct Surroundings<'a> {
    pub metrics: &'a Metrics,
    pub budget: Budget,
    /// Holds each Secret as a directory.
    pub secrets: &'a Path,
    pub repository: &'a Path,
}

pub fn build(plan: Plan, surroundings: &Surroundings) -> anyhow::Result<Graph> {
    let Surroundings { metrics, budget, .. } = surroundings;
    let buffer_bytes = budget.buffer_bytes(plan.steps.iter().filter(|step| has_buffers(&step.action)).count());
    let nodes = plan.steps.into_iter().map(|Step { name, renamed_from, action, inputs, outputs, retry }| {
        let limit = retry.map_or_else(RetryLimit::default, |retry| RetryLimit {
            attempts: retry.max_attempts,
            duration: retry.max_duration.map(|duration| duration.0),
        });
        let retrying = || Retrying { health: metrics.health(&name), limit };
        let work = work(&name, action, surroundings, buffer_bytes, retrying)
            .with_context(|| format!("cannot set up the step `{name}`"))?;
        let inputs = inputs.iter().map(|port| (port.step, port.output)).collect();
        Ok(Node { name, renamed_from, work, inputs, outputs: outputs.into_iter().map(output).collect() })
    });
    nodes.collect::<anyhow::Result<_>>().map(Graph)
}

fn has_buffers(action: &Action) -> bool {
    matches!(
        action,
        Action::Source(Source::Listen(_) | Source::ConsumeKafka(_), _) | Action::Sink(Sink::PublishKafka(_))
    )
}

fn output((name, unread): (String, Unread)) -> Output {
    let unread = match unread {
        Unread::Dropped => engine::Unread::Dropped,
        Unread::Delivered => engine::Unread::Delivered,
        Unread::DeadLetters | Unread::Refused => engine::Unread::DeadLetters,
    };
    Output { name, unread }
}

fn work(
    name: &str,
    action: Action,
    surroundings: &Surroundings,
    buffer_bytes: usize,
    retrying: impl FnOnce() -> Retrying,
) -> anyhow::Result<Work> {
    Ok(match action {
        Action::Source(source, reader) => {
            let source: Box<dyn engine::Source> = match source {
                Source::Listen(settings) => Box::new(Listener::new(*settings, buffer_bytes, surroundings.secrets)?),
                Source::ConsumeKafka(settings) => Box::new(ConsumeKafka { settings, buffer_bytes }),
                Source::Generate(settings) => Box::new(Generate(settings)),
                Source::ReadStdin => Box::new(ReadStdin { reads_json: reader.is_some() }),
            };
            Work::Source(source, reader)
        }
        Action::Transform(transform) => Work::Transform(match transform {
            Transform::PartitionRecord(paths) => Box::new(PartitionRecord(paths)),
            Transform::JoltTransformRecord(chain) => Box::new(JoltTransformRecord(chain)),
            Transform::RouteOnAttribute(routes) => Box::new(RouteOnAttribute(routes)),
        }),
        Action::Sink(sink) => Work::Sink(match sink {
            Sink::PublishKafka(settings) => Box::new(PublishKafka::start(settings, buffer_bytes, retrying())?),
            Sink::PutHBaseRecord(settings) => Box::new(PutHBaseRecord::new(settings, retrying())),
            Sink::PutFile(settings) => Box::new(PutFile::start(name, settings, surroundings.repository, retrying())?),
            Sink::WriteStdout(writer) => Box::new(WriteStdout(writer)),
            Sink::Discard => Box::new(Discard),
        }),
    })
}
