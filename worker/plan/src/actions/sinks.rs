use weirline_crds::{HBase, Kafka, steps};
use weirline_expression::{Expression, RecordPath};
use weirline_record::Writer;

use super::{Action, PutFile, check_topic, is_resource_name};
use crate::scope::Scope;

#[derive(Debug)]
pub enum Sink {
    PublishKafka(PublishKafka),
    PutHBaseRecord(PutHBaseRecord),
    PutFile(PutFile),
    WriteStdout(Option<Writer>),
    Discard,
}

/// Where a message's key comes from.
#[derive(Debug)]
pub enum Key {
    Path(RecordPath),
    Expression(Expression),
}

#[derive(Debug)]
pub struct PublishKafka {
    pub service: Kafka,
    pub topic: String,
    pub key: Option<Key>,
    pub writer: Option<Writer>,
}

#[derive(Debug)]
pub struct PutHBaseRecord {
    pub service: HBase,
    pub table: String,
    pub column_family: String,
    pub row_key: Key,
}

pub(super) fn publish_kafka(step: &steps::PublishKafka, scope: &mut Scope) -> Option<Action> {
    let service = scope.kafka(step.service.as_deref());
    check_topic(scope, "topic", &step.topic);
    let key = step.key.as_ref().map_or(Some(None), |key| scope.key("key", key).map(Some));
    let writer = scope.writer(step.writer.as_ref(), Some(&step.topic));
    let publish = PublishKafka { service: service?, topic: step.topic.clone(), key: key?, writer: writer? };
    Some(Action::Sink(Sink::PublishKafka(publish)))
}

pub(super) fn put_hbase_record(step: &steps::PutHBaseRecord, scope: &mut Scope) -> Option<Action> {
    let service = scope.hbase(step.service.as_deref());
    let (table, column_family) = (step.table.clone(), step.column_family.clone());
    let rule = "must be `name` or `namespace:name`, of letters, digits, `.`, `_` and `-`";
    scope.require(&["table"], table.splitn(2, ':').all(is_resource_name), rule);
    let is_family = (1..128).contains(&column_family.len()) && !column_family.contains([':', '/', '\\', '$']);
    scope.require(&["columnFamily"], is_family, "must be 1 to 127 bytes of plain text, without `:`, `/` or `\\`");
    let row_key = scope.key("rowKey", &step.row_key);
    let put = PutHBaseRecord { service: service?, table, column_family, row_key: row_key? };
    Some(Action::Sink(Sink::PutHBaseRecord(put)))
}

pub(super) fn write_stdout(step: &steps::WriteStdout, scope: &mut Scope) -> Option<Action> {
    Some(Action::Sink(Sink::WriteStdout(scope.writer(step.writer.as_ref(), None)?)))
}
