//! NiFi groups records by these values. Here they only become a column, so nothing is moved or reordered.

use weirline_engine::{Batch, Content, Failures, Messages, Transform};
use weirline_expression::RecordPath;
use weirline_record::{Arena, Value};

use crate::content::in_setting;

pub(crate) struct PartitionRecord(pub Vec<(String, RecordPath)>);

impl Transform for PartitionRecord {
    fn needs_records(&self) -> bool {
        true
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Vec<Messages> {
        let (mut output, mut theirs) = (input.clone(), Failures::default());
        for (name, path) in &self.0 {
            let selected = select(name, path, &mut batch.arena, input, &mut theirs);
            output.attributes.set(&**name, input.dictionary(&batch.arena, selected));
        }
        failures.take_from(&mut batch.arena, &mut output, theirs);
        vec![output]
    }
}

fn select(name: &str, path: &RecordPath, arena: &mut Arena, input: &Messages, failures: &mut Failures) -> Vec<Value> {
    let (mut selector, old) = (path.selector(), input.attributes.column(name.as_bytes()));
    let values = input.list.iter().enumerate().map(|(index, message)| match message.content {
        Content::Record(record) => match selector.select(arena, record) {
            Ok(&[value]) if !value.is_container() => value,
            Ok(_) => Value::Null,
            Err(error) => {
                failures.add(index, in_setting("attribute", name)(error));
                Value::Null
            }
        },
        _ => old.map_or(Value::Null, |column| *column.get(message.row)),
    });
    values.collect()
}
