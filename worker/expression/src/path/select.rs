use std::fmt;

use weirline_record::{Arena, Value};

use super::chain::Chain;
use super::evaluate::{Evaluation, Texts};
use super::parse;
use super::tree::{Step, Term};
use super::update::Updater;
use crate::EvaluationError;
use crate::fields::{Budget, Field, Trail};
use crate::syntax::{SyntaxError, parse_all};

#[derive(Clone, Debug)]
pub struct RecordPath {
    text: String,
    pub(super) root: Term,
    /// Set if the path is nothing but a chain of fields, as most are.
    names: Option<Vec<String>>,
    pub(super) is_relative: bool,
}

impl RecordPath {
    pub fn parse(text: &str) -> Result<RecordPath, SyntaxError> {
        let root = parse_all(text, parse::whole_path)?;
        let name_of = |step: &Step| if let Step::Children(name) = step { name.clone() } else { None };
        let names = if let Term::Absolute(steps) = &root { steps.iter().map(name_of).collect() } else { None };
        Ok(RecordPath { text: text.to_string(), is_relative: root.is_relative(), root, names })
    }

    /// The field's name, if the path is just `/name`.
    pub fn top_level_field(&self) -> Option<&str> {
        match self.names.as_deref() {
            Some([name]) => Some(name),
            _ => None,
        }
    }

    /// Whether the path is a chain of fields, one of which the record lacks. [`Selector::select`] gives a null for that.
    pub fn is_absent_from(&self, arena: &Arena, record: Value) -> bool {
        let child = |value: Value, name: &String| arena.field(value.as_object()?, name.as_bytes());
        self.names.as_ref().is_some_and(|names| names.iter().try_fold(record, child).is_none())
    }

    /// Whether the path selects fields of the record, rather than computing a value.
    pub fn is_updatable(&self) -> bool {
        matches!(self.root, Term::Absolute(_) | Term::Relative(_))
    }

    /// The selector serves one arena only.
    pub fn selector(&self) -> Selector<'_> {
        let chain = self.names.as_deref().filter(|names| !names.is_empty()).map(Chain::new);
        Selector { path: self, chain, texts: Texts::default(), trail: Trail::default(), selected: Vec::new() }
    }

    /// The updater serves one arena only.
    pub fn updater(&self) -> Updater<'_> {
        Updater::new(self.selector())
    }
}

impl fmt::Display for RecordPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

/// Applies a path to the records of one arena. A name is looked up once per shape.
pub struct Selector<'a> {
    pub(super) path: &'a RecordPath,
    pub(super) chain: Option<Chain<'a>>,
    pub(super) texts: Texts,
    pub(super) trail: Trail,
    selected: Vec<Value>,
}

impl Selector<'_> {
    /// As in NiFi, a child that does not exist is selected as a null.
    pub fn select(&mut self, arena: &mut Arena, record: Value) -> Result<&[Value], EvaluationError> {
        self.selected.clear();
        if let Some(chain) = &mut self.chain {
            self.selected.push(chain.get(arena, record));
            return Ok(&self.selected);
        }
        let budget = &mut Budget::default();
        self.trail.rewind(0);
        let mut run = Evaluation { arena, budget, trail: &mut self.trail, texts: &mut self.texts, record };
        for field in run.select(&self.path.root, Field::root(record))? {
            run.budget.read_whole(run.arena, field.value, 0)?;
            self.selected.push(field.value);
        }
        Ok(&self.selected)
    }
}

#[cfg(test)]
mod tests {
    use weirline_record::json;

    use super::*;

    #[test]
    fn paths_select_fields() {
        let record = r#"{"id":"007","none":null,"a b":{"id":2},"items":[{"n":1,"p":9.5},{"n":2,"p":3}]}"#;
        let cases = [
            ("/id", r#"["007"]"#),
            ("/none", "[null]"),
            ("/absent/id", "[null]"),
            ("/'a b'/id", "[2]"),
            ("//id", r#"["007",2]"#),
            ("/items[-1]/n", "[2]"),
            ("/items[*][./p > 5]/n", "[1]"),
            ("/items[0..9]/n[../p = '3']", "[2]"),
            ("/id[. = '7']", "[]"),
            ("concat(/id, '-', count(/items[*]))", r#"["007-2"]"#),
        ];
        for (path, expected) in cases {
            let mut arena = Arena::default();
            let record = json::parse_text(&mut arena, record).unwrap();
            let selected = RecordPath::parse(path).unwrap().selector().select(&mut arena, record).unwrap().to_vec();
            let selected = Value::Array(arena.array(&selected));
            assert_eq!(json::to_string(&arena, selected), expected, "{path}");
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_place() {
        let error = |text| RecordPath::parse(text).unwrap_err().to_string();
        assert_eq!(error("id"), "expected a path, such as `/id`, at character 1");
        assert_eq!(error("/a[0"), "expected an index, a key, a comparison or a filter function at character 4");
        assert_eq!(error("concta(/a)"), "unknown function `concta` (did you mean `concat`?) at character 1");
    }
}
