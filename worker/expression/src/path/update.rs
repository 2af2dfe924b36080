//! Gives the selected fields new values, as NiFi's UpdateRecord does.

use weirline_record::{Arena, Span, Value};

use super::evaluate::{Evaluation, Fields};
use super::select::Selector;
use crate::EvaluationError;
use crate::fields::{Budget, Edit, Field, Outcome, Trail, apply_edits, fail, members};

/// A field that is about to be updated.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// An array's items have the name of the array. The record itself has none.
    pub name: Option<Span>,
    /// Null if the field does not exist yet.
    pub value: Value,
}

/// Updates the records of one arena. Each update returns a new record, which shares all that is untouched.
///
/// A last name that does not exist is added at the end of its object. A path that is nothing but names also makes the
/// parents that are missing or null.
pub struct Updater<'a> {
    targets: Selector<'a>,
}

impl Updater<'_> {
    pub(super) fn new(targets: Selector) -> Updater {
        Updater { targets }
    }

    pub fn set(
        &mut self,
        arena: &mut Arena,
        record: Value,
        mut value_for: impl FnMut(&mut Arena, Target) -> Result<Value, EvaluationError>,
    ) -> Result<Value, EvaluationError> {
        let budget = &mut Budget::default();
        if let Some(chain) = &mut self.targets.chain {
            let target = Target { name: chain.last_name(arena), value: chain.get(arena, record) };
            let value = value_for(arena, target)?;
            return chain.set(arena, budget, record, value);
        }
        let mut targets = self.find(arena, budget, record)?;
        for target in &mut targets {
            target.value = value_for(arena, Target { name: target.name, value: target.value })?;
            budget.read(target.value)?;
        }
        self.apply(arena, budget, record, &targets)
    }

    /// Takes the values from `source`, which sees the record as it was, and starts at the target if it is relative.
    /// No match gives null, and several give a record of those fields.
    pub fn set_from(
        &mut self,
        arena: &mut Arena,
        record: Value,
        source: &mut Selector,
    ) -> Result<Value, EvaluationError> {
        let budget = &mut Budget::default();
        if let (Some(to), Some(from)) = (&mut self.targets.chain, &mut source.chain) {
            let value = from.get(arena, record);
            return to.set(arena, budget, record, value);
        }
        let mut targets = self.find(arena, budget, record)?;
        let mut shared = None;
        for target in &mut targets {
            target.value = match shared.filter(|_| !source.path.is_relative && !target.is_root()) {
                Some(value) => value,
                None => replacement(arena, budget, &mut self.targets.trail, source, record, *target)?,
            };
            shared = Some(target.value).filter(|_| !target.is_root());
        }
        self.apply(arena, budget, record, &targets)
    }

    fn find(&mut self, arena: &mut Arena, budget: &mut Budget, record: Value) -> Outcome<Fields> {
        let Selector { path, chain, texts, trail, .. } = &mut self.targets;
        if !path.is_updatable() {
            return fail("a function or a comparison cannot be updated");
        }
        trail.rewind(0);
        let mut targets = Evaluation { arena, budget, trail, texts, record }.select(&path.root, Field::root(record))?;
        if chain.is_none() {
            let is_in_object =
                |field: Field| trail.parent(field).is_some_and(|parent| parent.value.as_object().is_some());
            targets.retain(|target| !target.is_absent() || is_in_object(*target));
        }
        Ok(targets)
    }

    /// Each of `targets` holds its new value.
    fn apply(&mut self, arena: &mut Arena, budget: &mut Budget, record: Value, targets: &[Field]) -> Outcome<Value> {
        if let (Some(chain), [target]) = (&mut self.targets.chain, targets) {
            return chain.set(arena, budget, record, target.value);
        }
        if let Some(root) = targets.iter().find(|target| target.is_root() && target.value.as_object().is_none()) {
            return fail(format!("a record must be an object, not {}", root.value.kind()));
        }
        let edits = targets.iter().map(|&target| (target, Edit::Replace(target.value)));
        apply_edits(arena, budget, &self.targets.trail, record, edits)
    }
}

/// What `source` gives for `target`. The root needs a record: no match leaves it, and one other value is wrapped.
fn replacement(
    arena: &mut Arena,
    budget: &mut Budget,
    trail: &mut Trail,
    source: &mut Selector,
    record: Value,
    target: Field,
) -> Outcome<Value> {
    let mark = trail.mark();
    let mut run = Evaluation { arena, budget, trail, texts: &mut source.texts, record };
    let fields = run.select(&source.path.root, target)?;
    run.trail.rewind(mark);
    match fields[..] {
        [] if target.is_root() => return Ok(record),
        [] => return Ok(Value::Null),
        [field] if !target.is_root() || field.value.as_object().is_some() => return Ok(field.value),
        _ => {}
    }
    let names: Outcome<Vec<Span>> = fields.iter().map(|&field| run.name_of(field, &source.path.root)).collect();
    let values: Vec<Value> = fields.iter().map(|field| field.value).collect();
    let gathered = budget.object(arena, &names?, &values)?;
    if members(arena, gathered).len() < values.len() {
        return fail(format!("{} selects several fields of one name, which make no record", source.path));
    }
    Ok(gathered)
}
