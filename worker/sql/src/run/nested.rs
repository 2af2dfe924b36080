//! Fields, items and record paths. What is not there is null.

use bstr::ByteSlice;
use weirline_record::{Arena, Shape, Value};

use super::Evaluation;
use crate::error::{Error, Result, fail};
use crate::tree::Name;
use crate::values::{MomentKind, Type, cast, read_integer};

impl Evaluation<'_, '_> {
    #[inline]
    pub(super) fn field(&mut self, container: Value, name: Name) -> Value {
        let Value::Object(object) = container else { return Value::Null };
        let (arena, names) = (&*self.workspace.arena, &self.tables.names);
        let place = self.memory.places[name.as_written].get_or_insert_with(object.shape(), || {
            find_key(arena, object.shape(), &names[name.as_written], &names[name.lowercase])
        });
        place.map_or(Value::Null, |place| arena.values(object)[place as usize])
    }

    /// Items count from 1. The keys of a map are data, so their case matters.
    pub(super) fn index(&self, container: Value, index: Value) -> Result<Value> {
        let arena = &*self.workspace.arena;
        let found = match container {
            Value::Object(object) if !index.is_null() => arena.field(object, &arena.to_key(index)),
            Value::Array(array) => read_integer(arena, index)?
                .and_then(|position| arena.items(array).get(usize::try_from(position).ok()?.checked_sub(1)?).copied()),
            _ => None,
        };
        Ok(found.unwrap_or_default())
    }

    /// An array of the values on the stack from `start`.
    pub(super) fn array(&mut self, start: usize) -> Result<Value> {
        let array = Value::Array(self.workspace.arena.array(&self.memory.stack[start..]));
        self.memory.stack.truncate(start);
        self.workspace.admit(array, 1)?;
        Ok(array)
    }

    /// Over an array, the path is applied to each item.
    pub(super) fn path(&mut self, path: usize, to: Option<Type>, subject: Value) -> Result<Value> {
        let start = self.memory.stack.len();
        match subject {
            Value::Array(array) => (0..self.workspace.arena.items(array).len())
                .try_for_each(|place| self.push_selected(path, self.workspace.arena.items(array)[place]))?,
            _ => self.push_selected(path, subject)?,
        }
        let selected = match (&self.memory.stack[start..], to) {
            ([], _) => return Ok(Value::Null),
            (&[selected], _) => selected,
            (_, None) => return self.array(start),
            (many, Some(_)) => {
                fail!("the path `{:.40}` selects {} values, not one", self.tables.paths[path], many.len())
            }
        };
        self.memory.stack.truncate(start);
        let workspace = &mut self.workspace;
        match (to, selected) {
            (None, _) if selected.is_container() => workspace.admit(selected, 1).map(|()| selected),
            (None, _) => Ok(selected),
            // Java spells these, not Calcite.
            (Some(Type::Varchar(_)), Value::Bool(_) | Value::Float(_) | Value::Double(_)) => {
                let text = workspace.arena.to_text(selected).into_owned();
                workspace.text(&text)
            }
            (Some(to @ Type::Integer { .. }), Value::Date(_)) => {
                let midnight = cast(workspace, selected, Type::Moment(MomentKind::Timestamp, 0))?;
                cast(workspace, midnight, to)
            }
            (Some(to), _) => cast(workspace, selected, to),
        }
    }

    fn push_selected(&mut self, path: usize, record: Value) -> Result<()> {
        match record {
            Value::Null => Ok(()),
            Value::Object(_) => {
                let selected = self.memory.selectors[path]
                    .select(self.workspace.arena, record)
                    .map_err(|error| Error::new(error.to_string()))?;
                self.memory.stack.extend_from_slice(selected);
                self.workspace.spend(size_of_val(selected))
            }
            _ => Err(Error::unreadable(self.workspace.arena, record, "a record for RPATH")),
        }
    }
}

/// A key that is spelt exactly so comes first.
#[cold]
fn find_key(arena: &Arena, shape: Shape, name: &str, lowercase: &str) -> Option<u32> {
    let is_alike = |key: &[u8]| match key.is_ascii() {
        true => key.eq_ignore_ascii_case(lowercase.as_bytes()),
        false => key.to_str().is_ok_and(|key| key.to_lowercase() == lowercase),
    };
    let alike = || arena.keys(shape).iter().position(|&key| is_alike(arena.bytes(key)));
    arena.key_index(shape, name.as_bytes()).or_else(alike).map(|place| place as u32)
}
