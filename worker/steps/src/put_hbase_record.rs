//! Every cell carries its batch's time, which rises along the lane and stays the same on a retry. So batches can be
//! written in any order, and need not wait their turn.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use weirline_engine::{Batch, Content, Delivery, Failures, Messages, Sink, Turn, now_millis};
use weirline_hbase::{Client, Column, Table, Updates, UpdatesBuilder};
use weirline_plan::actions::{self, Key};
use weirline_record::{Arena, Object, Shape, ShapeMap, Value};

use crate::build::Retrying;
use crate::keys::find_keys;

pub(crate) struct PutHBaseRecord {
    settings: actions::PutHBaseRecord,
    table: Arc<Table>,
    retrying: Retrying,
}

impl PutHBaseRecord {
    pub fn new(settings: actions::PutHBaseRecord, retrying: Retrying) -> PutHBaseRecord {
        let table = Client::new(&settings.service.zookeeper, &settings.service.znode_parent).table(&settings.table);
        PutHBaseRecord { settings, table: Arc::new(table), retrying }
    }

    /// `None` for the field that is the row key.
    fn columns(&self, arena: &Arena, shape: Shape, builder: &UpdatesBuilder) -> Vec<Option<Column>> {
        let key_field = if let Key::Path(path) = &self.settings.row_key { path.top_level_field() } else { None };
        let names = arena.keys(shape).iter().map(|&name| arena.bytes(name));
        let family = self.settings.column_family.as_bytes();
        names.map(|name| (key_field.map(str::as_bytes) != Some(name)).then(|| builder.column(family, name))).collect()
    }
}

impl Sink for PutHBaseRecord {
    fn needs_records(&self) -> bool {
        true
    }

    fn prepare(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures, _: Turn) -> Delivery {
        let keys = find_keys(Some(&self.settings.row_key), &mut batch.arena, input);
        let (arena, mut builder) = (&batch.arena, UpdatesBuilder::new(batch.time_millis, input.len()));
        let (mut columns, mut indexes) = (ShapeMap::default(), Vec::with_capacity(input.len()));
        for (index, (message, key)) in input.list.iter().zip(keys).enumerate() {
            let added = row_of(message.content, key).and_then(|(key, record)| {
                let columns =
                    columns.get_or_insert_with(record.shape(), || self.columns(arena, record.shape(), &builder));
                let mut row = builder.row(&arena.to_key(key));
                for (column, value) in columns.iter().zip(arena.values(record)) {
                    match column {
                        Some(column) if value.is_null() => row.delete(column),
                        Some(column) => row.put(column, |out| arena.write_text(*value, out)),
                        None => {}
                    }
                }
                row.finish().map_err(|invalid| invalid.to_string())
            });
            match added {
                Ok(()) => indexes.push(index),
                Err(reason) => failures.add(index, reason),
            }
        }
        let updates = builder.build();
        let bytes = updates.footprint();
        let confirmed = write(self.table.clone(), self.retrying.clone(), batch.time_millis, updates, indexes);
        Delivery::new(bytes, confirmed.map(Ok))
    }
}

fn row_of(content: Content, key: Result<Value, String>) -> Result<(Value, Object), String> {
    match (content, key) {
        (Content::Record(Value::Object(_)), Ok(key)) if key.is_null() || key.is_container() => {
            Err(format!("the row key is {}", key.kind()))
        }
        (Content::Record(Value::Object(record)), key) => Ok((key?, record)),
        (Content::Tombstone, _) => Err("the message is a tombstone, which has no record to store".into()),
        _ => Err("the record is not an object".into()),
    }
}

/// `indexes` has the message of each update.
async fn write(
    table: Arc<Table>,
    retrying: Retrying,
    time_millis: i64,
    mut updates: Updates,
    indexes: Vec<usize>,
) -> Failures {
    // A lane that makes over 1,000 batches a second gets ahead of the clock. Cells from the future would hide those
    // that are written after a restart. Much further ahead, the clock has been set back, and waiting would not help.
    if let Ok(ahead @ 1..=10_000) = u64::try_from(time_millis - now_millis()) {
        tokio::time::sleep(Duration::from_millis(ahead)).await;
    }
    let (mut failures, mut backoff) = (Failures::default(), retrying.health.backoff(retrying.limit));
    loop {
        match table.write(&mut updates).await.map_err(|error| backoff.failed_within_limit(error)) {
            Ok(()) => break backoff.succeeded(),
            Err(Ok(delay)) => tokio::time::sleep(delay).await,
            Err(Err(reason)) => {
                break updates.unconfirmed().into_iter().for_each(|at| failures.add(indexes[at], &reason));
            }
        }
    }
    for (update, exception) in updates.rejected() {
        failures.add(indexes[*update], format_args!("HBase refused the row: {exception}"));
    }
    failures
}
