use weirline_engine::{Batch, Column, Failures, Messages, Transform};
use weirline_expression::Expression;
use weirline_java::Regex;
use weirline_record::Value;

use crate::content::{in_setting, map_messages};

pub(crate) struct UpdateAttribute {
    pub set: Vec<(String, Expression)>,
    pub delete: Option<Regex>,
}

impl Transform for UpdateAttribute {
    fn needs_records(&self) -> bool {
        false
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Vec<Messages> {
        let results: Vec<_> = self.set.iter().map(|(_, value)| input.texts(&mut batch.arena, value)).collect();
        let mut output = match results.iter().all(|result| matches!(result, Column::Constant(Ok(_)))) {
            true => input.clone(),
            false => map_messages(input, failures, |message| {
                let mut outcomes =
                    results.iter().zip(&self.set).map(|(result, (name, _))| (result.get(message.row), name));
                outcomes
                    .try_for_each(|(outcome, name)| outcome.clone().map(drop).map_err(in_setting("attribute", name)))?;
                Ok::<_, String>(message)
            }),
        };
        if let Some(delete) = &self.delete {
            output.attributes.remove(|name| delete.matches(name.as_bytes()).unwrap_or(false));
        }
        let empty = batch.arena.text("");
        for ((name, _), result) in self.set.iter().zip(results) {
            output
                .attributes
                .set(&**name, result.map(|value| if let Ok(text @ Value::Text(_)) = value { *text } else { empty }));
        }
        vec![output]
    }
}
