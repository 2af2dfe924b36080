use weirline_crds::steps::{self, Protocol};
use weirline_crds::{Listener, StepKind};

/// What the graph needs to know of a step. It is known even if the step's settings have problems.
pub(crate) struct Outline<'a> {
    pub role: Role,
    /// All but `failure`.
    pub outputs: Vec<&'a str>,
    /// What the step below reads if it has no `from`. A step may lack it.
    pub main: &'a str,
    /// Something that only one step of a flow can have.
    pub claims: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Source,
    Transform,
    Sink,
}

impl Outline<'_> {
    pub fn of(kind: &StepKind) -> Outline<'_> {
        use StepKind::*;
        let plain = |role| Outline { role, outputs: vec!["success"], main: "success", claims: None };
        let sorting = |main, other| Outline { outputs: vec![main, other], main, ..plain(Role::Transform) };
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
            ConsumeKafka(_) | ListFiles(_) | Generate(_) => plain(Role::Source),
            RouteOnAttribute(steps::RouteOnAttribute { routes: named })
            | QueryRecord(steps::QueryRecord { queries: named }) => Outline {
                outputs: named.keys().map(String::as_str).chain(["unmatched"]).collect(),
                ..plain(Role::Transform)
            },
            ValidateRecord(_) => sorting("valid", "invalid"),
            ExtractText(_) => sorting("matched", "unmatched"),
            EvaluateJsonPath(step) if step.content.is_some() => sorting("success", "unmatched"),
            ConvertRecord(_) | PartitionRecord(_) | UpdateRecord(_) | JoltTransformRecord(_) => plain(Role::Transform),
            ScriptedTransformRecord(_) | UpdateAttribute(_) | EvaluateJsonPath(_) => plain(Role::Transform),
            AttributesToJson(_) | ReplaceText(_) | SplitJson(_) | SplitText(_) => plain(Role::Transform),
            MergeContent(_) | CompressContent(_) | Log(_) | FetchFile(_) | InvokeHttp(_) => plain(Role::Transform),
            PublishKafka(_) | PutHBaseRecord(_) | PutFile(_) | WriteStdout(_) | Discard(_) => plain(Role::Sink),
        }
    }
}
