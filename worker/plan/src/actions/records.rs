//! The steps that work on records.

use std::time::Duration;

use weirline_crds::steps::{self, UpdateSource};
use weirline_expression::{Expression, RecordPath};
use weirline_jolt::Chain;
use weirline_record::Reader;
use weirline_script::{Limits, Script};
use weirline_sql::Query;

use super::{Transform, check_output_names};
use crate::scope::Scope;

#[derive(Debug)]
pub struct Update {
    pub path: RecordPath,
    pub value: NewValue,
}

#[derive(Debug)]
pub enum NewValue {
    Expression(Expression),
    Path(RecordPath),
}

pub(super) fn convert(step: &steps::ConvertRecord, scope: &mut Scope) -> Option<Transform> {
    let (reader, writer) = (scope.reader(step.reader.as_ref()), scope.writer(step.writer.as_ref(), None));
    Some(Transform::ConvertRecord(reader?.unwrap_or(Reader::Json), writer?))
}

pub(super) fn partition(step: &steps::PartitionRecord, scope: &mut Scope) -> Option<Transform> {
    scope.each("attributes", &step.attributes, RecordPath::parse).map(Transform::PartitionRecord)
}

pub(super) fn update(step: &steps::UpdateRecord, scope: &mut Scope) -> Option<Transform> {
    let updates = step.updates.iter().enumerate().map(|(index, update)| {
        scope.at(scope.place.key("updates").index(index), |scope| {
            let path = scope.accept(&["path"], RecordPath::parse(&update.path));
            let value = match &update.source {
                UpdateSource::Value(text) => {
                    scope.accept(&["value"], Expression::parse(text)).map(NewValue::Expression)
                }
                UpdateSource::From(text) => scope.accept(&["from"], RecordPath::parse(text)).map(NewValue::Path),
            };
            scope.require(&["path"], path.as_ref()?.is_updatable(), "must select fields, and not compute a value")?;
            Some(Update { path: path?, value: value? })
        })
    });
    updates.collect::<Vec<_>>().into_iter().collect::<Option<_>>().map(Transform::UpdateRecord)
}

pub(super) fn jolt(step: &steps::JoltTransformRecord, scope: &mut Scope) -> Option<Transform> {
    scope.accept(&["spec"], Chain::parse(&step.spec)).map(Transform::JoltTransformRecord)
}

pub(super) fn query(step: &steps::QueryRecord, scope: &mut Scope) -> Option<Transform> {
    check_output_names(scope, "queries", step.queries.keys());
    scope.each("queries", &step.queries, Query::parse).map(Transform::QueryRecord)
}

pub(super) fn script(step: &steps::ScriptedTransformRecord, scope: &mut Scope) -> Option<Transform> {
    let time = step.timeout.map_or(Duration::from_secs(1), |timeout| timeout.0);
    let limits = Limits { time, memory_bytes: scope.bytes("maxMemory", step.max_memory, 16 << 20) };
    scope.accept(&["script"], Script::compile(&step.script, limits)).map(Transform::ScriptedTransformRecord)
}

pub(super) fn validate(step: &steps::ValidateRecord, scope: &mut Scope) -> Option<Transform> {
    Some(Transform::ValidateRecord {
        schema: scope.optional_schema("schema", Some(&step.schema))??,
        allows_extra_fields: step.allow_extra_fields != Some(false),
        has_strict_types: step.strict_types != Some(false),
    })
}
