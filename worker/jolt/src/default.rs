//! The `default` operation: fills in what is absent or null.

use bstr::ByteSlice;

use crate::budget::VALUE_BYTES;
use crate::trace::Trace;
use crate::tree::{Key, Members, Tree, parse_index};
use crate::{SpecError, TransformError};

#[derive(Debug)]
pub(crate) struct Defaults(Vec<Rule>);

#[derive(Debug)]
struct Rule {
    keys: Keys,
    fill: Fill,
}

/// In the order in which they apply, so that the more specific default wins.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Keys {
    /// Added if it is absent. The others match only what exists.
    Literal(Key),
    AnyOf(usize, Vec<Key>),
    All,
}

#[derive(Debug)]
enum Fill {
    Value(Tree),
    Object(Defaults),
    /// Under a key that ends in `[]`.
    Array(Defaults),
}

impl Defaults {
    pub fn parse(spec: &Members) -> Result<Defaults, SpecError> {
        let rules = spec.iter().map(|(key, value)| Rule::parse(key, value).map_err(|error| error.under(key)));
        let mut rules = rules.collect::<Result<Vec<_>, _>>()?;
        rules.sort_by(|a, b| match (&a.keys, &b.keys) {
            // New keys are added in the order of the spec.
            (Keys::Literal(_), Keys::Literal(_)) => std::cmp::Ordering::Equal,
            (a, b) => a.cmp(b),
        });
        Ok(Defaults(rules))
    }

    pub fn apply(&self, trace: &mut Trace, mut input: Tree) -> Result<Tree, TransformError> {
        trace.open(&mut input);
        match input {
            Tree::Array(_) if !self.suits_an_array() => return Err(TransformError::DefaultsOnArray),
            Tree::Array(_) => self.fill_array(trace, &mut input)?,
            _ => self.fill_object(trace, &mut input)?,
        }
        Ok(input)
    }

    fn suits_an_array(&self) -> bool {
        self.0.iter().flat_map(|rule| rule.keys.named()).all(|key| parse_index(key).is_some())
    }

    fn fill_object(&self, trace: &mut Trace, tree: &mut Tree) -> Result<(), TransformError> {
        trace.open(tree);
        if let Tree::Null = tree {
            *tree = Tree::Object(Members::default());
        }
        let Tree::Object(members) = tree else { return Ok(()) };
        for Rule { keys, fill } in &self.0 {
            if let Keys::Literal(key) = keys {
                fill.apply(trace, members.entry(key.clone()).or_default())?;
                continue;
            }
            for (_, member) in members.iter_mut().filter(|(key, _)| *keys == Keys::All || keys.named().contains(key)) {
                fill.apply(trace, member)?;
            }
        }
        Ok(())
    }

    fn fill_array(&self, trace: &mut Trace, tree: &mut Tree) -> Result<(), TransformError> {
        trace.open(tree);
        if let Tree::Null = tree {
            *tree = Tree::Array(Vec::new());
        }
        let Tree::Array(items) = tree else { return Ok(()) };
        for Rule { keys, fill } in &self.0 {
            let named = keys.named().iter().filter_map(|key| parse_index(key));
            let indexes: Vec<usize> = match keys {
                Keys::Literal(_) => named.collect(),
                Keys::AnyOf(..) => named.filter(|&index| index < items.len()).collect(),
                Keys::All => (0..items.len()).collect(),
            };
            for index in indexes {
                let item = trace.item(items, index)?;
                fill.apply(trace, item)?;
            }
        }
        Ok(())
    }
}

impl Rule {
    fn parse(key: &[u8], value: &Tree) -> Result<Rule, SpecError> {
        let (key, is_array) = key.strip_suffix(b"[]").map_or((key, false), |key| (key, true));
        let keys = match key {
            b"*" => Keys::All,
            _ if key.contains(&b'*') => return Err(SpecError::new("in a default, `*` must be the whole key")),
            _ if key.contains(&b'|') => {
                let choices: Vec<Key> = key.split_str("|").map(<[u8]>::to_vec).collect();
                Keys::AnyOf(choices.len(), choices)
            }
            _ => Keys::Literal(key.to_vec()),
        };
        let fill = match value {
            Tree::Object(spec) if is_array => match Defaults::parse(spec)? {
                defaults if defaults.suits_an_array() => Fill::Array(defaults),
                _ => return Err(SpecError::new("the keys under an array must be indexes")),
            },
            Tree::Object(spec) => Fill::Object(Defaults::parse(spec)?),
            value => Fill::Value(value.clone()),
        };
        Ok(Rule { keys, fill })
    }
}

impl Keys {
    fn named(&self) -> &[Key] {
        match self {
            Keys::Literal(key) => std::slice::from_ref(key),
            Keys::AnyOf(_, keys) => keys,
            Keys::All => &[],
        }
    }
}

impl Fill {
    fn apply(&self, trace: &mut Trace, target: &mut Tree) -> Result<(), TransformError> {
        trace.budget.pay(VALUE_BYTES)?;
        match self {
            Fill::Value(value) if trace.is_null(target) => {
                trace.budget.pay(value.weight())?;
                *target = value.clone();
            }
            Fill::Value(_) => {}
            Fill::Object(defaults) => defaults.fill_object(trace, target)?,
            Fill::Array(defaults) => defaults.fill_array(trace, target)?,
        }
        Ok(())
    }
}
