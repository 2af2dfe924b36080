use weirline_engine::{Batch, Content, Failures, Messages, Transform};
use weirline_plan::actions;
use weirline_record::Value;

use crate::attribute_objects::AttributeObjects;
use crate::content::{Contents, NewColumn};

pub(crate) struct AttributesToJson(pub actions::AttributesToJson);

impl Transform for AttributesToJson {
    fn needs_records(&self) -> bool {
        false
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, _: &mut Failures) -> Vec<Messages> {
        let (arena, actions::AttributesToJson { names, matching, to_attribute }) = (&mut batch.arena, &self.0);
        let is_matched =
            |name: &str| matching.as_ref().is_some_and(|regex| regex.matches(name.as_bytes()).unwrap_or(false));
        let mut objects = AttributeObjects::new(arena, input, names, is_matched);
        let mut target = to_attribute.as_ref().map(|name| NewColumn::new(name, input));
        let (mut output, mut contents) = (input.clone(), Contents::default());
        for message in &mut output.list {
            let record = objects.of_row(&mut contents, arena, message.row);
            match &mut target {
                Some(column) => column.set(*message, Value::Text(contents.print(arena, record))),
                None => message.content = Content::Record(record),
            }
        }
        target.into_iter().for_each(|column| column.add_to(&mut output));
        vec![output]
    }
}
