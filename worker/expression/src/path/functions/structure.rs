//! The functions that choose among fields, describe them, or build containers of them.

use weirline_record::Value;

use super::Call;
use super::function::{Function, MANY, function};
use crate::fields::{Budget, Field, Outcome, fail, members};
use crate::path::evaluate::{Fields, one};
use crate::path::tree::Term;

pub(super) static FUNCTIONS: &[Function] = &[
    function("coalesce", 1..=MANY, coalesce),
    function("replaceNull", 2..=2, replace_null),
    function("count", 1..=1, |call| one(Value::Long(call.fields(0)?.len() as i64))),
    function("fieldName", 1..=1, field_name),
    function("anchored", 2..=2, anchored),
    function("arrayOf", 1..=MANY, array_of),
    function("mapOf", 2..=MANY, |call| object_of(call, |call, value| call.span(value).map(Value::Text))).with(&[pairs]),
    function("recordOf", 2..=MANY, |call| object_of(call, |_, value| Ok(value))).with(&[pairs]),
];

fn coalesce(call: &mut Call) -> Outcome<Fields> {
    for place in 0..call.arguments.len() {
        if let Some(&field) = call.fields(place)?.first().filter(|field| !field.value.is_null()) {
            return Ok(Fields::from([field]));
        }
    }
    Ok(Fields::new())
}

fn replace_null(call: &mut Call) -> Outcome<Fields> {
    call.map(|call, value| if value.is_null() { Ok(call.first(1)?.unwrap_or_default()) } else { Ok(value) })
}

fn field_name(call: &mut Call) -> Outcome<Fields> {
    let mut fields = call.fields(0)?;
    for field in &mut fields {
        field.value = Value::Text(call.run.name_of(*field, &call.arguments[0])?);
    }
    Ok(fields)
}

/// Evaluates the second argument with each selected object as the record. An array stands for its objects.
fn anchored(call: &mut Call) -> Outcome<Fields> {
    let (record, mut selected) = (call.run.record, Fields::new());
    for anchor in call.fields(0)? {
        let roots = match anchor.value {
            Value::Array(_) => members(call.run.arena, anchor.value).to_vec(),
            value => vec![value],
        };
        call.run.budget.spend(roots.len())?;
        for root in roots.into_iter().filter(|root| root.as_object().is_some()) {
            call.run.record = root;
            selected.extend(call.run.select(&call.arguments[1], Field::root(root))?);
            Budget::check_count(selected.len())?;
        }
    }
    call.run.record = record;
    Ok(selected)
}

fn array_of(call: &mut Call) -> Outcome<Fields> {
    let items = call.values_from(0)?;
    if items.is_empty() { Ok(Fields::new()) } else { one(call.run.budget.array(call.run.arena, &items)?) }
}

fn pairs(arguments: &mut [Term]) -> Outcome<()> {
    if arguments.len().is_multiple_of(2) { Ok(()) } else { fail("the last key has no value") }
}

fn object_of(call: &mut Call, convert: fn(&mut Call, Value) -> Outcome<Value>) -> Outcome<Fields> {
    let (mut keys, mut values) = (Vec::new(), Vec::new());
    for place in (0..call.arguments.len()).step_by(2) {
        let Some((key, value)) = call.first(place)?.zip(call.first(place + 1)?) else {
            return fail("a key or a value selects nothing");
        };
        keys.push(call.span(key)?);
        values.push(convert(call, value)?);
    }
    one(call.run.budget.object(call.run.arena, &keys, &values)?)
}
