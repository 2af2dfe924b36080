//! What the steps that split a message share.

use weirline_engine::{Column, Content, Message, Messages};
use weirline_record::{Arena, Value};

/// For one message. Each costs more memory than a short line does.
pub(crate) const MAX_FRAGMENTS: usize = 500_000;

#[derive(Default)]
pub(crate) struct Fragments {
    list: Vec<Message>,
    /// For each, its index and the place of its parent in `parents`.
    indexes: Vec<Value>,
    codes: Vec<u32>,
    /// Each one's count and identifier.
    parents: Vec<[Value; 2]>,
}

impl Fragments {
    pub fn add(&mut self, arena: &mut Arena, parent: Message, first_index: usize, contents: &[Content]) {
        for (place, &content) in contents.iter().enumerate() {
            self.list.push(parent.renewed(content).part(place, content));
            self.indexes.push(Value::Int((first_index + place) as i32));
        }
        let identifier = uuid::Builder::from_random_bytes(fastrand::u128(..).to_le_bytes()).into_uuid();
        let identifier = arena.text(identifier.hyphenated().encode_lower(&mut uuid::Uuid::encode_buffer()));
        self.add_parent([Value::Int(contents.len() as i32), identifier]);
    }

    pub fn pass(&mut self, tombstone: Message) {
        self.list.push(tombstone);
        self.indexes.push(Value::Null);
        self.add_parent([Value::Null; 2]);
    }

    fn add_parent(&mut self, attributes: [Value; 2]) {
        self.codes.resize(self.list.len(), self.parents.len() as u32);
        self.parents.push(attributes);
    }

    pub fn finish(self, input: &Messages) -> Messages {
        let mut output = input.renew(self.list);
        let mut codes = vec![0; output.attributes.rows()];
        output.list.iter().zip(self.codes).for_each(|(message, code)| codes[message.row as usize] = code);
        for (place, name) in ["fragment.count", "fragment.identifier"].into_iter().enumerate() {
            let values = self.parents.iter().map(|parent| parent[place]).collect();
            output.attributes.set(name, Column::from_codes(codes.clone(), values));
        }
        output.attributes.set("fragment.index", output.column_of(self.indexes));
        output
    }
}
