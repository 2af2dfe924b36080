use weirline_engine::{Batch, Content, Failures, Messages, Transform};
use weirline_expression::JsonPath;
use weirline_record::{Arena, Array, Value};

use crate::content::Contents;
use crate::fragments::{Fragments, MAX_FRAGMENTS};

pub(crate) struct SplitJson(pub JsonPath);

impl Transform for SplitJson {
    fn needs_records(&self) -> bool {
        false
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Vec<Messages> {
        let (arena, mut contents) = (&mut batch.arena, Contents::default());
        let (mut fragments, mut parts) = (Fragments::default(), Vec::new());
        for (index, &message) in input.list.iter().enumerate() {
            match self.find(&mut contents, arena, message.content) {
                Ok(Some(array)) => {
                    parts.clear();
                    let count = arena.items(array).len();
                    parts.extend((0..count).map(|place| contents.content_of(arena, arena.items(array)[place])));
                    fragments.add(arena, message, 0, &parts);
                }
                Ok(None) => fragments.pass(message),
                Err(reason) => failures.add(index, reason),
            }
        }
        vec![fragments.finish(input)]
    }
}

impl SplitJson {
    fn find(&self, contents: &mut Contents, arena: &mut Arena, content: Content) -> Result<Option<Array>, String> {
        let Some(root) = contents.json(arena, content).map_err(|error| error.to_string())? else { return Ok(None) };
        match self.0.select(arena, root).map_err(|error| error.to_string())? {
            Some(Value::Array(array)) if arena.items(array).len() <= MAX_FRAGMENTS => Ok(Some(array)),
            Some(Value::Array(_)) => Err(format!("the array has more than {MAX_FRAGMENTS} items")),
            Some(other) => Err(format!("{} is {}, where an array is needed", self.0, other.kind())),
            None => Err(format!("the JSON has no {}", self.0)),
        }
    }
}
