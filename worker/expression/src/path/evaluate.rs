//! Evaluates any path. Each field that it reaches remembers its parent.

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};
use weirline_record::{Arena, ShapeMap, Span, Value};

use super::compare;
use super::functions::Call;
use super::tree::{Operator, Step, Term};
use crate::fields::{Budget, Field, Outcome, Trail, fail, members};

/// Most terms give one field, which then needs no allocation.
pub(super) type Fields = SmallVec<[Field; 1]>;

/// What one arena knows of the names and constants of one path, by their address in the path.
#[derive(Default)]
pub(super) struct Texts(HashMap<usize, Known>);

struct Known {
    span: Span,
    places: ShapeMap<Option<usize>>,
}

impl Texts {
    fn known(&mut self, arena: &mut Arena, text: &str) -> &mut Known {
        let new = || Known { span: arena.store(text.as_bytes()), places: ShapeMap::default() };
        self.0.entry(text.as_ptr().addr()).or_insert_with(new)
    }
}

pub(super) struct Evaluation<'a> {
    pub arena: &'a mut Arena,
    pub budget: &'a mut Budget,
    pub trail: &'a mut Trail,
    pub texts: &'a mut Texts,
    pub record: Value,
}

pub(super) fn one(value: Value) -> Outcome<Fields> {
    Ok(smallvec![value.into()])
}

impl Evaluation<'_> {
    pub fn select(&mut self, term: &Term, current: Field) -> Outcome<Fields> {
        self.budget.spend(1)?;
        match term {
            Term::Absolute(steps) => self.walk(Field::root(self.record), steps),
            Term::Relative(steps) => self.walk(current, steps),
            Term::Text(text) => one(Value::Text(self.texts.known(self.arena, text).span)),
            Term::Number(text) => one(Value::Number(self.texts.known(self.arena, text).span)),
            Term::Scalar(value) => one(*value),
            Term::Setting(_) => Ok(Fields::new()),
            Term::Call(function, arguments) => (function.apply)(&mut Call { run: self, arguments, current }),
            Term::Comparison(left, operator, right) => self.compare(left, *operator, right, current),
        }
    }

    /// With nothing but nulls on the right, a comparison is neither true nor false.
    fn compare(&mut self, left: &Term, operator: Operator, right: &Term, current: Field) -> Outcome<Fields> {
        let right = self.select(right, current)?.iter().map(|field| field.value).find(|value| !value.is_null());
        let Some(right) = right else { return Ok(Fields::new()) };
        let mut fields = self.select(left, current)?;
        for field in &mut fields {
            *field = Value::Bool(compare::holds(self.arena, self.budget, field.value, operator, right)?).into();
        }
        Ok(fields)
    }

    /// The name of a field that `term` has given. A computed one is called after the function.
    pub fn name_of(&mut self, field: Field, term: &Term) -> Outcome<Span> {
        let name = match (field.name, term) {
            (Some(name), _) => return Ok(name),
            _ if field.is_root() => "root",
            (_, Term::Call(function, _)) => function.name,
            _ => return fail("a constant or a comparison has no name"),
        };
        self.budget.store(self.arena, name.as_bytes())
    }

    fn walk(&mut self, start: Field, steps: &[Step]) -> Outcome<Fields> {
        let mut fields: Fields = smallvec![start];
        for step in steps {
            self.budget.spend(1 + fields.len())?;
            for field in std::mem::take(&mut fields) {
                self.take_step(step, field, &mut fields)?;
            }
        }
        Ok(fields)
    }

    fn take_step(&mut self, step: &Step, field: Field, reached: &mut Fields) -> Outcome<()> {
        let length = members(self.arena, field.value).len();
        match (step, field.value) {
            (Step::Children(Some(name)), _) => reached.push(self.child(field, name)?),
            (Step::Children(None), Value::Object(_)) => {
                let first = reached.len();
                self.reach(field, 0..length, reached)?;
                let children: Fields = reached.drain(first..).filter(|child| !child.value.is_null()).collect();
                reached.extend(children);
            }
            (Step::Descendants(name), _) => self.descend(field, name.as_deref(), reached)?,
            (Step::Parent, _) => reached.extend(self.trail.parent(field)),
            (Step::Members, _) => self.reach(field, 0..length, reached)?,
            (Step::Items(ranges), Value::Array(_)) => {
                let place = |index: i64| if index < 0 { length as i64 + index } else { index };
                let within = |place: i64| place.clamp(0, length as i64) as usize;
                for &(from, to) in ranges {
                    self.reach(field, within(place(from))..within(place(to).saturating_add(1)), reached)?;
                }
            }
            (Step::Entries(keys), Value::Object(_)) => {
                self.budget.spend(keys.len())?;
                for key in keys {
                    reached.push(self.child(field, key)?);
                }
            }
            (Step::Where(test), _) => {
                let mark = self.trail.mark();
                let holds = self.select(test, field)?.iter().any(|result| result.value == Value::Bool(true));
                self.trail.rewind(mark);
                reached.extend(holds.then_some(field));
            }
            _ => {}
        }
        Budget::check_count(reached.len())
    }

    fn child(&mut self, field: Field, name: &str) -> Outcome<Field> {
        let (parent, known) = (self.trail.enter(field)?, self.texts.known(self.arena, name));
        let place = field.value.as_object().and_then(|object| {
            *known.places.get_or_insert_with(object.shape(), || self.arena.key_index(object.shape(), name.as_bytes()))
        });
        Ok(place.map_or(Field::absent(parent, known.span), |place| self.trail.member(self.arena, parent, place)))
    }

    fn reach(&mut self, field: Field, places: std::ops::Range<usize>, reached: &mut Fields) -> Outcome<()> {
        self.budget.spend(1 + places.len())?;
        Budget::check_count(reached.len() + places.len())?;
        let parent = self.trail.enter(field)?;
        reached.extend(places.map(|place| self.trail.member(self.arena, parent, place)));
        Ok(())
    }

    fn descend(&mut self, field: Field, wanted: Option<&str>, reached: &mut Fields) -> Outcome<()> {
        let length = members(self.arena, field.value).len();
        if length == 0 {
            return Ok(());
        }
        self.budget.spend(length)?;
        let parent = self.trail.enter(field)?;
        for place in 0..length {
            let member = self.trail.member(self.arena, parent, place);
            let is_named = |wanted: &str| member.name.is_some_and(|name| self.arena.bytes(name) == wanted.as_bytes());
            if field.value.as_object().is_some() && !member.value.is_null() && wanted.is_none_or(is_named) {
                reached.push(member);
            }
            self.descend(member, wanted, reached)?;
        }
        Ok(())
    }
}
