//! One call of a function: its arguments, and the usual ways to make a result of them.

use std::borrow::Cow;

use bstr::ByteSlice;
use smallvec::SmallVec;
use weirline_record::{Span, Value};

use super::function::Setting;
use crate::fields::{Budget, Field, Outcome};
use crate::path::convert::{text_of, whole_of};
use crate::path::evaluate::{Evaluation, Fields};
use crate::path::tree::Term;

/// Compiling a setting for one record costs about this many steps, and as many again for each 16 bytes.
const STEPS_TO_COMPILE: usize = 500;

pub(in crate::path) struct Call<'a, 'r> {
    pub run: &'a mut Evaluation<'r>,
    pub arguments: &'a [Term],
    pub current: Field,
}

impl<'a> Call<'a, '_> {
    /// What an argument selects. One that was left out selects nothing.
    pub fn fields(&mut self, place: usize) -> Outcome<Fields> {
        self.arguments.get(place).map_or(Ok(Fields::new()), |term| self.run.select(term, self.current))
    }

    /// What the arguments from `first` on select.
    pub fn values_from(&mut self, first: usize) -> Outcome<SmallVec<[Value; 8]>> {
        let mut values = SmallVec::new();
        for place in first..self.arguments.len() {
            values.extend(self.fields(place)?.iter().map(|field| field.value));
            Budget::check_count(values.len())?;
        }
        Ok(values)
    }

    pub fn first(&mut self, place: usize) -> Outcome<Option<Value>> {
        Ok(self.fields(place)?.first().map(|field| field.value))
    }

    /// `None` for a null too.
    pub fn text(&mut self, place: usize) -> Outcome<Option<Span>> {
        self.first(place)?.filter(|value| !value.is_null()).map(|value| self.span(value)).transpose()
    }

    pub fn whole(&mut self, place: usize) -> Outcome<Option<i64>> {
        let value = self.first(place)?.unwrap_or_default();
        self.run.budget.read(value)?;
        Ok(whole_of(self.run.arena, value))
    }

    pub(super) fn setting<T: Setting>(&mut self, place: usize) -> Outcome<Option<Cow<'a, T>>> {
        if let Some(Term::Setting(compiled)) = self.arguments.get(place) {
            return Ok(compiled.downcast_ref::<Option<T>>().and_then(Option::as_ref).map(Cow::Borrowed));
        }
        let Some(text) = self.text(place)? else { return Ok(None) };
        self.run.budget.spend(STEPS_TO_COMPILE * (1 + text.len() / 16))?;
        Ok(T::compile(&self.bytes(text).to_str_lossy())?.map(Cow::Owned))
    }

    /// The text of `value`, paid for as if it were read.
    pub fn span(&mut self, value: Value) -> Outcome<Span> {
        self.run.budget.read_whole(self.run.arena, value, 0)?;
        if let Value::Text(span) | Value::Number(span) | Value::Bytes(span) = value {
            return Ok(span);
        }
        let text = text_of(self.run.arena, value).into_owned();
        self.run.budget.store(self.run.arena, &text)
    }

    pub fn bytes(&self, span: Span) -> &[u8] {
        self.run.arena.bytes(span)
    }

    /// The text of an argument that is read again for each subject.
    pub fn reread(&mut self, span: Span) -> Outcome<Span> {
        self.span(Value::Text(span))
    }

    pub fn store(&mut self, text: &[u8]) -> Outcome<Span> {
        self.run.budget.store(self.run.arena, text)
    }

    pub fn make_text(&mut self, text: &[u8]) -> Outcome<Value> {
        self.store(text).map(Value::Text)
    }

    /// Changes each field of the subject. It keeps its name.
    pub fn map(&mut self, change: impl FnMut(&mut Self, Value) -> Outcome<Value>) -> Outcome<Fields> {
        let fields = self.fields(0)?;
        self.change_each(fields, change)
    }

    /// [`Call::map`], without the fields that are null.
    pub fn map_present(&mut self, change: impl FnMut(&mut Self, Value) -> Outcome<Value>) -> Outcome<Fields> {
        let mut fields = self.fields(0)?;
        fields.retain(|field| !field.value.is_null());
        self.change_each(fields, change)
    }

    fn change_each(
        &mut self,
        mut fields: Fields,
        mut change: impl FnMut(&mut Self, Value) -> Outcome<Value>,
    ) -> Outcome<Fields> {
        self.run.budget.spend(fields.len())?;
        for field in &mut fields {
            field.value = change(self, field.value)?;
        }
        Ok(fields)
    }
}
