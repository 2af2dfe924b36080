use weirline_record::{Arena, MAX_DEPTH, Value};

use crate::error::{Result, fail};

const ALLOWANCE_BYTES: usize = 16 << 20;
const ALLOWANCE_PER_RECORD_BYTES: usize = 16 << 10;
/// An arena that is not yet half full has room for this.
const MAX_ALLOWANCE_BYTES: usize = 1 << 30;

/// An arena, and how much one evaluation may still add to it.
pub struct Workspace<'a> {
    pub arena: &'a mut Arena,
    allowance_bytes: usize,
    spent_bytes: usize,
}

impl<'a> Workspace<'a> {
    pub fn new(arena: &'a mut Arena, record_count: usize) -> Workspace<'a> {
        let extra_bytes = record_count.saturating_sub(1).saturating_mul(ALLOWANCE_PER_RECORD_BYTES);
        let allowance_bytes = extra_bytes.saturating_add(ALLOWANCE_BYTES).min(MAX_ALLOWANCE_BYTES);
        Workspace { arena, allowance_bytes, spent_bytes: 0 }
    }

    /// For use before building something that could be far larger than what it is made from.
    #[inline]
    pub fn check_room(&self, bytes: usize) -> Result<()> {
        if bytes > self.allowance_bytes - self.spent_bytes {
            fail!("the query produces more than {} MiB", self.allowance_bytes >> 20);
        }
        Ok(())
    }

    #[inline]
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.check_room(bytes)?;
        self.spent_bytes += bytes;
        Ok(())
    }

    pub fn text(&mut self, text: &[u8]) -> Result<Value> {
        self.spend(text.len())?;
        Ok(self.arena.text(text))
    }

    /// Counts `value` as if it were copied, since sharing could otherwise double its size at every step.
    /// `depth` is the number of containers around it.
    pub fn admit(&mut self, value: Value, depth: usize) -> Result<()> {
        let count = match value {
            Value::Text(span) | Value::Bytes(span) | Value::Number(span) => return self.spend(span.len()),
            Value::Array(_) | Value::Object(_) if depth >= MAX_DEPTH => {
                fail!("the result nests more than {MAX_DEPTH} levels deep")
            }
            _ => self.members(value).len(),
        };
        self.spend(count * size_of::<Value>())?;
        (0..count).try_for_each(|index| self.admit(self.members(value)[index], depth + 1))
    }

    /// The items of an array, or the values of an object.
    #[inline]
    pub fn members(&self, value: Value) -> &[Value] {
        match value {
            Value::Array(array) => self.arena.items(array),
            Value::Object(object) => self.arena.values(object),
            _ => &[],
        }
    }
}
