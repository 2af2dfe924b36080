//! What one evaluation sees, and how much it may do.

use std::cell::{Cell, OnceCell};
use std::time::{Duration, Instant};

use super::tree::{Attributes, EvaluationError, Fallible, Outcome};
use super::value::Value;

/// Of all the values that pass between functions, so this bounds memory too.
const MAX_WORK_BYTES: usize = 256 << 20;
const WORK_BYTES_PER_VALUE: usize = size_of::<Value>();
/// A regex can take long over a short value, and a loop multiplies that.
const MAX_LOOP_TIME: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Allowance {
    spent_bytes: Cell<usize>,
    started: OnceCell<Instant>,
}

pub(super) struct Scope<'a, 's> {
    pub attributes: &'a dyn Attributes,
    pub allowance: &'s Allowance,
    /// How many calls of `evaluateELString` are under way.
    pub depth: usize,
}

impl<'a> Scope<'a, '_> {
    pub fn attribute(&self, name: &[u8]) -> Outcome<'a> {
        self.charge(self.attributes.get(name).map(Value::Text).into())
    }

    pub fn charge<'v>(&self, value: Value<'v>) -> Outcome<'v> {
        let spent = self.allowance.spent_bytes.get() + WORK_BYTES_PER_VALUE + value.text_bytes();
        self.allowance.spent_bytes.set(spent);
        if spent > MAX_WORK_BYTES { Err(too_much_work()) } else { Ok(value) }
    }

    /// For where the data decides how often something runs.
    pub fn check_time(&self) -> Fallible<()> {
        let elapsed = self.allowance.started.get_or_init(Instant::now).elapsed();
        if elapsed > MAX_LOOP_TIME { Err(too_much_work()) } else { Ok(()) }
    }
}

fn too_much_work() -> EvaluationError {
    EvaluationError::new("the expression takes too much work for one message")
}
