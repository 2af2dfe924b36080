use std::sync::Arc;

use weirline_expression::{Expression, JsonPath, RecordPath};
use weirline_java::Regex;
use weirline_jolt::Chain;
use weirline_record::{Reader, Writer, avro};
use weirline_script::Script;
use weirline_sql::Query;

use super::{AttributesToJson, Compress, FetchFile, InvokeHttp, Log, Merge, Replace, SplitText, Update};

/// The steps that have an input and pass it on.
#[derive(Debug)]
pub enum Transform {
    ConvertRecord(Reader, Option<Writer>),
    /// A path for each attribute.
    PartitionRecord(Vec<(String, RecordPath)>),
    UpdateRecord(Vec<Update>),
    JoltTransformRecord(Chain),
    /// A query for each output. `unmatched` comes after them.
    QueryRecord(Vec<(String, Query)>),
    ScriptedTransformRecord(Script),
    ValidateRecord {
        schema: Arc<avro::Schema>,
        allows_extra_fields: bool,
        has_strict_types: bool,
    },
    /// A condition for each output. `unmatched` comes after them.
    RouteOnAttribute(Vec<(String, Expression)>),
    UpdateAttribute {
        set: Vec<(String, Expression)>,
        delete: Option<Regex>,
    },
    EvaluateJsonPath {
        attributes: Vec<(String, JsonPath)>,
        content: Option<JsonPath>,
    },
    AttributesToJson(AttributesToJson),
    ExtractText(Vec<(String, Regex)>),
    ReplaceText(Box<Replace>),
    SplitJson(JsonPath),
    SplitText(SplitText),
    MergeContent(Merge),
    CompressContent(Compress),
    Log(Log),
    FetchFile(Box<FetchFile>),
    InvokeHttp(Box<InvokeHttp>),
}
