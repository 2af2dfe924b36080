use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use weirline_engine::{self as engine, Budget, Graph, Health, Metrics, Node, Output, Preparation, RetryLimit, Work};
use weirline_listen::Listener;
use weirline_plan::actions::{self, Action, Sink, Source, Transform};
use weirline_plan::{Plan, Step, Unread};

use crate::attributes_to_json::AttributesToJson;
use crate::compress_content::{Compress, Decompress};
use crate::consume_kafka::ConsumeKafka;
use crate::convert_record::ConvertRecord;
use crate::discard::Discard;
use crate::evaluate_json_path::EvaluateJsonPath;
use crate::extract_text::ExtractText;
use crate::fetch_file::fetch_file;
use crate::generate::Generate;
use crate::invoke_http::InvokeHttp;
use crate::jolt_transform_record::JoltTransformRecord;
use crate::list_files::{ListFiles, Listing};
use crate::log::Log;
use crate::merge_content::merge_content;
use crate::partition_record::PartitionRecord;
use crate::publish_kafka::PublishKafka;
use crate::put_file::PutFile;
use crate::put_hbase_record::PutHBaseRecord;
use crate::query_record::QueryRecord;
use crate::read_stdin::ReadStdin;
use crate::replace_text::ReplaceText;
use crate::route_on_attribute::RouteOnAttribute;
use crate::schema_registry::SchemaRegistry;
use crate::scripted_transform_record::ScriptedTransformRecord;
use crate::split_json::SplitJson;
use crate::split_text::SplitText;
use crate::update_attribute::UpdateAttribute;
use crate::update_record::UpdateRecord;
use crate::validate_record::ValidateRecord;
use crate::write_stdout::WriteStdout;

/// What a step needs to ride out an outage.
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
    pub is_once: bool,
}

pub fn build(plan: Plan, surroundings: &Surroundings) -> anyhow::Result<Graph> {
    let Surroundings { metrics, budget, .. } = surroundings;
    let buffer_bytes = budget.buffer_bytes(plan.steps.iter().filter(|step| has_buffers(&step.action)).count());
    let (mut steps, mut listings): (Vec<_>, _) = (plan.steps.into_iter().enumerate().collect(), Listings::new());
    // A `fetchFile` needs its `listFiles`, which may stand below it.
    steps.sort_by_key(|(_, step)| !matches!(step.action, Action::Source(..)));
    let nodes = steps.into_iter().map(|(index, step)| {
        let Step { name, renamed_from, action, registry_uses, inputs, outputs, retry } = step;
        let limit = retry.map_or_else(RetryLimit::default, |retry| RetryLimit {
            attempts: retry.max_attempts,
            duration: retry.max_duration.map(|duration| duration.0),
        });
        let retrying = || Retrying { health: metrics.health(&name), limit };
        let registries = registry_uses.into_iter().map(|used| -> anyhow::Result<Box<dyn Preparation>> {
            Ok(Box::new(SchemaRegistry::new(used, surroundings.secrets, retrying())?))
        });
        let identity = Identity { index, name: &name, renamed_from: renamed_from.as_deref() };
        let built = registries.collect::<anyhow::Result<_>>().and_then(|preparations| {
            Ok((preparations, work(identity, action, surroundings, buffer_bytes, &mut listings, retrying)?))
        });
        let (preparations, work) = built.with_context(|| format!("cannot set up the step `{name}`"))?;
        let inputs = inputs.iter().map(|port| (port.step, port.output)).collect();
        let outputs = outputs.into_iter().map(output).collect();
        Ok((index, Node { name, renamed_from, work, preparations, inputs, outputs }))
    });
    Ok(Graph(nodes.collect::<anyhow::Result<BTreeMap<_, _>>>()?.into_values().collect()))
}

/// By the place of their step.
type Listings = BTreeMap<usize, Arc<Listing>>;

#[derive(Clone, Copy)]
struct Identity<'a> {
    index: usize,
    name: &'a str,
    renamed_from: Option<&'a str>,
}

