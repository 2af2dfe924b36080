//! Evaluates any path. Each field that it reaches remembers its parent.

use weirline_record::{Arena, Span, Value};

use super::compare;
use super::tree::{Step, Term};

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub value: Value,
    /// An array's items have the name of the array.
    pub name: Option<Span>,
    /// A place in [`Evaluation::parents`].
    parent: Option<usize>,
}

impl From<Value> for Field {
    fn from(value: Value) -> Field {
        Field { value, name: None, parent: None }
    }
}

pub(super) struct Evaluation<'a> {
    pub arena: &'a mut Arena,
    record: Value,
    parents: Vec<Field>,
}

impl Evaluation<'_> {
    pub fn run(arena: &mut Arena, record: Value, path: &Term) -> Vec<Field> {
        Evaluation { arena, record, parents: Vec::new() }.select(path, record.into())
    }

    pub fn select(&mut self, term: &Term, current: Field) -> Vec<Field> {
        match term {
            Term::Absolute(steps) => self.walk(self.record.into(), steps),
            Term::Relative(steps) => self.walk(current, steps),
            Term::Text(text) => vec![self.arena.text(text).into()],
            Term::Whole(number) => vec![Value::Long(*number).into()],
            Term::Call(function, arguments) => (function.apply)(self, arguments, current),
            Term::Comparison(left, operator, right) => {
                let (left, right) = (self.select(left, current), self.first(right, current));
                let holds = |field: &Field| {
                    right.is_some_and(|right| compare::holds(self.arena, field.value, *operator, right))
                };
                left.iter().map(|field| Value::Bool(holds(field)).into()).collect()
            }
        }
    }

    pub fn first(&mut self, term: &Term, current: Field) -> Option<Value> {
        self.select(term, current).first().map(|field| field.value)
    }

    pub fn holds(&mut self, test: &Term, current: Field) -> bool {
        self.select(test, current).iter().any(|field| field.value == Value::Bool(true))
    }

    fn walk(&mut self, start: Field, steps: &[Step]) -> Vec<Field> {
        let mut fields = vec![start];
        for step in steps {
            for field in std::mem::take(&mut fields) {
                self.take_step(step, field, &mut fields);
            }
        }
        fields
    }

    fn take_step(&mut self, step: &Step, field: Field, reached: &mut Vec<Field>) {
        match (step, field.value) {
            (Step::Children(name), Value::Object(_)) => {
                let members = self.members(field);
                reached.extend(members.into_iter().filter(|member| self.is_named(member, name.as_deref())));
            }
            (Step::Descendants(name), _) => self.descend(field, name.as_deref(), reached),
            (Step::Parent, _) => reached.extend(field.parent.map(|parent| self.parents[parent])),
            (Step::Members, _) => reached.extend(self.members(field)),
            (Step::Items(ranges), Value::Array(_)) => {
                let items = self.members(field);
                let length = items.len() as i64;
                let place = |index: i64| if index < 0 { length + index } else { index };
                for &(from, to) in ranges {
                    reached.extend((place(from).max(0)..=place(to).min(length - 1)).map(|index| items[index as usize]));
                }
            }
            (Step::Entries(keys), Value::Object(object)) => {
                let parent = self.adopt_parent(field);
                for key in keys {
                    let value = self.arena.field(object, key.as_bytes()).unwrap_or_default();
                    reached.push(Field { value, name: Some(self.arena.store(key.as_bytes())), parent });
                }
            }
            (Step::Where(test), _) if self.holds(test, field) => reached.push(field),
            _ => {}
        }
    }

    fn descend(&mut self, field: Field, name: Option<&str>, reached: &mut Vec<Field>) {
        for member in self.members(field) {
            if matches!(field.value, Value::Object(_)) && self.is_named(&member, name) {
                reached.push(member);
            }
            self.descend(member, name, reached);
        }
    }

    fn is_named(&self, field: &Field, wanted: Option<&str>) -> bool {
        wanted.is_none_or(|wanted| field.name.is_some_and(|name| self.arena.bytes(name) == wanted.as_bytes()))
    }

    fn members(&mut self, field: Field) -> Vec<Field> {
        match field.value {
            Value::Object(object) => {
                let parent = self.adopt_parent(field);
                let pairs = self.arena.keys(object.shape()).iter().zip(self.arena.values(object));
                pairs.map(|(&name, &value)| Field { value, name: Some(name), parent }).collect()
            }
            Value::Array(array) => {
                let parent = self.adopt_parent(field);
                self.arena.items(array).iter().map(|&value| Field { value, name: field.name, parent }).collect()
            }
            _ => Vec::new(),
        }
    }

    fn adopt_parent(&mut self, field: Field) -> Option<usize> {
        self.parents.push(field);
        Some(self.parents.len() - 1)
    }
}
