use bstr::BStr;
use weirline_record::{Arena, Value, json};

use crate::budget::Budget;
use crate::cardinality::Cardinality;
use crate::comments::blank_comments;
use crate::default::Defaults;
use crate::modify::{Mode, Modifier, Modify};
use crate::remove::{Remove, Remover};
use crate::shift::Shift;
use crate::sort::Sorter;
use crate::traced::{Traced, Tracer};
use crate::tree::Tree;
use crate::{SpecError, TransformError};

/// Operations that are applied in turn.
#[derive(Debug)]
pub struct Chain {
    stages: Vec<Stage>,
    context: Tree,
}

#[derive(Debug)]
enum Stage {
    Traced(Vec<Traced>),
    Modify(Modify),
    Remove(Remove),
    Cardinality(Cardinality),
    Sort,
}

impl Chain {
    /// `text` is a JSON array of `{"operation": ..., "spec": ...}`, and may have comments.
    pub fn parse(text: &str) -> Result<Chain, SpecError> {
        let entries = match parse_json(text)? {
            Tree::Array(entries) if !entries.is_empty() => entries,
            _ => return Err(SpecError::new(r#"expected an array, such as [{"operation": "shift", "spec": {...}}]"#)),
        };
        let mut stages = Vec::new();
        for (entry, number) in entries.iter().zip(1..) {
            let stage = Stage::parse(entry).map_err(|error| SpecError::new(format!("operation {number}: {error}")))?;
            match (stages.last_mut(), stage) {
                (Some(Stage::Traced(run)), Stage::Traced(more)) => run.extend(more),
                (_, stage) => stages.push(stage),
            }
        }
        Ok(Chain { stages, context: Tree::Null })
    }

    /// `text` is the JSON object in which the `^` look-ups of the modify operations search.
    pub fn with_context(self, text: &str) -> Result<Chain, SpecError> {
        match parse_json(text)? {
            context @ Tree::Object(_) => Ok(Chain { context, ..self }),
            _ => Err(SpecError::new("the context must be an object")),
        }
    }

    /// The transformer serves one arena only.
    pub fn transformer(&self) -> Transformer<'_> {
        let runners = self.stages.iter().map(|stage| match stage {
            Stage::Traced(operations) => Runner::Traced(Tracer::new(operations)),
            Stage::Modify(spec) => Runner::Modify(Box::new(Modifier::new(spec, &self.context))),
            Stage::Remove(spec) => Runner::Remove(spec, Remover::default()),
            Stage::Cardinality(spec) => Runner::Cardinality(spec, Vec::new()),
            Stage::Sort => Runner::Sort(Sorter::default()),
        });
        Transformer(runners.collect())
    }
}

fn parse_json(text: &str) -> Result<Tree, SpecError> {
    let mut arena = Arena::default();
    let value =
        json::parse_text(&mut arena, &blank_comments(text)).map_err(|error| SpecError::new(error.to_string()))?;
    Ok(Tree::from_json(&arena, value))
}

impl Stage {
    fn parse(entry: &Tree) -> Result<Stage, SpecError> {
        let member = |name: &str| if let Tree::Object(members) = entry { members.get(name.as_bytes()) } else { None };
        let Some(Tree::Text(name)) = member("operation") else {
            return Err(SpecError::new(r#""operation" is missing"#));
        };
        let spec = || match member("spec") {
            Some(tree @ Tree::Object(spec)) => check_size(tree).map(|()| spec),
            _ => Err(SpecError::new(r#""spec" must be an object"#)),
        };
        Ok(match name.as_slice() {
            b"shift" => Stage::Traced(vec![Traced::Shift(Shift::parse(spec()?)?)]),
            b"default" => Stage::Traced(vec![Traced::Default(Defaults::parse(spec()?)?)]),
            b"remove" => Stage::Remove(Remove::parse(spec()?)?),
            b"cardinality" => Stage::Cardinality(Cardinality::parse(spec()?)?),
            b"sort" => Stage::Sort,
            b"modify-overwrite-beta" | b"modify-overwrite" => Stage::Modify(Modify::parse(spec()?, Mode::Overwrite)?),
            b"modify-default-beta" | b"modify-default" => Stage::Modify(Modify::parse(spec()?, Mode::Default)?),
            b"modify-define-beta" | b"modify-define" => Stage::Modify(Modify::parse(spec()?, Mode::Define)?),
            other => {
                return Err(SpecError::new(format!(
                    "unknown operation `{}`; use `shift`, `default`, `remove`, `cardinality`, `sort`, \
                     `modify-overwrite-beta`, `modify-default-beta` or `modify-define-beta`",
                    BStr::new(other)
                )));
            }
        })
    }
}

/// What lies under `a|b` is parsed once for each choice, so nested choices multiply.
fn check_size(spec: &Tree) -> Result<(), SpecError> {
    const MAX_LEVELS: usize = 128;
    const MAX_MEBIBYTES: usize = 4;
    fn expanded_bytes(tree: &Tree) -> usize {
        let Tree::Object(members) = tree else { return tree.weight() };
        members.iter().fold(1, |bytes, (key, member)| {
            let choices = key.split(|&byte| byte == b'|').count();
            bytes.saturating_add(key.len()).saturating_add(expanded_bytes(member).saturating_mul(choices))
        })
    }
    if spec.depth() > MAX_LEVELS {
        return Err(SpecError::new(format!("the spec nests deeper than {MAX_LEVELS} levels")));
    }
    if expanded_bytes(spec) > MAX_MEBIBYTES << 20 {
        return Err(SpecError::new(format!("with each `|` written out, the spec is larger than {MAX_MEBIBYTES} MiB")));
    }
    Ok(())
}

pub struct Transformer<'a>(Vec<Runner<'a>>);

/// A stage, with what it has worked out for one arena.
enum Runner<'a> {
    Traced(Tracer<'a>),
    Modify(Box<Modifier<'a>>),
    Remove(&'a Remove, Remover<'a>),
    Cardinality(&'a Cardinality, Vec<Value>),
    Sort(Sorter),
}

impl Transformer<'_> {
    pub fn apply(&mut self, arena: &mut Arena, record: Value) -> Result<Value, TransformError> {
        let budget = &mut Budget::default();
        self.0.iter_mut().try_fold(record, |record, runner| match runner {
            Runner::Traced(tracer) => tracer.apply(arena, record, budget),
            Runner::Modify(modifier) => modifier.apply(arena, record, budget),
            Runner::Remove(spec, remover) => remover.apply(spec, arena, record, budget),
            Runner::Cardinality(spec, stack) => spec.apply(arena, record, 0, stack, budget),
            Runner::Sort(sorter) => sorter.apply(arena, record, budget),
        })
    }
}
