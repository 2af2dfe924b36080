use std::fmt;

use weirline_record::{Arena, Value};

use super::evaluate::{Evaluation, Missing};
use super::parse;
use super::tree::Step;
use crate::EvaluationError;
use crate::fields::{Edit, Field, apply_edits, fail};
use crate::syntax::{SyntaxError, parse_all};

/// An edit returns the new root, which shares all that is untouched. Where the path finds nothing, it is the old one.
///
/// ```
/// use weirline_expression::JsonPath;
/// use weirline_record::{Arena, json};
///
/// let mut arena = Arena::default();
/// let order = json::parse_text(&mut arena, r#"{"items": [{"price": 1.10}, {"price": 25}]}"#).unwrap();
/// let cheap = JsonPath::parse("$.items[?(@.price < 10)].price").unwrap();
/// let prices = cheap.select(&mut arena, order).unwrap().unwrap();
/// assert_eq!(json::to_string(&arena, prices), "[1.10]");
/// ```
#[derive(Clone, Debug)]
pub struct JsonPath {
    text: String,
    steps: Vec<Step>,
}

impl JsonPath {
    pub fn parse(text: &str) -> Result<JsonPath, SyntaxError> {
        Ok(JsonPath { text: text.to_string(), steps: parse_all(text, parse::whole_path)?.steps })
    }

    /// The value of a path that can match only once, or an array of the matches of any other. `None` is "not found".
    pub fn select(&self, arena: &mut Arena, root: Value) -> Result<Option<Value>, EvaluationError> {
        Evaluation::new(arena, root).read(root, &self.steps)
    }

    pub fn delete(&self, arena: &mut Arena, root: Value) -> Result<Value, EvaluationError> {
        self.edit(arena, root, Edit::Remove)
    }

    /// Appends `value` to each selected array.
    pub fn add(&self, arena: &mut Arena, root: Value, value: Value) -> Result<Value, EvaluationError> {
        self.edit(arena, root, Edit::Append(value))
    }

    /// Overwrites what is selected. Only a list of names, as in `['a','b']`, adds keys.
    pub fn set(&self, arena: &mut Arena, root: Value, value: Value) -> Result<Value, EvaluationError> {
        self.edit(arena, root, Edit::Replace(value))
    }

    /// Gives each selected object `key` with `value`.
    pub fn put(
        &self,
        arena: &mut Arena,
        root: Value,
        key: impl AsRef<[u8]>,
        value: Value,
    ) -> Result<Value, EvaluationError> {
        let key = arena.store(key.as_ref());
        self.edit(arena, root, Edit::Put(key, value))
    }

    fn edit(&self, arena: &mut Arena, root: Value, edit: Edit) -> Result<Value, EvaluationError> {
        let mut run = Evaluation::new(arena, root);
        let mut walk = |steps: &[Step]| run.walk(Field::root(root), steps, Missing::EndsDefinitePart);
        // An edit of `['a','b']` is one of each field, not of the object that a selection would make of them.
        let fields = match (self.steps.split_last(), edit) {
            (Some((Step::Call(..) | Step::CallOnAll(..), _)), _) => {
                return fail("cannot edit the result of a function");
            }
            (Some((Step::Pick(names), before)), Edit::Replace(value)) => {
                let objects = walk(before)?.into_iter().flatten().filter(|field| field.value.as_object().is_some());
                let puts: Vec<Edit> =
                    names.iter().map(|name| Edit::Put(run.arena.store(name.as_bytes()), value)).collect();
                let edits = objects.flat_map(|object| puts.iter().map(move |&put| (object, put)));
                return apply_edits(run.arena, &mut run.budget, &run.trail, root, edits);
            }
            (Some((Step::Pick(names), before)), _) => walk(&[before, &[Step::Names(names.clone())]].concat()),
            (Some((Step::Scan(step), before)), _) if let Step::Pick(names) = &**step => {
                walk(&[before, &[Step::Scan(Box::new(Step::Names(names.clone())))]].concat())
            }
            _ => walk(&self.steps),
        };
        let mut fields = fields?.unwrap_or_default();
        if matches!(edit, Edit::Append(_) | Edit::Put(..)) {
            fields.retain(|field| !field.value.is_null());
        } else if fields.iter().any(|field| field.is_root()) {
            return fail("cannot replace or delete the whole document");
        }
        apply_edits(run.arena, &mut run.budget, &run.trail, root, fields.into_iter().map(|field| (field, edit)))
    }
}

impl fmt::Display for JsonPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}
