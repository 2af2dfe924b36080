//! The only way for `shift` and `default` to see the record. What they learn becomes a guard of the template.

use std::borrow::Cow;

use foldhash::HashMap;
use weirline_record::{Arena, Shape, Value};

use crate::TransformError;
use crate::budget::Budget;
use crate::containers::KeyFinder;
use crate::tree::{Place, Slot, Tree};

/// An index taken from the data could otherwise ask for any amount of memory.
pub(crate) const MAX_PADDING: usize = 1 << 20;

#[derive(Debug)]
pub(crate) enum Guard {
    IsNull,
    NotNull,
    /// Neither null nor a container.
    IsScalar,
    /// These two also open the container.
    IsObject(Shape),
    IsArray(usize),
    /// Is a number or is not, and has this text.
    Spells(bool, Vec<u8>),
}

/// The containers of one record that have been opened, in order.
#[derive(Default)]
pub(crate) struct Opened {
    record: Value,
    containers: Vec<Value>,
}

impl Opened {
    #[inline]
    pub fn members<'a>(&'a self, arena: &'a Arena, container: u32) -> &'a [Value] {
        match container.checked_sub(1).map(|index| self.containers[index as usize]) {
            Some(Value::Object(object)) => arena.values(object),
            Some(Value::Array(array)) => arena.items(array),
            _ => std::slice::from_ref(&self.record),
        }
    }

    #[inline]
    pub fn get(&self, arena: &Arena, slot: Slot) -> Value {
        self.members(arena, slot.container)[slot.index as usize]
    }

    pub fn start(&mut self, record: Value) {
        self.record = record;
        self.containers.clear();
    }

    /// Whether `record` passes every guard. If so, its containers are open as they were when the guards were made.
    #[inline]
    pub fn follow(&mut self, arena: &Arena, record: Value, guards: &[(Slot, Guard)]) -> bool {
        self.start(record);
        guards.iter().all(|(slot, guard)| {
            let value = self.get(arena, *slot);
            let passes = match (guard, value) {
                (Guard::IsNull, _) => return value.is_null(),
                (Guard::NotNull, _) => return !value.is_null(),
                (Guard::IsScalar, _) => return !value.is_null() && !value.is_container(),
                (Guard::Spells(is_number, text), _) => {
                    return value.is_number() == *is_number && *arena.to_text(value) == **text;
                }
                (Guard::IsObject(shape), Value::Object(object)) => object.shape() == *shape,
                (Guard::IsArray(length), Value::Array(array)) => arena.items(array).len() == *length,
                _ => false,
            };
            self.containers.push(value);
            passes
        })
    }
}

pub(crate) struct Trace<'a> {
    arena: &'a Arena,
    opened: &'a mut Opened,
    numbers: HashMap<Slot, u32>,
    guards: Vec<(Slot, Guard)>,
    /// For each container, how many lie around its members.
    depths: Vec<usize>,
    keys: KeyFinder,
    padding: usize,
    /// Apart from the record's own, which must last as long whether a template is reused or not.
    pub budget: Budget,
}

impl<'a> Trace<'a> {
    pub const RECORD: Tree = Tree::Input(Slot { container: 0, index: 0 });

