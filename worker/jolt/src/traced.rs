//! A stage of operations that are traced together, and the templates that come of it.

use weirline_record::{Arena, ShapeMap, Value};

use crate::TransformError;
use crate::budget::Budget;
use crate::default::Defaults;
use crate::shift::Shift;
use crate::template::Template;
use crate::trace::{Opened, Trace};

/// Where every record needs its own template, more would only make the search longer.
const TEMPLATES_PER_SHAPE: usize = 16;

#[derive(Debug)]
pub(crate) enum Traced {
    Shift(Shift),
    Default(Defaults),
}

pub(crate) struct Tracer<'a> {
    operations: &'a [Traced],
    templates: ShapeMap<Vec<Template>>,
    /// For records that are not objects.
    shapeless: Vec<Template>,
    opened: Opened,
    stack: Vec<Value>,
}

impl<'a> Tracer<'a> {
    pub fn new(operations: &'a [Traced]) -> Tracer<'a> {
        let (templates, shapeless, opened, stack) = Default::default();
        Tracer { operations, templates, shapeless, opened, stack }
    }

    #[inline]
    pub fn apply(&mut self, arena: &mut Arena, record: Value, budget: &mut Budget) -> Result<Value, TransformError> {
        let templates = match record {
            Value::Object(object) => self.templates.get_or_insert_with(object.shape(), Vec::new),
            _ => &mut self.shapeless,
        };
        if let Some(template) = templates.iter().find(|template| self.opened.follow(arena, record, &template.guards)) {
            return template.build(arena, &self.opened, &mut self.stack, budget);
        }
        let template = trace(self.operations, arena, record, &mut self.opened)?;
        let outcome = template.build(arena, &self.opened, &mut self.stack, budget);
        templates.truncate(TEMPLATES_PER_SHAPE - 1);
        templates.push(template);
        outcome
    }
}

fn trace(
    operations: &[Traced],
    arena: &mut Arena,
    record: Value,
    opened: &mut Opened,
) -> Result<Template, TransformError> {
    let mut trace = Trace::new(arena, record, opened);
    let outcome = operations.iter().try_fold(Trace::RECORD, |input, operation| match operation {
        Traced::Shift(shift) => shift.apply(&mut trace, input),
        Traced::Default(defaults) => defaults.apply(&mut trace, input),
    })?;
    let (guards, depths) = trace.finish();
    Template::new(arena, guards, &depths, &outcome)
}
