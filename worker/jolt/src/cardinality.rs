//! The `cardinality` operation: makes a value `ONE`, the first item of its array, or `MANY`, an array.

use foldhash::HashMap;
use weirline_record::{Arena, Value};

use crate::budget::{Budget, VALUE_BYTES};
use crate::containers::{members, rebuild, shape_of};
use crate::stars::Stars;
use crate::tree::{Key, Members, Tree};
use crate::{SpecError, TransformError};

/// What becomes of a value, and then of its members.
#[derive(Debug, Default)]
pub(crate) struct Cardinality {
    own: Option<Count>,
    literal: HashMap<Key, Cardinality>,
    starred: Vec<(Stars, Cardinality)>,
}

#[derive(Clone, Copy, Debug)]
enum Count {
    One,
    Many,
}

impl Count {
    fn parse(value: &Tree) -> Result<Count, SpecError> {
        match value {
            Tree::Text(text) if text == b"ONE" => Ok(Count::One),
            Tree::Text(text) if text == b"MANY" => Ok(Count::Many),
            _ => Err(SpecError::new(r#"expected "ONE" or "MANY""#)),
        }
    }
}

impl Cardinality {
    pub fn parse(spec: &Members) -> Result<Cardinality, SpecError> {
        if spec.is_empty() {
            return Err(SpecError::new("an object of a cardinality spec cannot be empty"));
        }
        let mut level = Cardinality::default();
        for (key, value) in spec {
            level.add(key, value).map_err(|error| error.under(key))?;
        }
        level.starred.sort_by_cached_key(|(stars, _)| stars.precedence());
        Ok(level)
    }

    fn add(&mut self, key: &[u8], value: &Tree) -> Result<(), SpecError> {
        if key == b"@" {
            self.own = Some(Count::parse(value)?);
            return Ok(());
        }
        let rule = match value {
            Tree::Object(spec) => Cardinality::parse(spec)?,
            count => Cardinality { own: Some(Count::parse(count)?), ..Cardinality::default() },
        };
        match Stars::parse(key) {
            Some(stars) => self.starred.push((stars, rule)),
            None => drop(self.literal.insert(key.to_vec(), rule)),
        }
        Ok(())
    }

    /// `value` lies inside `depth` containers.
    pub fn apply(
        &self,
        arena: &mut Arena,
        value: Value,
        depth: usize,
        stack: &mut Vec<Value>,
        budget: &mut Budget,
    ) -> Result<Value, TransformError> {
        let value = match (self.own, value) {
            (None, _) | (Some(Count::Many), Value::Array(_)) => value,
            (Some(Count::One), Value::Array(array)) => arena.items(array).first().copied().unwrap_or_default(),
            // Jolt does not look into a value that was one already.
            (Some(Count::One), _) => return Ok(value),
            (Some(Count::Many), _) => {
                let many = Value::Array(arena.array(if value.is_null() { &[] } else { std::slice::from_ref(&value) }));
                budget.place(arena, many, depth).map(|()| many)?
            }
        };
        if !value.is_container() || (self.literal.is_empty() && self.starred.is_empty()) {
            return Ok(value);
        }
        budget.pay(members(arena, value).len() * VALUE_BYTES)?;
        let (start, shape) = (stack.len(), shape_of(value));
        stack.extend_from_slice(members(arena, value));
        for index in 0..stack.len() - start {
            let rule = match shape {
                Some(shape) => self.rule(arena.bytes(arena.keys(shape)[index])),
                None => self.rule(itoa::Buffer::new().format(index).as_bytes()),
            };
            if let Some(rule) = rule {
                stack[start + index] = rule.apply(arena, stack[start + index], depth + 1, stack, budget)?;
            }
        }
        Ok(rebuild(arena, value, shape, stack, start))
    }

    fn rule(&self, key: &[u8]) -> Option<&Cardinality> {
        self.literal
            .get(key)
            .or_else(|| self.starred.iter().find(|(stars, _)| stars.matches(key)).map(|(_, rule)| rule))
    }
}
