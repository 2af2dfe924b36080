//! The containers from the root to the place that is being modified. Look-ups see what has been written so far.

use std::ops::Range;

use weirline_record::{Arena, Shape, Span, Value};

use crate::budget::{Budget, VALUE_BYTES};
use crate::containers::{KeyFinder, container, members, shape_of};
use crate::notation::{Lookup, Name, Piece, Reference, Segment, cut_fraction};
use crate::stars::Stars;
use crate::tree::{Key, parse_index};

/// The key that leads to a value.
#[derive(Clone, Copy)]
pub(super) enum Label<'a> {
    Named(&'a [u8]),
    Starred(Span, &'a Stars),
    Index(usize),
}

/// A container that is being edited.
struct Frame<'a> {
    label: Label<'a>,
    /// Among the members of the frame above.
    place: usize,
    /// Out of date while `is_changed`, or while a frame below it is.
    value: Value,
    is_changed: bool,
    shape: Option<Shape>,
    members: Range<usize>,
}

#[derive(Clone, Copy)]
enum Cursor {
    Frame(usize),
    Value(Value),
}

/// The member of the innermost container for which a value is sought.
#[derive(Clone, Copy)]
pub(super) struct Leaf<'a> {
    pub label: Label<'a>,
    pub value: Option<Value>,
}

#[derive(Default)]
pub(super) struct Way<'a> {
    frames: Vec<Frame<'a>>,
    /// The members of all frames. Only the innermost grows.
    stack: Vec<Value>,
    keys: KeyFinder,
    name: Key,
}

impl<'a> Way<'a> {
    pub const ROOT: Label<'static> = Label::Named(b"root");

    pub fn clear(&mut self) {
        self.frames.clear();
        self.stack.clear();
    }

    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    pub fn enter(&mut self, arena: &Arena, label: Label<'a>, place: usize, value: Value) {
        let start = self.stack.len();
        self.stack.extend_from_slice(members(arena, value));
        let members = start..self.stack.len();
        self.frames.push(Frame { label, place, value, is_changed: false, shape: shape_of(value), members });
    }

    /// Returns the innermost container, which the one above now holds.
    pub fn leave(&mut self, arena: &mut Arena) -> Value {
        let value = self.store(arena, self.frames.len() - 1);
        self.stack.truncate(self.innermost().members.start);
        self.frames.pop();
        value
    }

