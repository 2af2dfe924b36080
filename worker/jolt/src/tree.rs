//! What operations work on. A spec is such a tree as well, with no references in it.

use indexmap::IndexMap;
use weirline_record::{Arena, Value};

pub(crate) type Key = Vec<u8>;
pub(crate) type Members = IndexMap<Key, Tree, foldhash::fast::RandomState>;

#[derive(Clone, Debug, Default)]
pub(crate) enum Tree {
    #[default]
    Null,
    Bool(bool),
    Number(Vec<u8>),
    Text(Vec<u8>),
    Array(Vec<Tree>),
    Object(Members),
    /// A part of the record that nothing has looked into.
    Input(Slot),
}

/// A place in the record: member `index` of the container that was opened as number `container`.
/// Container 0 holds the record itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub container: u32,
    pub index: u32,
}

impl Tree {
    /// Copies a value that the JSON parser made.
    pub fn from_json(arena: &Arena, value: Value) -> Tree {
        match value {
            Value::Null => Tree::Null,
            Value::Bool(flag) => Tree::Bool(flag),
            Value::Array(array) => Tree::Array(arena.items(array).iter().map(|&v| Tree::from_json(arena, v)).collect()),
            Value::Object(object) => {
                Tree::Object(arena.fields(object).map(|(key, v)| (key.to_vec(), Tree::from_json(arena, v))).collect())
            }
            _ if value.is_number() => Tree::Number(arena.to_text(value).into_owned()),
            _ => Tree::Text(arena.to_text(value).into_owned()),
        }
    }
}

/// A key as the index of an array.
pub(crate) fn parse_index(key: &[u8]) -> Option<usize> {
    str::from_utf8(key).ok()?.parse().ok()
}
