//! Fields that remember where they were found, so that a path can go back up, and an edit can find them again.

use weirline_record::{Arena, Span, Value};

use super::{Budget, Outcome, members};

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub value: Value,
    /// An array's items have the name of the array.
    pub name: Option<Span>,
    place: Place,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Root,
    /// Computed, and no part of the record.
    Nowhere,
    Member(Parent, u32),
    /// Its object lacks it.
    Absent(Parent),
}

/// A container on a [`Trail`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Parent(u32);

impl From<Value> for Field {
    fn from(value: Value) -> Field {
        Field { value, name: None, place: Place::Nowhere }
    }
}

impl Field {
    pub fn root(value: Value) -> Field {
        Field { value, name: None, place: Place::Root }
    }

    pub fn absent(parent: Parent, name: Span) -> Field {
        Field { value: Value::Null, name: Some(name), place: Place::Absent(parent) }
    }

    pub fn is_root(self) -> bool {
        self.place == Place::Root
    }

    pub fn is_absent(self) -> bool {
        matches!(self.place, Place::Absent(_))
    }
}

/// The containers that an evaluation has entered.
#[derive(Default)]
pub(crate) struct Trail(Vec<Field>);

impl Trail {
    pub fn enter(&mut self, container: Field) -> Outcome<Parent> {
        Budget::check_count(self.0.len())?;
        self.0.push(container);
        Ok(Parent(self.0.len() as u32 - 1))
    }

    /// Panics unless the container has a member at `index`.
    pub fn member(&self, arena: &Arena, parent: Parent, index: usize) -> Field {
        let container = &self.0[parent.0 as usize];
        let name = container.value.as_object().map_or(container.name, |object| Some(arena.keys(object.shape())[index]));
        Field { value: members(arena, container.value)[index], name, place: Place::Member(parent, index as u32) }
    }

    pub fn parent(&self, field: Field) -> Option<Field> {
        match field.place {
            Place::Member(parent, _) | Place::Absent(parent) => Some(self.0[parent.0 as usize]),
            Place::Root | Place::Nowhere => None,
        }
    }

    /// The indexes that lead from the root to `field`, if it is in the record.
    pub(super) fn route(&self, mut field: Field) -> Option<Vec<u32>> {
        let mut route = Vec::new();
        while let Place::Member(parent, index) = field.place {
            route.push(index);
            field = self.0[parent.0 as usize];
        }
        route.reverse();
        field.is_root().then_some(route)
    }

    pub fn mark(&self) -> usize {
        self.0.len()
    }

    /// Forgets what was entered since `mark`. The fields found in there must not be used again.
    pub fn rewind(&mut self, mark: usize) {
        self.0.truncate(mark);
    }
}
