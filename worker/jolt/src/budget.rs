//! Bounds what a chain does with one record. Copies share their values, so a short spec could otherwise make a record
//! that is too large ever to be written.

use weirline_record::{Arena, MAX_DEPTH, Value};

use crate::TransformError;

const BUDGET_MEBIBYTES: usize = 64;
pub(crate) const VALUE_BYTES: usize = size_of::<Value>();

/// Counts bytes. Once it is overdrawn it stays so, so code that cannot fail may leave the error to a later check.
#[derive(Default)]
pub(crate) struct Budget {
    spent: usize,
}

impl Budget {
    #[inline]
    pub fn spend(&mut self, bytes: usize) -> Option<()> {
        self.pay(bytes).ok()
    }

    #[inline]
    pub fn pay(&mut self, bytes: usize) -> Result<(), TransformError> {
        self.spent = self.spent.saturating_add(bytes);
        self.check()
    }

    #[inline]
    pub fn check(&self) -> Result<(), TransformError> {
        if self.spent > BUDGET_MEBIBYTES << 20 { Err(TransformError::TooLarge(BUDGET_MEBIBYTES)) } else { Ok(()) }
    }

    /// Pays for all of `value`, and checks that it fits inside `depth` containers.
    #[inline]
    pub fn place(&mut self, arena: &Arena, value: Value, depth: usize) -> Result<(), TransformError> {
        match value {
            Value::Text(span) | Value::Number(span) | Value::Bytes(span) => self.pay(VALUE_BYTES + span.len()),
            Value::Array(array) => self.place_members(arena, arena.items(array), depth + 1),
            Value::Object(object) => {
                self.pay(arena.keys(object.shape()).iter().map(|key| key.len()).sum())?;
                self.place_members(arena, arena.values(object), depth + 1)
            }
            _ => self.pay(VALUE_BYTES),
        }
    }

    fn place_members(&mut self, arena: &Arena, members: &[Value], depth: usize) -> Result<(), TransformError> {
        check_depth(depth)?;
        self.pay(VALUE_BYTES)?;
        members.iter().try_for_each(|&member| self.place(arena, member, depth))
    }
}

pub(crate) fn check_depth(depth: usize) -> Result<(), TransformError> {
    if depth > MAX_DEPTH { Err(TransformError::TooDeep(MAX_DEPTH)) } else { Ok(()) }
}
