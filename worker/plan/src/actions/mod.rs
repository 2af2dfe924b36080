//! Each type of step with its settings checked, its names resolved and its languages parsed.

mod listeners;
mod put_file;
mod sinks;
mod sources;
mod transforms;

pub use listeners::{Listen, Transport, Wire};
pub use put_file::{FileMode, PutFile};
pub use sinks::{Key, PublishKafka, PutHBaseRecord, Sink};
pub use sources::{ConsumeKafka, Generate, Source};
pub use transforms::Transform;
use weirline_crds::steps::Protocol;
use weirline_crds::{Listener, StepKind};
use weirline_record::Reader;

use crate::scope::Scope;

#[derive(Debug)]
pub enum Action {
    Source(Source, Option<Reader>),
    Transform(Transform),
    Sink(Sink),
}

impl Action {
    pub(crate) fn compile(kind: &StepKind, scope: &mut Scope) -> Option<Action> {
        match kind {
            StepKind::ListenTcp(step) => listeners::tcp(step, scope.enter("listenTcp")),
            StepKind::ListenUdp(step) => listeners::udp(step, scope.enter("listenUdp")),
            StepKind::ListenSyslog(step) => listeners::syslog(step, scope.enter("listenSyslog")),
            StepKind::ListenRelp(step) => listeners::relp(step, scope.enter("listenRelp")),
            StepKind::ListenHttp(step) => listeners::http(step, scope.enter("listenHttp")),
            StepKind::ConsumeKafka(step) => sources::consume_kafka(step, scope.enter("consumeKafka")),
            StepKind::Generate(step) => sources::generate(step, scope.enter("generate")),
            StepKind::ReadStdin(step) => sources::read_stdin(step, scope.enter("readStdin")),
            StepKind::PartitionRecord(step) => transforms::partition(step, scope.enter("partitionRecord")),
            StepKind::JoltTransformRecord(step) => transforms::jolt(step, scope.enter("joltTransformRecord")),
            StepKind::RouteOnAttribute(step) => transforms::route(step, scope.enter("routeOnAttribute")),
            StepKind::PublishKafka(step) => sinks::publish_kafka(step, scope.enter("publishKafka")),
            StepKind::PutHBaseRecord(step) => sinks::put_hbase_record(step, scope.enter("putHBaseRecord")),
            StepKind::PutFile(step) => put_file::compile(step, scope.enter("putFile")),
            StepKind::WriteStdout(step) => sinks::write_stdout(step, scope.enter("writeStdout")),
            StepKind::Discard(_) => Some(Action::Sink(Sink::Discard)),
        }
    }
}

/// What the graph needs to know of a step. It is known even if the step's settings have problems.
pub(crate) struct Outline<'a> {
    pub role: Role,
    /// All but `failure`.
    pub outputs: Vec<&'a str>,
    /// Something that only one step of a flow can have.
    pub claims: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Source,
    Transform,
    Sink,
}

/// The main output of the steps that have one.
pub(crate) const SUCCESS: &str = "success";

impl Outline<'_> {
    pub fn of(kind: &StepKind) -> Outline<'_> {
        use StepKind::*;
        let plain = |role| Outline { role, outputs: vec![SUCCESS], claims: None };
        let listener = |protocol, listener: &Listener| Outline {
            claims: Some(format!("{protocol} port {}", listener.port)),
            ..plain(Role::Source)
        };
        match kind {
            ListenUdp(step) => listener("UDP", &step.listener),
            ListenSyslog(step) if step.protocol == Protocol::Udp => listener("UDP", &step.listener),
            ListenSyslog(step) => listener("TCP", &step.listener),
            ListenTcp(step) => listener("TCP", &step.listener),
            ListenRelp(step) => listener("TCP", &step.listener),
            ListenHttp(step) => listener("TCP", &step.listener),
            ReadStdin(_) => Outline { claims: Some("standard input".into()), ..plain(Role::Source) },
            ConsumeKafka(_) | Generate(_) => plain(Role::Source),
            PartitionRecord(_) | JoltTransformRecord(_) => plain(Role::Transform),
            RouteOnAttribute(step) => {
                let outputs = step.routes.keys().map(String::as_str).chain(["unmatched"]).collect();
                Outline { outputs, ..plain(Role::Transform) }
            }
            PublishKafka(_) | PutHBaseRecord(_) | PutFile(_) | WriteStdout(_) | Discard(_) => plain(Role::Sink),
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
