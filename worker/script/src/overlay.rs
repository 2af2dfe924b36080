//! An object of the record, with what the script has done to it. Its places are the original's, then the added ones.

use std::cell::{Cell, OnceCell};

use foldhash::HashMap;
use indexmap::IndexSet;
use weirline_record::{Arena, Object, Span, Value};

/// Up to here, comparing each key is about as fast as hashing one.
const SEARCHED_KEYS: usize = 48;

#[derive(Clone, Default)]
pub(crate) struct Overlay {
    /// `None` if the script made the object.
    pub original: Option<Object>,
    /// How many containers lay around the original.
    pub depth: usize,
    /// The original is in the result already, or may be.
    pub is_repeated: Cell<bool>,
    /// By place: what was written, `nil` for what was removed, and the containers that were read. May be shorter.
    pub slots: Vec<Option<mlua::Value>>,
    pub added: IndexSet<Box<[u8]>, foldhash::fast::FixedState>,
    index: OnceCell<Box<HashMap<Box<[u8]>, usize>>>,
}

impl Overlay {
    pub fn new(original: Option<Object>, depth: usize) -> Overlay {
        Overlay { original, depth, ..Overlay::default() }
    }

    /// Starts again, and keeps the allocations.
    pub fn reset(&mut self, original: Option<Object>) {
        (self.original, self.is_repeated, self.index) = (original, Cell::new(false), OnceCell::new());
        self.slots.clear();
        self.added.clear();
    }

    pub fn twin(&self) -> Overlay {
        let (slots, added) = (self.slots.clone(), self.added.clone());
        Overlay { slots, added, is_repeated: Cell::new(true), ..Overlay::new(self.original, self.depth) }
    }

    pub fn original_keys<'a>(&self, arena: &'a Arena) -> &'a [Span] {
        self.original.map_or(&[], |object| arena.keys(object.shape()))
    }

    pub fn original_values<'a>(&self, arena: &'a Arena) -> &'a [Value] {
        self.original.map_or(&[], |object| arena.values(object))
    }

    pub fn place_count(&self, arena: &Arena) -> usize {
        self.original_keys(arena).len() + self.added.len()
    }

    pub fn key<'a>(&'a self, arena: &'a Arena, place: usize) -> &'a [u8] {
        let keys = self.original_keys(arena);
        keys.get(place).map_or_else(|| &*self.added[place - keys.len()], |&key| arena.bytes(key))
    }

    pub fn slot(&self, place: usize) -> Option<&mlua::Value> {
        self.slots.get(place)?.as_ref()
    }

    pub fn is_removed(&self, place: usize) -> bool {
        self.slot(place).is_some_and(mlua::Value::is_nil)
    }

    /// The memory that the next search will take.
    pub fn index_bytes(&self, arena: &Arena) -> usize {
        let keys = self.original_keys(arena);
        let needs_index = keys.len() > SEARCHED_KEYS && self.index.get().is_none();
        if needs_index { keys.iter().map(|key| key.len() + size_of::<(Box<[u8]>, usize)>()).sum() } else { 0 }
    }

    pub fn find(&self, arena: &Arena, name: &[u8]) -> Option<usize> {
        let keys = self.original_keys(arena);
        let original = if keys.len() <= SEARCHED_KEYS {
            self.original.and_then(|object| arena.key_index(object.shape(), name))
        } else {
            let index = || Box::new(keys.iter().map(|&key| arena.bytes(key).into()).zip(0..).collect());
            self.index.get_or_init(index).get(name).copied()
        };
        original.or_else(|| Some(keys.len() + self.added.get_index_of(name)?))
    }
}
