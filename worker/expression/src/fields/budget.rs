//! Bounds the time and memory of one evaluation. A short path such as `//*//*//*` can ask for any amount of both.

use weirline_record::{Arena, MAX_DEPTH, Span, Value, json};

use super::{Outcome, fail, members};
use crate::text::check_length;

const MAX_STEPS: usize = 50_000_000;
const MAX_VALUES: usize = 4_000_000;
/// Reading this much text counts as one step.
const BYTES_PER_STEP: usize = 8;

#[derive(Default)]
pub(crate) struct Budget {
    steps: usize,
    values_made: usize,
    text_bytes_made: usize,
}

impl Budget {
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Outcome<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS { fail(format!("the path takes more than {MAX_STEPS} steps")) } else { Ok(()) }
    }

    /// Pays for reading a scalar.
    #[inline]
    pub fn read(&mut self, value: Value) -> Outcome<()> {
        match value {
            Value::Text(span) | Value::Number(span) | Value::Bytes(span) => self.spend(1 + span.len() / BYTES_PER_STEP),
            _ => self.spend(1),
        }
    }

    /// Pays for reading all of `value`, and checks that it may lie inside `depth` containers. Sharing makes a large
    /// value cheap to place many times, but whoever writes the record pays for each.
    pub fn read_whole(&mut self, arena: &Arena, value: Value, depth: usize) -> Outcome<()> {
        if value.is_container() && depth >= MAX_DEPTH {
            return fail(format!("the result nests deeper than {MAX_DEPTH} levels"));
        }
        self.read(value)?;
        if let Value::Object(object) = value {
            self.spend(arena.keys(object.shape()).iter().map(|key| key.len() / BYTES_PER_STEP).sum())?;
        }
        members(arena, value).iter().try_for_each(|&member| self.read_whole(arena, member, depth + 1))
    }

    /// For a list that is still growing.
    pub fn check_count(count: usize) -> Outcome<()> {
        if count > MAX_VALUES { fail(format!("the path gives more than {MAX_VALUES} values")) } else { Ok(()) }
    }

    /// For text that is still growing.
    pub fn check_length(&self, bytes: usize) -> Outcome<()> {
        check_length(self.text_bytes_made + bytes)
    }

    fn make_text(&mut self, arena: &Arena, bytes: usize) -> Outcome<()> {
        self.check_length(bytes)?;
        self.text_bytes_made += bytes;
        self.make_values(arena, 0)
    }

    pub fn store(&mut self, arena: &mut Arena, text: &[u8]) -> Outcome<Span> {
        self.make_text(arena, text.len())?;
        Ok(arena.store(text))
    }

    /// Pays for the members of a container that is about to be made.
    pub fn make_values(&mut self, arena: &Arena, count: usize) -> Outcome<()> {
        self.values_made += count;
        if arena.is_half_full() {
            return fail("the paths of this step make more than 2 GiB for one batch");
        }
        Budget::check_count(self.values_made)
    }

    pub fn array(&mut self, arena: &mut Arena, items: &[Value]) -> Outcome<Value> {
        self.make_container(arena, items)?;
        Ok(Value::Array(arena.array(items)))
    }

    pub fn object(&mut self, arena: &mut Arena, keys: &[Span], values: &[Value]) -> Outcome<Value> {
        self.make_container(arena, values)?;
        keys.iter().try_for_each(|&key| self.read(Value::Text(key)))?;
        Ok(Value::Object(arena.object(keys, values)))
    }

    pub fn parse_json(&mut self, arena: &mut Arena, text: &[u8]) -> Outcome<Value> {
        let Ok(text) = str::from_utf8(text) else { return fail("the JSON is not UTF-8") };
        self.make_text(arena, text.len())?;
        let count_before = arena.value_count();
        let value = json::parse_text(arena, text).or_else(|error| fail(error.to_string()))?;
        self.make_values(arena, arena.value_count() - count_before)?;
        Ok(value)
    }

    fn make_container(&mut self, arena: &Arena, members: &[Value]) -> Outcome<()> {
        self.make_values(arena, members.len())?;
        members.iter().try_for_each(|&member| self.read_whole(arena, member, 1))
    }
}
