//! What the parser knows of a function.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

use weirline_java::Regex;

use super::Call;
use crate::fields::Outcome;
use crate::path::evaluate::Fields;
use crate::path::tree::Term;

pub(super) const MANY: usize = usize::MAX;

type Apply = fn(&mut Call) -> Outcome<Fields>;
type Prepare = fn(&mut [Term]) -> Outcome<()>;

#[derive(Debug)]
pub(in crate::path) struct Function {
    pub name: &'static str,
    pub arity: RangeInclusive<usize>,
    /// May stand alone in a predicate.
    pub is_filter: bool,
    pub apply: Apply,
    preparations: &'static [Prepare],
}

pub(super) const fn function(name: &'static str, arity: RangeInclusive<usize>, apply: Apply) -> Function {
    Function { name, arity, is_filter: false, apply, preparations: &[] }
}

pub(super) const fn filter(name: &'static str, arity: RangeInclusive<usize>, apply: Apply) -> Function {
    Function { is_filter: true, ..function(name, arity, apply) }
}

impl Function {
    pub(super) const fn with(self, preparations: &'static [Prepare]) -> Function {
        Function { preparations, ..self }
    }

    /// Checks the arguments, and compiles those that are constant settings.
    pub fn prepare(&self, arguments: &mut [Term]) -> Outcome<()> {
        self.preparations.iter().try_for_each(|prepare| prepare(arguments))
    }
}

/// An argument that is compiled from its text: once with the path if it is constant, and otherwise for each record.
pub(super) trait Setting: Clone + Any + Send + Sync {
    /// `None` counts as if the argument were null.
    fn compile(text: &str) -> Outcome<Option<Self>>;
}

/// An `Option` of some [`Setting`].
pub(in crate::path) type Compiled = Arc<dyn Any + Send + Sync>;

pub(super) fn setting<T: Setting, const PLACE: usize>(arguments: &mut [Term]) -> Outcome<()> {
    if let Some(Term::Text(text)) = arguments.get(PLACE) {
        arguments[PLACE] = Term::Setting(Arc::new(T::compile(text)?));
    }
    Ok(())
}

impl Setting for Regex {
    fn compile(text: &str) -> Outcome<Option<Regex>> {
        Ok(Some(Regex::parse(text)?))
    }
}
