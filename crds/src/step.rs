use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Duration;
use crate::steps::*;

/// A name, and exactly one type of step.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    /// Letters, digits, `-` and `_`. Metrics, dead letters and a listener's queue go by this name.
    pub name: String,
    /// The name that a source had before, whose queue it takes over. Otherwise that queue becomes dead letters.
    pub renamed_from: Option<String>,
    /// The inputs, each `step` or `step.output`. Left out, it is the main output of the step above.
    #[schemars(length(min = 1))]
    pub from: Option<Vec<String>>,
    /// Outputs whose messages are thrown away. Any other output must be read, except `failure`, which otherwise goes to
    /// the dead letters, and a sink's `success`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drop_outputs: Vec<String>,
    /// When a step gives up on an outage and sends the messages to `failure`. Left out, it never does.
    pub retry: Option<Retry>,
    #[serde(flatten)]
    pub kind: StepKind,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Retry {
    /// Tries in all, the first included.
    pub max_attempts: Option<NonZeroU32>,
    /// Counted from the first try.
    pub max_duration: Option<Duration>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum StepKind {
    ListenTcp(ListenTcp),
    ListenUdp(ListenUdp),
    ListenSyslog(ListenSyslog),
    ListenRelp(ListenRelp),
    ListenHttp(ListenHttp),
    ConsumeKafka(ConsumeKafka),
    ListFiles(ListFiles),
    Generate(Generate),
    ReadStdin(ReadStdin),
    ConvertRecord(ConvertRecord),
    PartitionRecord(PartitionRecord),
    UpdateRecord(UpdateRecord),
    JoltTransformRecord(JoltTransformRecord),
    QueryRecord(QueryRecord),
    ScriptedTransformRecord(ScriptedTransformRecord),
    ValidateRecord(ValidateRecord),
    RouteOnAttribute(RouteOnAttribute),
    UpdateAttribute(UpdateAttribute),
    EvaluateJsonPath(EvaluateJsonPath),
    AttributesToJson(AttributesToJson),
    ExtractText(ExtractText),
    ReplaceText(ReplaceText),
    SplitJson(SplitJson),
    SplitText(SplitText),
    MergeContent(MergeContent),
    CompressContent(CompressContent),
    Log(Log),
    FetchFile(FetchFile),
    InvokeHttp(InvokeHttp),
    PublishKafka(PublishKafka),
    #[serde(rename = "putHBaseRecord")]
    PutHBaseRecord(PutHBaseRecord),
    PutFile(PutFile),
    WriteStdout(WriteStdout),
    Discard(Discard),
}
