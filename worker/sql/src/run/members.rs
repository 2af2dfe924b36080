use foldhash::HashMap;
use weirline_record::{Arena, Value};

use crate::error::Result;
use crate::values::{Class, Comparable};

/// The right side of `IN`. It answers as `=` would, in logarithmic time.
pub struct Members {
    values: Vec<Value>,
    /// For each class of value that has been sought.
    indexes: HashMap<Class, Index>,
}

struct Index {
    /// By the class in which they compare with what is sought.
    sorted: Vec<(Class, Vec<Comparable>)>,
    has_null: bool,
}

impl Members {
    pub fn new(values: Vec<Value>) -> Members {
        Members { values, indexes: HashMap::default() }
    }

    pub fn contains(&mut self, arena: &Arena, sought: Value) -> Result<Option<bool>> {
        let Some(class) = Class::of(sought)? else { return Ok(self.values.is_empty().then_some(false)) };
        let index = match self.indexes.entry(class) {
            std::collections::hash_map::Entry::Occupied(entry) => entry.into_mut(),
            std::collections::hash_map::Entry::Vacant(entry) => entry.insert(Index::new(arena, &self.values, class)?),
        };
        let mut is_unknown = index.has_null;
        for (class, sorted) in &index.sorted {
            match Comparable::read(arena, sought, *class)? {
                Some(sought) if sorted.binary_search_by(|member| member.compare(&sought, arena)).is_ok() => {
                    return Ok(Some(true));
                }
                sought => is_unknown |= sought.is_none(),
            }
        }
        Ok((!is_unknown).then_some(false))
    }
}

impl Index {
    fn new(arena: &Arena, values: &[Value], sought: Class) -> Result<Index> {
        let mut index = Index { sorted: Vec::new(), has_null: false };
        for &value in values {
            let class = Class::of(value)?.unwrap_or(sought).common(sought)?;
            match (Comparable::read(arena, value, class)?, index.sorted.iter_mut().find(|(known, _)| *known == class)) {
                (None, _) => index.has_null = true,
                (Some(member), Some((_, members))) => members.push(member),
                (Some(member), None) => index.sorted.push((class, vec![member])),
            }
        }
        index.sorted.iter_mut().for_each(|(_, members)| members.sort_unstable_by(|a, b| a.compare(b, arena)));
        Ok(index)
    }
}
