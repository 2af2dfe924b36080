use bstr::BStr;
use weirline_record::{Arena, ShapeMap, Value, json};

use crate::default::Defaults;
use crate::shift::Shift;
use crate::template::Template;
use crate::trace::{Opened, Trace};
use crate::tree::Tree;
use crate::{SpecError, TransformError};

/// Where every record needs its own template, more would only make the search longer.
const TEMPLATES_PER_SHAPE: usize = 16;

/// Operations that are applied in turn.
#[derive(Debug)]
pub struct Chain(Vec<Operation>);

#[derive(Debug)]
enum Operation {
    Shift(Shift),
    Default(Defaults),
}

impl Chain {
    /// `text` is a JSON array of `{"operation": ..., "spec": ...}`.
    pub fn parse(text: &str) -> Result<Chain, SpecError> {
        let mut arena = Arena::default();
        let spec = json::parse_text(&mut arena, text).map_err(|error| SpecError::new(error.to_string()))?;
        let entries = match Tree::from_json(&arena, spec) {
            Tree::Array(entries) if !entries.is_empty() => entries,
            _ => return Err(SpecError::new(r#"expected an array, such as [{"operation": "shift", "spec": {...}}]"#)),
        };
        let operations = entries.iter().zip(1..).map(|(entry, number)| {
            Operation::parse(entry).map_err(|error| SpecError::new(format!("operation {number}: {error}")))
        });
        Ok(Chain(operations.collect::<Result<_, _>>()?))
    }

    /// The transformer serves one arena only.
    pub fn transformer(&self) -> Transformer<'_> {
        Transformer { chain: self, templates: ShapeMap::default(), opened: Opened::default(), stack: Vec::new() }
    }

    fn trace(&self, arena: &mut Arena, record: Value, opened: &mut Opened) -> Result<Template, TransformError> {
        let mut trace = Trace::new(arena, record, opened);
        let outcome = self.0.iter().try_fold(Trace::RECORD, |input, operation| match operation {
            Operation::Shift(shift) => shift.apply(&mut trace, input),
            Operation::Default(defaults) => defaults.apply(&mut trace, input),
        })?;
        let guards = trace.into_guards();
        Ok(Template::new(arena, guards, &outcome))
    }
}

impl Operation {
    fn parse(entry: &Tree) -> Result<Operation, SpecError> {
        let member = |name: &str| if let Tree::Object(members) = entry { members.get(name.as_bytes()) } else { None };
        let Some(Tree::Text(name)) = member("operation") else {
            return Err(SpecError::new(r#""operation" is missing"#));
        };
        let spec = || match member("spec") {
            Some(Tree::Object(spec)) => Ok(spec),
            _ => Err(SpecError::new(r#""spec" must be an object"#)),
        };
        match name.as_slice() {
            b"shift" => Ok(Operation::Shift(Shift::parse(spec()?)?)),
            b"default" => Ok(Operation::Default(Defaults::parse(spec()?)?)),
            other => Err(SpecError::new(format!("unknown operation `{}`; use `shift` or `default`", BStr::new(other)))),
        }
    }
}

pub struct Transformer<'a> {
    chain: &'a Chain,
    templates: ShapeMap<Vec<Template>>,
    opened: Opened,
    stack: Vec<Value>,
}

impl Transformer<'_> {
    pub fn apply(&mut self, arena: &mut Arena, record: Value) -> Result<Value, TransformError> {
        let mut unkept = Vec::new();
        let templates = match record {
            Value::Object(object) => self.templates.get_or_insert_with(object.shape(), Vec::new),
            _ => &mut unkept,
        };
        if let Some(template) = templates.iter().find(|template| self.opened.follow(arena, record, &template.guards)) {
            return Ok(template.build(arena, &self.opened, &mut self.stack));
        }
        let template = self.chain.trace(arena, record, &mut self.opened)?;
        let outcome = template.build(arena, &self.opened, &mut self.stack);
        templates.truncate(TEMPLATES_PER_SHAPE - 1);
        templates.push(template);
        Ok(outcome)
    }
}
