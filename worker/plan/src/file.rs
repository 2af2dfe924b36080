//! A flow as a YAML file, in which every place has a line.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::Spanned;

use crate::{Place, Plan, compile};

pub struct FlowFile {
    flow: Value,
    lines: HashMap<Place, u64>,
}

/// A problem with its line, counted from 1.
#[derive(Debug)]
pub struct Located {
    pub line: u64,
    pub message: String,
}

impl FlowFile {
    /// The file may hold other resources beside its one DataFlow.
    pub fn parse(text: &str) -> Result<FlowFile, Located> {
        let documents: Vec<Spanned<Node>> = serde_saphyr::from_multiple(text).map_err(|error| Located {
            line: error.location().map_or(1, |location| location.line()),
            message: error.without_snippet().to_string(),
        })?;
        let mut files: Vec<FlowFile> = documents.into_iter().map(FlowFile::from_document).collect();
        if files.len() > 1 {
            files.retain(|file| file.flow["kind"] == "DataFlow");
        }
        match files.len() {
            1 => Ok(files.remove(0)),
            count => Err(Located { line: 1, message: format!("expected one DataFlow in the file, found {count}") }),
        }
    }

    fn from_document(document: Spanned<Node>) -> FlowFile {
        let mut lines = HashMap::from([(Place::default(), document.referenced.line())]);
        FlowFile { flow: document.value.into_json(&Place::default(), &mut lines), lines }
    }

    /// The problems come in the order of their lines.
    pub fn compile(&self, parameters: &BTreeMap<String, String>) -> Result<Plan, Vec<Located>> {
        compile(self.flow.clone(), parameters).map_err(|problems| {
            let locate =
                |problem: crate::Problem| Located { line: self.line(&problem.place), message: problem.to_string() };
            let mut located: Vec<Located> = problems.into_iter().map(locate).collect();
            located.sort_by_key(|problem| problem.line);
            located
        })
    }

    /// For something that is missing, the line of what should hold it.
    fn line(&self, place: &Place) -> u64 {
        let mut enclosing = (0..=place.0.len()).rev().map(|depth| Place(place.0[..depth].to_vec()));
        enclosing.find_map(|place| self.lines.get(&place).copied()).unwrap_or(1)
    }
}

enum Node {
    Scalar(Value),
    List(Vec<Spanned<Node>>),
    Map(Vec<(Spanned<String>, Node)>),
}

impl Node {
    fn into_json(self, place: &Place, lines: &mut HashMap<Place, u64>) -> Value {
        let mut convert = |node: Node, place: Place, line: u64| {
            let value = node.into_json(&place, lines);
            lines.insert(place, line);
            value
        };
        match self {
            Node::Scalar(value) => value,
            Node::List(items) => (items.into_iter().enumerate())
                .map(|(index, item)| convert(item.value, place.index(index), item.referenced.line()))
                .collect(),
            Node::Map(entries) => (entries.into_iter())
                .map(|(key, node)| (key.value.clone(), convert(node, place.key(&key.value), key.referenced.line())))
                .collect(),
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a YAML value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Value::Null))
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Node, E> {
        Ok(Node::Scalar(flag.into()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Node, E> {
        Ok(Node::Scalar(number.into()))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Node, E> {
        Ok(Node::Scalar(number.into()))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Node, E> {
        Ok(Node::Scalar(number.into()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        Ok(Node::Scalar(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Node::Map)
    }
}
