use weirline_engine::{Batch, Content, Failures, Messages, Transform};
use weirline_expression::Attributes;
use weirline_record::Arena;
use weirline_script::Script;

pub(crate) struct ScriptedTransformRecord(pub Script);

impl Transform for ScriptedTransformRecord {
    fn needs_records(&self) -> bool {
        true
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Vec<Messages> {
        let (mut runner, mut records, mut list) = (self.0.runner(), Vec::new(), Vec::with_capacity(input.len()));
        for (index, &message) in input.list.iter().enumerate() {
            let Some(record) = message.content.record() else {
                list.push(message);
                continue;
            };
            let attribute = |arena: &Arena, name: &[u8]| input.view(arena, message.row).get(name).map(Vec::from);
            match (runner.run(&mut batch.arena, record, &attribute, &mut records), &records[..]) {
                (Ok(()), [record]) => list.push(message.with(Content::Record(*record))),
                (Ok(()), _) => list.extend(message.parts(&records)),
                (Err(error), _) => failures.add(index, error),
            }
        }
        vec![input.derive(list)]
    }
}