    fn innermost(&self) -> &Frame<'a> {
        self.frames.last().expect("a container has been entered")
    }

    pub fn shape(&self) -> Option<Shape> {
        self.innermost().shape
    }

    pub fn members(&self) -> &[Value] {
        &self.stack[self.innermost().members.clone()]
    }

    pub fn find(&mut self, arena: &Arena, name: &[u8]) -> Option<usize> {
        self.keys.find(arena, self.shape()?, name)
    }

    pub fn set(&mut self, place: usize, value: Value) {
        self.set_in(self.frames.len() - 1, place, value);
    }

    /// Adds a member to the innermost container, whose shape becomes `shape`.
    pub fn push(&mut self, shape: Option<Shape>, value: Value) {
        self.stack.push(value);
        let frame = self.frames.last_mut().expect("a container has been entered");
        (frame.shape, frame.members.end, frame.is_changed) = (shape, self.stack.len(), true);
    }

    fn set_in(&mut self, frame: usize, place: usize, value: Value) {
        let frame = &mut self.frames[frame];
        self.stack[frame.members.start + place] = value;
        frame.is_changed = true;
    }

    /// Puts the changes of one frame into the arena, and hands them to the frame above.
    fn store(&mut self, arena: &mut Arena, index: usize) -> Value {
        let frame = &mut self.frames[index];
        if std::mem::take(&mut frame.is_changed) {
            frame.value = container(arena, frame.shape, &self.stack[frame.members.clone()]);
            let (place, value) = (frame.place, frame.value);
            if let Some(above) = index.checked_sub(1) {
                self.set_in(above, place, value);
            }
        }
        self.frames[index].value
    }

    pub fn look_up(&mut self, arena: &mut Arena, lookup: &Lookup, leaf: Leaf, budget: &mut Budget) -> Option<Value> {
        let start = match lookup.level {
            0 => Cursor::Value(leaf.value.unwrap_or_default()),
            // The root counts twice.
            level => Cursor::Frame((self.frames.len() + 1).checked_sub(level)?.saturating_sub(1)),
        };
        self.follow(arena, start, &lookup.path, leaf, budget)
    }

    pub fn look_into(
        &mut self,
        arena: &mut Arena,
        value: Value,
        path: &[Segment],
        leaf: Leaf,
        budget: &mut Budget,
    ) -> Option<Value> {
        self.follow(arena, Cursor::Value(value), path, leaf, budget)
    }

    fn follow(
        &mut self,
        arena: &mut Arena,
        mut cursor: Cursor,
        path: &[Segment],
        leaf: Leaf,
        budget: &mut Budget,
    ) -> Option<Value> {
        for segment in path {
            let shape = match cursor {
                Cursor::Frame(index) => self.frames[index].shape,
                Cursor::Value(value) => shape_of(value),
            };
            let place = match (segment, shape) {
                (Segment::Key(name), Some(shape)) => {
                    self.spell(arena, name, leaf, budget)?;
                    self.keys.find(arena, shape, &self.name)?
                }
                (Segment::Index(name), None) => {
                    self.spell(arena, name, leaf, budget)?;
                    parse_index(&self.name)?
                }
                _ => return None,
            };
            cursor = match cursor {
                Cursor::Frame(index) if self.frames.get(index + 1).is_some_and(|below| below.place == place) => {
                    Cursor::Frame(index + 1)
                }
                Cursor::Frame(index) => Cursor::Value(*self.stack[self.frames[index].members.clone()].get(place)?),
                Cursor::Value(value) => Cursor::Value(*members(arena, value).get(place)?),
            };
        }
        let index = match cursor {
            Cursor::Frame(index) => index,
            Cursor::Value(value) => return Some(value),
        };
        for inner in (index..self.frames.len()).rev() {
            if self.frames[inner].is_changed {
                budget.spend(self.frames[inner].members.len() * VALUE_BYTES)?;
                self.store(arena, inner);
            }
        }
        Some(self.frames[index].value)
    }

    /// Into `self.name`.
    fn spell(&mut self, arena: &mut Arena, name: &Name, leaf: Leaf, budget: &mut Budget) -> Option<()> {
        match name {
            Name::Composed(pieces) => {
                self.name.clear();
                for piece in pieces {
                    match piece {
                        Piece::Literal(byte) => self.name.push(*byte),
                        Piece::Reference(reference) => self.spell_reference(arena, *reference, leaf, budget)?,
                    }
                }
            }
            Name::Lookup(lookup) => {
                let found = self.look_up(arena, lookup, leaf, budget);
                let value = found.filter(|value| !value.is_null() && !value.is_container())?;
                self.name.clear();
                arena.write_text(value, &mut self.name);
                if value.is_number() {
                    cut_fraction(&mut self.name);
                }
            }
        }
        budget.spend(self.name.len())
    }

    fn spell_reference(
        &mut self,
        arena: &Arena,
        Reference { level, group }: Reference,
        leaf: Leaf,
        budget: &mut Budget,
    ) -> Option<()> {
        let labels = std::iter::once(leaf.label).chain(self.frames.iter().rev().map(|frame| frame.label));
        let start = self.name.len();
        match (labels.chain([Way::ROOT]).nth(level)?, group.checked_sub(1)) {
            (Label::Named(name), _) => self.name.extend_from_slice(name),
            (Label::Index(index), _) => self.name.extend_from_slice(itoa::Buffer::new().format(index).as_bytes()),
            (Label::Starred(key, _), None) => self.name.extend_from_slice(arena.bytes(key)),
            (Label::Starred(key, stars), Some(group)) => self.name.extend(stars.groups(arena.bytes(key))?.get(group)?),
        }
        budget.spend(self.name.len() - start)
    }
}
