//! The functions whose result is null if any argument is.

mod math;
mod text;

use std::ops::RangeInclusive;

use weirline_record::Value;

use crate::error::Result;
use crate::values::{Moment, Workspace};

pub const MAX_ARGUMENTS: usize = 4;

type Call = fn(&mut Workspace, &[Value]) -> Result<Value>;

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub arity: RangeInclusive<usize>,
    /// It is given no null.
    pub call: Call,
}

impl PartialEq for Function {
    fn eq(&self, other: &Function) -> bool {
        self.name == other.name
    }
}

const fn function(name: &'static str, arity: RangeInclusive<usize>, call: Call) -> Function {
    Function { name, arity, call }
}

/// Returns null from a function if its argument reads as null, as blank text does.
macro_rules! or_null {
    ($read:expr) => {
        match $read? {
            Some(value) => value,
            None => return Ok(Value::Null),
        }
    };
}
pub(crate) use or_null;

static DATES: &[Function] = &[function("LAST_DAY", 1..=1, |workspace, arguments| {
    or_null!(Moment::read(workspace.arena, arguments[0])).last_day_of_month()?.to_value()
})];

static COLLECTIONS: &[Function] = &[function("CARDINALITY", 1..=1, |workspace, arguments| match arguments[0] {
    value if value.is_container() => Ok(Value::Long(workspace.members(value).len() as i64)),
    value => Err(crate::Error::unreadable(workspace.arena, value, "an array or a map")),
})];

pub fn all() -> impl Iterator<Item = &'static Function> {
    [math::FUNCTIONS, text::FUNCTIONS, DATES, COLLECTIONS].into_iter().flatten()
}
