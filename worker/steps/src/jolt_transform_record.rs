use weirline_engine::{Batch, Content, Failures, Messages, Transform};
use weirline_jolt::Chain;
use weirline_record::Value;

pub(crate) struct JoltTransformRecord(pub Chain);

impl Transform for JoltTransformRecord {
    fn needs_records(&self) -> bool {
        true
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Vec<Messages> {
        let (mut transformer, mut list) = (self.0.transformer(), Vec::with_capacity(input.len()));
        for (index, &message) in input.list.iter().enumerate() {
            let Content::Record(record) = message.content else {
                list.push(message);
                continue;
            };
            match transformer.apply(&mut batch.arena, record) {
                Ok(record @ Value::Object(_)) => list.push(message.with(Content::Record(record))),
                Ok(Value::Array(array)) => {
                    let items = batch.arena.items(array);
                    match items.iter().find(|item| item.as_object().is_none()) {
                        Some(item) => failures.add(index, not_a_record(*item)),
                        None if items.is_empty() => {
                            failures.add(index, "the Jolt spec made an empty array of this record")
                        }
                        None => list.extend(message.parts(items)),
                    }
                }
                Ok(other) => failures.add(index, not_a_record(other)),
                Err(error) => failures.add(index, error),
            }
        }
        vec![input.derive(list)]
    }
}

fn not_a_record(outcome: Value) -> String {
    format!("the Jolt spec made {} of this record, where an object is needed", outcome.kind())
}
