//! Finds keys in objects, and takes containers apart and puts them together.

use foldhash::HashMap;
use weirline_record::{Arena, Shape, Value};

use crate::tree::Key;

/// Up to here, comparing each key is about as fast as hashing one.
const SEARCHED_KEYS: usize = 48;

#[derive(Default)]
pub(crate) struct KeyFinder(HashMap<Shape, HashMap<Key, usize>>);

impl KeyFinder {
    #[inline]
    pub fn find(&mut self, arena: &Arena, shape: Shape, name: &[u8]) -> Option<usize> {
        let keys = arena.keys(shape);
        if keys.len() <= SEARCHED_KEYS {
            return arena.key_index(shape, name);
        }
        let index = || keys.iter().map(|&key| arena.bytes(key).to_vec()).zip(0..).collect();
        self.0.entry(shape).or_insert_with(index).get(name).copied()
    }
}

/// Names a part of a spec in a cache. The spec is borrowed, and so stays in place, for as long as the cache lives.
pub(crate) fn address<T>(part: &T) -> usize {
    std::ptr::from_ref(part).addr()
}

/// A scalar has none.
#[inline]
pub(crate) fn members(arena: &Arena, value: Value) -> &[Value] {
    match value {
        Value::Object(object) => arena.values(object),
        Value::Array(array) => arena.items(array),
        _ => &[],
    }
}

/// An object of this shape, or else an array.
#[inline]
pub(crate) fn container(arena: &mut Arena, shape: Option<Shape>, members: &[Value]) -> Value {
    match shape {
        Some(shape) => Value::Object(arena.object_of_shape(shape, members)),
        None => Value::Array(arena.array(members)),
    }
}

/// Makes a container of the top of `stack`, unless `original` is that container already.
pub(crate) fn rebuild(
    arena: &mut Arena,
    original: Value,
    shape: Option<Shape>,
    stack: &mut Vec<Value>,
    start: usize,
) -> Value {
    let is_same = shape == shape_of(original) && stack[start..] == *members(arena, original);
    let value = if is_same { original } else { container(arena, shape, &stack[start..]) };
    stack.truncate(start);
    value
}

#[inline]
pub(crate) fn shape_of(value: Value) -> Option<Shape> {
    value.as_object().map(|object| object.shape())
}
