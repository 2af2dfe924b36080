//! Each type of step with its settings checked, its names resolved and its languages parsed.

mod attributes;
mod content;
mod files;
mod invoke_http;
mod listeners;
mod outline;
mod put_file;
mod records;
mod sinks;
mod sources;
mod transforms;

pub use attributes::{AttributesToJson, Log};
pub use content::{Compress, Merge, Replace, Search, SplitText};
pub use files::{AfterDelivery, FetchFile, ListFiles};
pub use invoke_http::InvokeHttp;
pub use listeners::{Listen, Transport, Wire};
pub(crate) use outline::{Outline, Role};
pub use put_file::{FileMode, PutFile};
pub use records::{NewValue, Update};
pub use sinks::{Key, PublishKafka, PutHBaseRecord, Sink};
pub use sources::{ConsumeKafka, Generate, Source, Timer};
pub use transforms::Transform;
use weirline_crds::StepKind;
use weirline_record::Reader;

use crate::FAILURE;
use crate::graph::{NAME_RULE, is_name};
use crate::scope::Scope;

#[derive(Debug)]
pub enum Action {
    Source(Source, Option<Reader>),
    Transform(Transform),
    Sink(Sink),
}

impl Action {
    pub(crate) fn compile(kind: &StepKind, scope: &mut Scope) -> Option<Action> {
        let pass = |transform: Option<Transform>| transform.map(Action::Transform);
        match kind {
            StepKind::ListenTcp(step) => listeners::tcp(step, scope.enter("listenTcp")),
            StepKind::ListenUdp(step) => listeners::udp(step, scope.enter("listenUdp")),
            StepKind::ListenSyslog(step) => listeners::syslog(step, scope.enter("listenSyslog")),
            StepKind::ListenRelp(step) => listeners::relp(step, scope.enter("listenRelp")),
            StepKind::ListenHttp(step) => listeners::http(step, scope.enter("listenHttp")),
            StepKind::ConsumeKafka(step) => sources::consume_kafka(step, scope.enter("consumeKafka")),
            StepKind::ListFiles(step) => files::list(step, scope.enter("listFiles")),
            StepKind::Generate(step) => sources::generate(step, scope.enter("generate")),
            StepKind::ReadStdin(step) => sources::read_stdin(step, scope.enter("readStdin")),
            StepKind::ConvertRecord(step) => pass(records::convert(step, scope.enter("convertRecord"))),
            StepKind::PartitionRecord(step) => pass(records::partition(step, scope.enter("partitionRecord"))),
            StepKind::UpdateRecord(step) => pass(records::update(step, scope.enter("updateRecord"))),
            StepKind::JoltTransformRecord(step) => pass(records::jolt(step, scope.enter("joltTransformRecord"))),
            StepKind::QueryRecord(step) => pass(records::query(step, scope.enter("queryRecord"))),
            StepKind::ScriptedTransformRecord(step) => {
                pass(records::script(step, scope.enter("scriptedTransformRecord")))
            }
            StepKind::ValidateRecord(step) => pass(records::validate(step, scope.enter("validateRecord"))),
            StepKind::RouteOnAttribute(step) => pass(attributes::route(step, scope.enter("routeOnAttribute"))),
            StepKind::UpdateAttribute(step) => pass(attributes::update(step, scope.enter("updateAttribute"))),
            StepKind::EvaluateJsonPath(step) => {
                pass(attributes::evaluate_json_path(step, scope.enter("evaluateJsonPath")))
            }
            StepKind::AttributesToJson(step) => pass(attributes::to_json(step, scope.enter("attributesToJson"))),
            StepKind::ExtractText(step) => pass(attributes::extract_text(step, scope.enter("extractText"))),
            StepKind::Log(step) => pass(attributes::log(step, scope.enter("log"))),
            StepKind::ReplaceText(step) => pass(content::replace(step, scope.enter("replaceText"))),
            StepKind::SplitJson(step) => pass(content::split_json(step, scope.enter("splitJson"))),
            StepKind::SplitText(step) => pass(content::split_text(step, scope.enter("splitText"))),
            StepKind::MergeContent(step) => pass(content::merge(step, scope.enter("mergeContent"))),
            StepKind::CompressContent(step) => pass(content::compress(step, scope.enter("compressContent"))),
            StepKind::FetchFile(step) => files::fetch(step, scope.enter("fetchFile")),
            StepKind::InvokeHttp(step) => pass(invoke_http::compile(step, scope.enter("invokeHttp"))),
            StepKind::PublishKafka(step) => sinks::publish_kafka(step, scope.enter("publishKafka")),
            StepKind::PutHBaseRecord(step) => sinks::put_hbase_record(step, scope.enter("putHBaseRecord")),
            StepKind::PutFile(step) => put_file::compile(step, scope.enter("putFile")),
            StepKind::WriteStdout(step) => sinks::write_stdout(step, scope.enter("writeStdout")),
            StepKind::Discard(_) => Some(Action::Sink(Sink::Discard)),
        }
    }
}

/// Kafka, HBase and Secrets allow the same characters.
pub(crate) fn is_resource_name(name: &str) -> bool {
    (1..250).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
}

fn check_topic(scope: &mut Scope, setting: &str, topic: &str) -> Option<()> {
    let rule = format!("`{topic}` is not a topic's name, which has only letters, digits, `.`, `_` and `-`");
    scope.require(&[setting], is_resource_name(topic), rule)
}

/// For a map whose keys become outputs.
fn check_output_names<'a>(scope: &mut Scope, setting: &str, names: impl Iterator<Item = &'a String>) {
    for name in names {
        scope.require(&[setting, name], is_name(name), NAME_RULE);
        scope.require(&[setting, name], ![FAILURE, "unmatched"].contains(&&**name), "the step has this output already");
    }
}
