//! A script's result as steps that build it, so that the arena grows only once the whole of it is known to be good.

use std::io::Write;
use std::ops::Range;

use foldhash::HashMap;
use weirline_record::{Arena, Shape, Span, Value};

/// Each works on a stack of values. Ranges lie in the draft's bytes.
#[derive(PartialEq)]
pub(crate) enum Step {
    Value(Value),
    Text(Range<usize>),
    Number(Range<usize>),
    /// These replace the topmost values with a container of them.
    Array(usize),
    /// The keys are those of a shape, if any, after some changes.
    Object(Option<Shape>, Range<usize>),
}

const REMOVED: u8 = 0;
const ADDED: u8 = 1;

/// Serves one arena.
#[derive(Default)]
pub(crate) struct Draft {
    pub steps: Vec<Step>,
    bytes: Vec<u8>,
    shapes: HashMap<Option<Shape>, HashMap<Vec<u8>, Shape>>,
}

impl Draft {
    pub fn clear(&mut self) {
        self.steps.clear();
        self.bytes.clear();
    }

    pub fn store(&mut self, bytes: &[u8]) -> Range<usize> {
        self.bytes.extend_from_slice(bytes);
        self.bytes.len() - bytes.len()..self.bytes.len()
    }

    pub fn store_double(&mut self, number: f64) -> Range<usize> {
        let start = self.bytes.len();
        write!(self.bytes, "{number:?}").expect("a vector takes every write");
        start..self.bytes.len()
    }

    /// `removed` are places in `shape`, in order.
    pub fn push_object<'k>(
        &mut self,
        shape: Option<Shape>,
        removed: impl Iterator<Item = usize>,
        added: impl Iterator<Item = &'k [u8]>,
    ) {
        let start = self.bytes.len();
        let changes = removed.map(|place| (REMOVED, place, &[][..])).chain(added.map(|key| (ADDED, key.len(), key)));
        for (kind, number, key) in changes {
            self.bytes.push(kind);
            self.bytes.extend_from_slice(&number.to_le_bytes());
            self.bytes.extend_from_slice(key);
        }
        self.steps.push(Step::Object(shape, start..self.bytes.len()));
    }

    pub fn commit(&mut self, arena: &mut Arena, stack: &mut Vec<Value>) {
        for step in &self.steps {
            let (members, value) = match step {
                Step::Value(value) => {
                    stack.push(*value);
                    continue;
                }
                Step::Text(range) => (0, arena.text(&self.bytes[range.clone()])),
                Step::Number(range) => (0, Value::Number(arena.store(&self.bytes[range.clone()]))),
                Step::Array(count) => (*count, Value::Array(arena.array(&stack[stack.len() - count..]))),
                Step::Object(base, changes) => {
                    let (known, changes) = (self.shapes.entry(*base).or_default(), &self.bytes[changes.clone()]);
                    let shape = known.get(changes).copied();
                    let shape = shape
                        .unwrap_or_else(|| *known.entry(changes.to_vec()).or_insert(reshape(arena, *base, changes)));
                    let count = arena.keys(shape).len();
                    (count, Value::Object(arena.object_of_shape(shape, &stack[stack.len() - count..])))
                }
            };
            stack.truncate(stack.len() - members);
            stack.push(value);
        }
    }
}

fn reshape(arena: &mut Arena, base: Option<Shape>, mut changes: &[u8]) -> Shape {
    let mut keys: Vec<Option<Span>> = base.iter().flat_map(|&base| arena.keys(base)).copied().map(Some).collect();
    while let [kind, rest @ ..] = changes {
        let (number, rest) = rest.split_first_chunk().expect("a number follows each kind");
        let number = usize::from_le_bytes(*number);
        changes = rest;
        if *kind == REMOVED {
            keys[number] = None;
        } else {
            keys.push(Some(arena.store(&rest[..number])));
            changes = &rest[number..];
        }
    }
    arena.shape(&keys.into_iter().flatten().collect::<Vec<_>>()).expect("an added key is new")
}