fn has_buffers(action: &Action) -> bool {
    matches!(
        action,
        Action::Source(Source::Listen(_) | Source::ConsumeKafka(_), _)
            | Action::Transform(Transform::MergeContent(_) | Transform::FetchFile(_))
            | Action::Sink(Sink::PublishKafka(_))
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
    Identity { index, name, renamed_from }: Identity,
    action: Action,
    surroundings: &Surroundings,
    buffer_bytes: usize,
    listings: &mut Listings,
    retrying: impl FnOnce() -> Retrying,
) -> anyhow::Result<Work> {
    Ok(match action {
        Action::Source(source, reader) => {
            let source: Box<dyn engine::Source> = match source {
                Source::Listen(settings) => Box::new(Listener::new(*settings, buffer_bytes, surroundings.secrets)?),
                Source::ConsumeKafka(settings) => Box::new(ConsumeKafka { settings, buffer_bytes }),
                Source::ListFiles(settings) => {
                    let step = ListFiles::open((name, renamed_from), *settings, surroundings)?;
                    listings.insert(index, step.listing());
                    Box::new(step)
                }
                Source::Generate(settings) => Box::new(Generate(settings)),
                Source::ReadStdin => Box::new(ReadStdin(reader.clone())),
            };
            Work::Source(source, reader)
        }
        Action::Transform(transform) => match transform {
            Transform::ConvertRecord(reader, writer) => Work::Expansion(Box::new(ConvertRecord { reader, writer })),
            Transform::PartitionRecord(paths) => plain(PartitionRecord(paths)),
            Transform::UpdateRecord(updates) => plain(UpdateRecord(updates)),
            Transform::JoltTransformRecord(chain) => plain(JoltTransformRecord(chain)),
            Transform::QueryRecord(queries) => plain(QueryRecord(queries)),
            Transform::ScriptedTransformRecord(script) => plain(ScriptedTransformRecord(script)),
            Transform::ValidateRecord { schema, allows_extra_fields, has_strict_types } => {
                plain(ValidateRecord { schema, allows_extra_fields, has_strict_types })
            }
            Transform::RouteOnAttribute(routes) => plain(RouteOnAttribute(routes)),
            Transform::UpdateAttribute { set, delete } => plain(UpdateAttribute { set, delete }),
            Transform::EvaluateJsonPath { attributes, content } => plain(EvaluateJsonPath { attributes, content }),
            Transform::AttributesToJson(settings) => plain(AttributesToJson(settings)),
            Transform::ExtractText(regexes) => plain(ExtractText::new(regexes)),
            Transform::ReplaceText(settings) => plain(ReplaceText(settings)),
            Transform::SplitJson(path) => plain(SplitJson(path)),
            Transform::SplitText(settings) => plain(SplitText(settings)),
            Transform::MergeContent(settings) => merge_content(settings, buffer_bytes),
            Transform::CompressContent(actions::Compress::Pack { codec, level }) => plain(Compress { codec, level }),
            Transform::CompressContent(actions::Compress::Unpack { codec, max_bytes }) => {
                Work::Expansion(Box::new(Decompress { codec, max_bytes }))
            }
            Transform::Log(settings) => Work::Expansion(Box::new(Log { step: name.into(), settings })),
            Transform::FetchFile(settings) => {
                let listing = listings[&settings.listing].clone();
                fetch_file(*settings, listing, buffer_bytes, retrying())
            }
            Transform::InvokeHttp(settings) => {
                Work::Expansion(Box::new(InvokeHttp::new(*settings, surroundings.secrets, retrying())?))
            }
        },
        Action::Sink(sink) => Work::Sink(match sink {
            Sink::PublishKafka(settings) => Box::new(PublishKafka::start(settings, buffer_bytes, retrying())?),
            Sink::PutHBaseRecord(settings) => Box::new(PutHBaseRecord::new(settings, retrying())),
            Sink::PutFile(settings) => Box::new(PutFile::start(name, settings, surroundings.repository, retrying())?),
            Sink::WriteStdout(writer) => Box::new(WriteStdout::new(writer)),
            Sink::Discard => Box::new(Discard),
        }),
    })
}

fn plain(transform: impl engine::Transform + 'static) -> Work {
    Work::Transform(Box::new(transform))
}
