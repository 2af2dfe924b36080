//! A message's attributes as a JSON object of texts.

use weirline_engine::{Column, Messages};
use weirline_record::{Arena, Span, Value};

use crate::content::Contents;

/// Serves one arena.
pub(crate) struct AttributeObjects<'a> {
    columns: Vec<(Span, Option<&'a Column>)>,
    /// So many of the first are there even if a message lacks them.
    named: usize,
    keys: Vec<Span>,
    values: Vec<Value>,
}

impl<'a> AttributeObjects<'a> {
    /// The objects have `names`, and after them in the order of their names the others that are wanted.
    pub fn new(arena: &mut Arena, input: &'a Messages, names: &[String], is_wanted: impl Fn(&str) -> bool) -> Self {
        let mut others: Vec<&str> =
            input.attributes.columns().map(|(name, _)| &**name).filter(|name| is_wanted(name)).collect();
        others.sort_unstable();
        let all = names.iter().map(String::as_str).chain(others);
        let columns =
            all.map(|name| (arena.store(name.as_bytes()), input.attributes.column(name.as_bytes()))).collect();
        AttributeObjects { columns, named: names.len(), keys: Vec::new(), values: Vec::new() }
    }

    pub fn of_row(&mut self, contents: &mut Contents, arena: &mut Arena, row: u32) -> Value {
        self.keys.clear();
        self.values.clear();
        for (place, (key, column)) in self.columns.iter().enumerate() {
            let value = column.map_or(Value::Null, |column| *column.get(row));
            if !value.is_null() || place < self.named {
                self.keys.push(*key);
                self.values.push(Value::Text(contents.text_of(arena, value)));
            }
        }
        Value::Object(arena.object(&self.keys, &self.values))
    }
}
