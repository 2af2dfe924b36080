use weirline_engine::{Batch, Column, Content, Failures, Messages, Transform};
use weirline_plan::actions;
use weirline_record::{Span, Value};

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
        let mut matched: Vec<&str> =
            input.attributes.columns().map(|(name, _)| &**name).filter(|name| is_matched(name)).collect();
        matched.sort_unstable();
        let all = names.iter().map(String::as_str).chain(matched);
        let columns: Vec<(Span, Option<&Column>)> =
            all.map(|name| (arena.store(name.as_bytes()), input.attributes.column(name.as_bytes()))).collect();

        let mut target = to_attribute.as_ref().map(|name| NewColumn::new(name, input));
        let (mut output, mut contents, mut keys, mut values) =
            (input.clone(), Contents::default(), Vec::new(), Vec::new());
        for message in &mut output.list {
            for (place, (key, column)) in columns.iter().enumerate() {
                let value = column.map_or(Value::Null, |column| *column.get(message.row));
                if !value.is_null() || place < names.len() {
                    keys.push(*key);
                    values.push(Value::Text(contents.text_of(arena, value)));
                }
            }
            let record = Value::Object(arena.object(&keys, &values));
            keys.clear();
            values.clear();
            match &mut target {
                Some(column) => column.set(*message, Value::Text(contents.print(arena, record))),
                None => message.content = Content::Record(record),
            }
        }
        target.into_iter().for_each(|column| column.add_to(&mut output));
        vec![output]
    }
}
