//! NiFi groups records by these values. Here they only become a column, so nothing is moved or reordered.

use weirline_engine::{Batch, Column, Content, Failures, Messages, Transform};
use weirline_expression::RecordPath;
use weirline_record::{Arena, Value};

pub(crate) struct PartitionRecord(pub Vec<(String, RecordPath)>);

impl Transform for PartitionRecord {
    fn needs_records(&self) -> bool {
        true
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, _: &mut Failures) -> Vec<Messages> {
        let mut output = input.clone();
        for (name, path) in &self.0 {
            let selected = select(path, &mut batch.arena, input, input.attributes.column(name.as_bytes()));
            output.attributes.set(&**name, input.dictionary(&batch.arena, selected));
        }
        vec![output]
    }
}

fn select(path: &RecordPath, arena: &mut Arena, input: &Messages, old: Option<&Column>) -> Vec<Value> {
    let mut selector = path.selector();
    let values = input.list.iter().map(|message| match message.content {
        Content::Record(record) => match *selector.select(arena, record) {
            [value] if !value.is_container() => value,
            _ => Value::Null,
        },
        _ => old.map_or(Value::Null, |column| *column.get(message.row)),
    });
    values.collect()
}
