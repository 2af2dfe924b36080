//! What operations work on. A spec is such a tree as well, with no references in it.

use indexmap::IndexMap;
use weirline_record::{Arena, Span, Value};

use crate::budget::VALUE_BYTES;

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

    /// Copies a part of a spec into `arena`.
    pub fn to_value(&self, arena: &mut Arena) -> Value {
        match self {
            Tree::Null => Value::Null,
            Tree::Bool(flag) => Value::Bool(*flag),
            Tree::Number(text) => Value::Number(arena.store(text)),
            Tree::Text(text) => arena.text(text),
            Tree::Array(items) => {
                let items: Vec<Value> = items.iter().map(|item| item.to_value(arena)).collect();
                Value::Array(arena.array(&items))
            }
            Tree::Object(members) => {
                let keys: Vec<Span> = members.keys().map(|key| arena.store(key)).collect();
                let values: Vec<Value> = members.values().map(|member| member.to_value(arena)).collect();
                Value::Object(arena.object(&keys, &values))
            }
            Tree::Input(_) => unreachable!("a spec has no references"),
        }
    }

    /// What a copy takes from the budget.
    pub fn weight(&self) -> usize {
        let within = match self {
            Tree::Number(text) | Tree::Text(text) => text.len(),
            Tree::Array(items) => items.iter().map(Tree::weight).sum(),
            Tree::Object(members) => members.iter().map(|(key, member)| key.len() + member.weight()).sum(),
            _ => 0,
        };
        VALUE_BYTES + within
    }

    pub fn depth(&self) -> usize {
        match self {
            Tree::Array(items) => 1 + items.iter().map(Tree::depth).max().unwrap_or(0),
            Tree::Object(members) => 1 + members.values().map(Tree::depth).max().unwrap_or(0),
            _ => 0,
        }
    }
}

/// A segment of a path, with its references filled in.
pub(crate) enum Place {
    Key(Key),
    Index(usize),
    Append,
}

impl Place {
    pub fn within<'t>(&self, tree: &'t Tree) -> Option<&'t Tree> {
        match (self, tree) {
            (Place::Key(key), Tree::Object(members)) => members.get(key),
            (Place::Index(index), Tree::Array(items)) => items.get(*index),
            _ => None,
        }
    }

    pub fn weight(&self) -> usize {
        if let Place::Key(key) = self { key.len() } else { 1 }
    }
}

/// A key as the index of an array.
pub(crate) fn parse_index(key: &[u8]) -> Option<usize> {
    str::from_utf8(key).ok()?.parse().ok()
}
