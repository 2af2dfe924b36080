use weirline_engine::{Batch, Content, Failures, Message, Messages, Transform};
use weirline_expression::JsonPath;
use weirline_record::{Arena, Value};

use crate::content::{Contents, NewColumn, in_setting};

pub(crate) struct EvaluateJsonPath {
    pub attributes: Vec<(String, JsonPath)>,
    pub content: Option<JsonPath>,
}

impl Transform for EvaluateJsonPath {
    fn needs_records(&self) -> bool {
        false
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Vec<Messages> {
        let mut columns: Vec<_> = self.attributes.iter().map(|(name, _)| NewColumn::new(name, input)).collect();
        let (mut contents, mut matched, mut unmatched) =
            (Contents::default(), Vec::with_capacity(input.len()), Vec::new());
        for (index, &message) in input.list.iter().enumerate() {
            match self.evaluate(&mut contents, &mut batch.arena, message, &mut columns) {
                Ok(Some(content)) => matched.push(message.with(content)),
                Ok(None) => unmatched.push(message),
                Err(reason) => failures.add(index, reason),
            }
        }
        let mut matched = input.derive(matched);
        columns.into_iter().for_each(|column| column.add_to(&mut matched));
        [matched].into_iter().chain(self.content.is_some().then(|| input.derive(unmatched))).collect()
    }
}

impl EvaluateJsonPath {
    fn evaluate(
        &self,
        contents: &mut Contents,
        arena: &mut Arena,
        message: Message,
        columns: &mut [NewColumn],
    ) -> Result<Option<Content>, String> {
        let Some(root) = contents.json(arena, message.content).map_err(|error| error.to_string())? else {
            return Ok(Some(message.content));
        };
        for ((name, path), column) in self.attributes.iter().zip(columns) {
            let found = path.select(arena, root).map_err(in_setting("attribute", name))?;
            column.set(message, Value::Text(contents.text_of(arena, found.unwrap_or_default())));
        }
        let Some(path) = &self.content else { return Ok(Some(message.content)) };
        Ok(path.select(arena, root).map_err(in_setting("path", path))?.map(|value| contents.content_of(arena, value)))
    }
}