    pub fn new(arena: &'a Arena, record: Value, opened: &'a mut Opened) -> Trace<'a> {
        opened.start(record);
        Trace {
            arena,
            opened,
            numbers: HashMap::default(),
            guards: Vec::new(),
            depths: vec![0],
            keys: KeyFinder::default(),
            padding: 0,
            budget: Budget::default(),
        }
    }

    /// The guards, and the depth of each container's members.
    pub fn finish(self) -> (Vec<(Slot, Guard)>, Vec<usize>) {
        (self.guards, self.depths)
    }

    pub fn is_null(&mut self, tree: &Tree) -> bool {
        let Tree::Input(slot) = *tree else { return matches!(tree, Tree::Null) };
        let is_null = self.opened.get(self.arena, slot).is_null();
        self.guards.push((slot, if is_null { Guard::IsNull } else { Guard::NotNull }));
        is_null
    }

    /// Reveals the top level of `tree`. After this, a [`Tree::Input`] is a scalar.
    pub fn open(&mut self, tree: &mut Tree) {
        let Tree::Input(slot) = *tree else { return };
        let arena = self.arena;
        match self.opened.get(arena, slot) {
            Value::Null => {
                self.guards.push((slot, Guard::IsNull));
                *tree = Tree::Null;
            }
            value @ Value::Object(object) => {
                let members = self.members(slot, value, Guard::IsObject(object.shape()));
                *tree = Tree::Object(arena.fields(object).map(|(key, _)| key.to_vec()).zip(members).collect());
            }
            value @ Value::Array(array) => {
                let length = arena.items(array).len();
                *tree = Tree::Array(self.members(slot, value, Guard::IsArray(length)).take(length).collect());
            }
            _ => self.guards.push((slot, Guard::IsScalar)),
        }
    }

    /// The text of a scalar, and whether it is a number. `tree` must have been opened.
    pub fn spelling(&mut self, tree: &Tree) -> Option<(Vec<u8>, bool)> {
        match tree {
            Tree::Bool(flag) => Some((flag.to_string().into_bytes(), false)),
            Tree::Number(text) => Some((text.clone(), true)),
            Tree::Text(text) => Some((text.clone(), false)),
            Tree::Input(slot) => {
                let value = self.opened.get(self.arena, *slot);
                let text = Cow::into_owned(self.arena.to_text(value));
                self.budget.spend(text.len())?;
                self.guards.push((*slot, Guard::Spells(value.is_number(), text.clone())));
                Some((text, value.is_number()))
            }
            Tree::Null | Tree::Array(_) | Tree::Object(_) => None,
        }
    }

    /// Item `index`, after as many nulls as it takes.
    pub fn item<'t>(&mut self, items: &'t mut Vec<Tree>, index: usize) -> Result<&'t mut Tree, TransformError> {
        if index >= items.len() {
            self.padding = self.padding.saturating_add(index - items.len());
            if self.padding > MAX_PADDING {
                return Err(TransformError::TooSparse(MAX_PADDING));
            }
            items.resize(index + 1, Tree::Null);
        }
        Ok(&mut items[index])
    }

    /// Reveals one member, at a cost that does not grow with the container.
    pub fn member(&mut self, slot: Slot, place: &Place) -> Option<Tree> {
        let value = self.opened.get(self.arena, slot);
        let (container, index) = match (value, place) {
            (Value::Object(object), Place::Key(key)) => {
                let container = self.number(slot, value, Guard::IsObject(object.shape()));
                (container, self.keys.find(self.arena, object.shape(), key)?)
            }
            (Value::Array(array), Place::Index(index)) => {
                let length = self.arena.items(array).len();
                (self.number(slot, value, Guard::IsArray(length)), Some(*index).filter(|&index| index < length)?)
            }
            _ => {
                self.open(&mut Tree::Input(slot));
                return None;
            }
        };
        Some(Tree::Input(Slot { container, index: index as u32 }))
    }

    fn members(&mut self, slot: Slot, value: Value, guard: Guard) -> impl Iterator<Item = Tree> + use<> {
        let container = self.number(slot, value, guard);
        self.budget.spend(self.opened.members(self.arena, container).len());
        (0..).map(move |index| Tree::Input(Slot { container, index }))
    }

    fn number(&mut self, slot: Slot, value: Value, guard: Guard) -> u32 {
        *self.numbers.entry(slot).or_insert_with(|| {
            self.guards.push((slot, guard));
            self.depths.push(self.depths[slot.container as usize] + 1);
            self.opened.containers.push(value);
            self.opened.containers.len() as u32
        })
    }
}
