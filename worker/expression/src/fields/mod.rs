//! What RecordPath and JSONPath share: reaching the fields of a record, comparing them, and editing them.

mod budget;
mod edit;
mod number;
mod trail;

use weirline_record::{Arena, Value};

use crate::EvaluationError;

pub(crate) use budget::Budget;
pub(crate) use edit::{Edit, apply_edits};
pub(crate) use number::compare_numbers;
pub(crate) use trail::{Field, Trail};

pub(crate) type Outcome<T> = Result<T, EvaluationError>;

pub(crate) fn fail<T>(cause: impl Into<String>) -> Outcome<T> {
    Err(EvaluationError(cause.into()))
}

/// The items of an array or the values of an object. A scalar has none.
pub(crate) fn members(arena: &Arena, value: Value) -> &[Value] {
    match value {
        Value::Array(array) => arena.items(array),
        Value::Object(object) => arena.values(object),
        _ => &[],
    }
}
