//! The arguments of a call, and those kinds that are compiled before use.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use bstr::ByteSlice;
use jiff::tz::TimeZone;
use weirline_java::{DatePattern, Regex, time_zone};

use super::scope::Scope;
use super::tree::{Call, EvaluationError, Fallible, Outcome, Term};
use super::value::Value;
use crate::JsonPath;
use crate::text::Hash;

pub(super) type Compiled = Arc<dyn Any + Send + Sync>;
pub(super) type Compiler = fn(&str) -> Fallible<Compiled>;

pub(super) trait Compile: Clone + Send + Sync + 'static {
    fn compile(text: &str) -> Fallible<Self>;
}

pub(super) const fn compiler<T: Compile>() -> Option<Compiler> {
    Some(|text| Ok(Arc::new(T::compile(text)?)))
}

impl Compile for Regex {
    fn compile(text: &str) -> Fallible<Regex> {
        Ok(Regex::parse(text)?)
    }
}

impl Compile for DatePattern {
    fn compile(text: &str) -> Fallible<DatePattern> {
        Ok(DatePattern::parse(text)?)
    }
}

impl Compile for TimeZone {
    fn compile(text: &str) -> Fallible<TimeZone> {
        Ok(time_zone(text)?)
    }
}

impl Compile for Hash {
    fn compile(text: &str) -> Fallible<Hash> {
        Hash::named(text.as_bytes())
    }
}

impl Compile for JsonPath {
    fn compile(text: &str) -> Fallible<JsonPath> {
        JsonPath::parse(text).map_err(|error| EvaluationError(format!("the JSONPath is faulty ({error} of it)")))
    }
}

/// Evaluated only when asked for, which lets `and`, `or` and `ifElse` cut short.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a, 's> {
    call: &'a Call,
    pub scope: &'s Scope<'a, 's>,
}

impl<'a, 's> Arguments<'a, 's> {
    pub fn new(call: &'a Call, scope: &'s Scope<'a, 's>) -> Arguments<'a, 's> {
        Arguments { call, scope }
    }

    pub fn count(self) -> usize {
        self.call.arguments.len()
    }

    /// An optional argument that was left out is null.
    pub fn get(self, index: usize) -> Outcome<'a> {
        self.call.arguments.get(index).map_or(Ok(Value::Null), |term| term.evaluate(self.scope))
    }

    pub fn iter(self) -> impl Iterator<Item = Outcome<'a>> {
        (0..self.count()).map(move |index| self.get(index))
    }

    /// Null is an error.
    pub fn text(self, index: usize) -> Fallible<Cow<'a, [u8]>> {
        self.get(index)?.into_optional_text().ok_or_else(|| self.fault(index, "is null"))
    }

    pub fn whole(self, index: usize) -> Fallible<i64> {
        self.get(index)?.whole()?.ok_or_else(|| self.fault(index, "is not a number"))
    }

    /// Null is an error.
    pub fn compiled<T: Compile>(self, index: usize) -> Fallible<Cow<'a, T>> {
        self.optional(index)?.ok_or_else(|| self.fault(index, "is null"))
    }

    /// What was compiled with the expression, or else what the argument compiles to now.
    pub fn optional<T: Compile>(self, index: usize) -> Fallible<Option<Cow<'a, T>>> {
        if let Some(compiled) = self.constant(index) {
            return Ok(Some(Cow::Borrowed(compiled)));
        }
        let Some(text) = self.get(index)?.into_optional_text() else { return Ok(None) };
        self.scope.check_time()?;
        Ok(Some(Cow::Owned(T::compile(&text.to_str_lossy())?)))
    }

    pub fn constant<T: Compile>(self, index: usize) -> Option<&'a T> {
        let Term::Compiled(compiled) = self.call.arguments.get(index)? else { return None };
        Some(compiled.downcast_ref().expect("a function asks for what it declares"))
    }

    pub fn fault(self, index: usize, cause: &str) -> EvaluationError {
        EvaluationError(format!("argument {} of `{}` {cause}", index + 1, self.call.function.name))
    }
}
