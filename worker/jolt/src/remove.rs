//! The `remove` operation. Every key of the spec that matches applies, not only the most specific.

use std::rc::Rc;

use foldhash::HashMap;
use weirline_record::{Arena, Shape, Span, Value};

use crate::budget::{Budget, VALUE_BYTES};
use crate::containers::{address, rebuild};
use crate::stars::Stars;
use crate::tree::{Key, Members, Tree, parse_index};
use crate::{SpecError, TransformError};

#[derive(Debug)]
pub(crate) struct Remove(Vec<Rule>);

#[derive(Debug)]
struct Rule {
    key: Key,
    stars: Option<Stars>,
    /// `None` removes the member itself.
    within: Option<Remove>,
}

impl Remove {
    pub fn parse(spec: &Members) -> Result<Remove, SpecError> {
        let mut rules = Vec::new();
        for (keys, value) in spec {
            for key in keys.split(|&byte| byte == b'|') {
                let within = match value {
                    Tree::Object(spec) => Some(Remove::parse(spec).map_err(|error| error.under(keys))?),
                    Tree::Text(text) if text.trim_ascii().is_empty() => None,
                    _ => return Err(SpecError::new(r#"expected "" or an object"#).under(keys)),
                };
                rules.push(Rule { key: key.to_vec(), stars: Stars::parse(key), within });
            }
        }
        Ok(Remove(rules))
    }
}

impl Rule {
    fn takes_key(&self, key: &[u8]) -> bool {
        self.stars.as_ref().map_or(self.key == key, |stars| stars.matches(key))
    }

    fn takes_index(&self, index: usize) -> bool {
        self.stars.as_ref().map_or_else(|| parse_index(&self.key) == Some(index), Stars::is_lone)
    }
}

/// What becomes of the objects of one shape.
struct Plan<'a> {
    shape: Shape,
    kept: Vec<usize>,
    /// By the place among those kept.
    descents: Vec<(usize, &'a Remove)>,
}

impl<'a> Plan<'a> {
    fn new(spec: &'a Remove, arena: &mut Arena, shape: Shape) -> Plan<'a> {
        let (mut keys, mut kept, mut descents) = (Vec::<Span>::new(), Vec::new(), Vec::new());
        for (index, &key) in arena.keys(shape).iter().enumerate() {
            let rules = || spec.0.iter().filter(|rule| rule.takes_key(arena.bytes(key)));
            if rules().all(|rule| rule.within.is_some()) {
                descents.extend(rules().flat_map(|rule| &rule.within).map(|within| (kept.len(), within)));
                kept.push(index);
                keys.push(key);
            }
        }
        Plan { shape: arena.shape(&keys).expect("the keys of a shape are distinct"), kept, descents }
    }
}

#[derive(Default)]
pub(crate) struct Remover<'a> {
    plans: HashMap<(usize, Shape), Rc<Plan<'a>>>,
    stack: Vec<Value>,
}

impl<'a> Remover<'a> {
    pub fn apply(
        &mut self,
        spec: &'a Remove,
        arena: &mut Arena,
        value: Value,
        budget: &mut Budget,
    ) -> Result<Value, TransformError> {
        let start = self.stack.len();
        let shape = match value {
            Value::Object(object) => {
                budget.pay(arena.values(object).len() * VALUE_BYTES)?;
                let plan = self.plans.entry((address(spec), object.shape()));
                let plan = plan.or_insert_with(|| Rc::new(Plan::new(spec, arena, object.shape()))).clone();
                let values = arena.values(object);
                self.stack.extend(plan.kept.iter().map(|&index| values[index]));
                for &(place, within) in &plan.descents {
                    self.stack[start + place] = self.apply(within, arena, self.stack[start + place], budget)?;
                }
                Some(plan.shape)
            }
            Value::Array(array) => {
                budget.pay(arena.items(array).len() * VALUE_BYTES)?;
                'items: for index in 0..arena.items(array).len() {
                    let mut item = arena.items(array)[index];
                    for rule in spec.0.iter().filter(|rule| rule.takes_index(index)) {
                        let Some(within) = &rule.within else { continue 'items };
                        item = self.apply(within, arena, item, budget)?;
                    }
                    self.stack.push(item);
                }
                None
            }
            scalar => return Ok(scalar),
        };
        Ok(rebuild(arena, value, shape, &mut self.stack, start))
    }
}
