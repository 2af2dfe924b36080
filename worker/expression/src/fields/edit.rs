//! Applies many edits in one pass. Only the containers above an edit are made anew.

use weirline_record::{Arena, Span, Value};

use super::{Budget, Field, Outcome, Trail, fail, members};

#[derive(Clone, Copy)]
pub(crate) enum Edit {
    Replace(Value),
    Remove,
    /// To an array.
    Append(Value),
    /// Into an object: in the key's place, or at the end.
    Put(Span, Value),
}

/// Returns the new root. Edits of one field apply in their order, and after those of the fields inside it.
pub(crate) fn apply_edits(
    arena: &mut Arena,
    budget: &mut Budget,
    trail: &Trail,
    root: Value,
    edits: impl IntoIterator<Item = (Field, Edit)>,
) -> Outcome<Value> {
    let mut routed = Vec::new();
    for (field, edit) in edits {
        let (field, edit) = match (edit, field.name, trail.parent(field)) {
            (Edit::Replace(value), Some(name), Some(parent)) if field.is_absent() => (parent, Edit::Put(name, value)),
            _ => (field, edit),
        };
        let Some(route) = trail.route(field) else { continue };
        budget.spend(route.len())?;
        match edit {
            Edit::Replace(value) => budget.read_whole(arena, value, route.len())?,
            Edit::Append(value) => budget.read_whole(arena, value, route.len() + 1)?,
            Edit::Put(key, value) => {
                budget.read(Value::Text(key))?;
                budget.read_whole(arena, value, route.len() + 1)?;
            }
            Edit::Remove => {}
        }
        routed.push((route, edit));
        Budget::check_count(routed.len())?;
    }
    routed.sort_by(|(left, _), (right, _)| left.cmp(right));
    Ok(rebuild(arena, budget, root, &routed, 0)?.unwrap_or_default())
}

/// `edits` are sorted, and all lead to `value` in their first `depth` indexes. `None` removes the value.
fn rebuild(
    arena: &mut Arena,
    budget: &mut Budget,
    value: Value,
    edits: &[(Vec<u32>, Edit)],
    depth: usize,
) -> Outcome<Option<Value>> {
    let (own, inner) = edits.split_at(edits.partition_point(|(route, _)| route.len() == depth));
    match own.last() {
        Some((_, Edit::Replace(value))) => return Ok(Some(*value)),
        Some((_, Edit::Remove)) => return Ok(None),
        None if inner.is_empty() => return Ok(Some(value)),
        _ => {}
    }
    let mut kept: Vec<Option<Value>> = members(arena, value).iter().copied().map(Some).collect();
    for group in inner.chunk_by(|(left, _), (right, _)| left[depth] == right[depth]) {
        let index = group[0].0[depth] as usize;
        kept[index] = rebuild(arena, budget, members(arena, value)[index], group, depth + 1)?;
    }
    budget.make_values(arena, kept.len() + own.len())?;
    assemble(arena, value, &kept, own).map(Some)
}

fn assemble(arena: &mut Arena, old: Value, kept: &[Option<Value>], own: &[(Vec<u32>, Edit)]) -> Outcome<Value> {
    let mut values: Vec<Value> = kept.iter().flatten().copied().collect();
    let mut keys = Vec::new();
    if let Value::Object(object) = old {
        if own.is_empty() && values.len() == kept.len() {
            return Ok(Value::Object(arena.object_of_shape(object.shape(), &values)));
        }
        keys.extend(arena.keys(object.shape()).iter().zip(kept).filter_map(|(&key, value)| value.and(Some(key))));
    }
    for (_, edit) in own {
        match (*edit, old) {
            (Edit::Append(value), Value::Array(_)) => values.push(value),
            (Edit::Put(key, value), Value::Object(_)) => {
                keys.push(key);
                values.push(value);
            }
            (Edit::Append(_), _) => return fail(format!("cannot append to {}", old.kind())),
            (Edit::Put(..), _) => return fail(format!("cannot add a key to {}", old.kind())),
            (Edit::Replace(_) | Edit::Remove, _) => {}
        }
    }
    Ok(match old {
        Value::Object(_) => Value::Object(arena.object(&keys, &values)),
        _ => Value::Array(arena.array(&values)),
    })
}
