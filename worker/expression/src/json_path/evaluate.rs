//! Takes the steps of a path, each for all the fields that the step before has reached.

use weirline_record::{Arena, Span, Value, json};

use super::compare::{self, Side};
use super::functions::{Call, Function, position};
use super::tree::{Operand, Path, Step, Test};
use crate::fields::{Budget, Field, Outcome, Trail, fail, members};

/// When a step that does not fit its value makes the whole path "not found", rather than giving no match.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Missing {
    EndsDefinitePart,
    /// As in a test for existence.
    EndsAnywhere,
}

pub(super) struct Evaluation<'a> {
    pub arena: &'a mut Arena,
    pub budget: Budget,
    pub trail: Trail,
    root: Value,
    is_in_filter: bool,
    /// What the paths from `$` inside filters lead to, by their address. Each is the same for every item.
    from_root: Vec<(*const Path, Option<Value>)>,
}

impl Evaluation<'_> {
    pub fn new(arena: &mut Arena, root: Value) -> Evaluation<'_> {
        Evaluation {
            arena,
            budget: Budget::default(),
            trail: Trail::default(),
            root,
            is_in_filter: false,
            from_root: Vec::new(),
        }
    }

    /// The one value of a definite path, or an array of the matches of any other.
    pub fn read(&mut self, start: Value, steps: &[Step]) -> Outcome<Option<Value>> {
        if steps.iter().all(|step| matches!(step, Step::Name(_) | Step::Index(_))) {
            self.budget.spend(steps.len())?;
            return Ok(steps
                .iter()
                .try_fold(start, |value, step| Some(members(self.arena, value)[self.find(step, value)?])));
        }
        let mark = self.trail.mark();
        let fields = self.walk(start.into(), steps, Missing::EndsDefinitePart)?;
        self.trail.rewind(mark);
        let Some(fields) = fields else { return Ok(None) };
        if steps.iter().all(Step::is_definite) {
            return Ok(fields.first().map(|field| field.value));
        }
        let values: Vec<Value> = fields.iter().map(|field| field.value).collect();
        self.budget.array(self.arena, &values).map(Some)
    }

    /// `None` is "not found".
    pub fn walk(&mut self, start: Field, steps: &[Step], missing: Missing) -> Outcome<Option<Vec<Field>>> {
        let (mut fields, mut is_definite) = (vec![start], true);
        for step in steps {
            self.budget.spend(1)?;
            for field in std::mem::take(&mut fields) {
                if self.take_step(step, field, &mut fields)? {
                    continue;
                }
                let lacks_key = matches!((step, field.value), (Step::Name(_), Value::Object(_)));
                match step {
                    Step::Filter(_) if is_definite && !self.is_in_filter => {
                        return fail(format!("cannot filter {}", field.value.kind()));
                    }
                    _ if is_definite || (lacks_key && missing == Missing::EndsAnywhere) => return Ok(None),
                    _ => {}
                }
            }
            is_definite &= step.is_definite();
        }
        Ok(Some(fields))
    }

    /// The member that a single name or index stands for.
    #[inline]
    fn find(&self, step: &Step, value: Value) -> Option<usize> {
        match (step, value) {
            (Step::Name(name), Value::Object(object)) => self.arena.key_index(object.shape(), name.as_bytes()),
            (Step::Index(index), Value::Array(array)) => position(*index, self.arena.items(array).len()),
            _ => None,
        }
    }

    /// Returns whether the step fits the value. An index beyond the end fits, and selects nothing.
    fn take_step(&mut self, step: &Step, field: Field, reached: &mut Vec<Field>) -> Outcome<bool> {
        let length = members(self.arena, field.value).len();
        self.budget.spend(1 + length)?;
        match (step, field.value) {
            (Step::Name(_), Value::Object(_)) | (Step::Index(_), Value::Array(_)) => {
                let found = self.find(step, field.value);
                self.reach(field, found, reached)?;
                return Ok(found.is_some() || matches!(step, Step::Index(_)));
            }
            (Step::Names(names) | Step::Pick(names), Value::Object(object)) => {
                self.budget.spend(names.len() * length)?;
                let place = |name: &String| self.arena.key_index(object.shape(), name.as_bytes());
                let places: Vec<usize> = names.iter().filter_map(place).collect();
                if let Step::Pick(_) = step {
                    let entry =
                        |&place: &usize| (self.arena.keys(object.shape())[place], self.arena.values(object)[place]);
                    let (keys, values): (Vec<Span>, Vec<Value>) = places.iter().map(entry).unzip();
                    reached.push(self.budget.object(self.arena, &keys, &values)?.into());
                } else {
                    self.reach(field, places, reached)?;
                }
            }
            (Step::Indexes(indexes), Value::Array(_)) => {
                self.budget.spend(indexes.len())?;
                self.reach(field, indexes.iter().filter_map(|&index| position(index, length)), reached)?;
            }
            (Step::Slice(from, to), Value::Array(_)) => self.reach(field, slice(*from, *to, length), reached)?,
            (Step::Members, _) => self.reach(field, 0..length, reached)?,
            (Step::Scan(step), _) => self.scan(step, field, reached)?,
            (Step::Filter(test), Value::Object(_)) => reached.extend(self.accepts(test, field.value)?.then_some(field)),
            (Step::Filter(test), Value::Array(_)) => {
                let parent = self.trail.enter(field)?;
                for index in 0..length {
                    let item = self.trail.member(self.arena, parent, index);
                    reached.extend(self.accepts(test, item.value)?.then_some(item));
                }
            }
            (Step::Call(function, arguments), subject) => {
                let Some(arguments) = self.arguments(arguments)? else { return Ok(false) };
                reached.push(self.call(function, subject, &arguments)?.into());
            }
            (Step::CallOnAll(function, steps), _) => {
                reached.push(self.call_on_all(function, steps, field.value)?.into())
            }
            _ => return Ok(false),
        }
        Budget::check_count(reached.len()).map(|()| true)
    }

    fn reach(&mut self, of: Field, places: impl IntoIterator<Item = usize>, reached: &mut Vec<Field>) -> Outcome<()> {
        let parent = self.trail.enter(of)?;
        reached.extend(places.into_iter().map(|index| self.trail.member(self.arena, parent, index)));
        Ok(())
    }

    /// It keeps its own stack, because a filter at the bottom of a deep document may start another scan.
    fn scan(&mut self, step: &Step, start: Field, reached: &mut Vec<Field>) -> Outcome<()> {
        let mut waiting = Vec::from_iter(start.value.is_container().then_some(start));
        while let Some(field) = waiting.pop() {
            let applies = match (step, field.value) {
                (Step::Filter(test), Value::Array(_)) => self.accepts(test, field.value)?,
                (Step::Pick(names), Value::Object(object)) => {
                    self.budget.spend(names.len() * self.arena.values(object).len())?;
                    names.iter().all(|name| self.arena.field(object, name.as_bytes()).is_some())
                }
                _ => !matches!(step, Step::Call(..)),
            };
            if applies {
                self.take_step(step, field, reached)?;
            }
            let (parent, length) = (self.trail.enter(field)?, members(self.arena, field.value).len());
            self.budget.spend(length)?;
            let inner = (0..length).rev().map(|index| self.trail.member(self.arena, parent, index));
            waiting.extend(inner.filter(|member| member.value.is_container()));
        }
        Ok(())
    }

    fn call(&mut self, function: &Function, subject: Value, arguments: &[Value]) -> Outcome<Value> {
        (function.apply)(Call { arena: self.arena, budget: &mut self.budget, subject, arguments })
    }

    fn call_on_all(&mut self, function: &Function, steps: &[Step], start: Value) -> Outcome<Value> {
        let matches = self.read(start, steps)?.unwrap_or_default();
        match function.name {
            "length" | "size" => {
                let sizes = members(self.arena, matches).iter().map(|&found| members(self.arena, found).len() as i64);
                Ok(Value::Long(sizes.sum()))
            }
            "concat" => self.call(function, Value::Null, &[matches]),
            _ => self.call(function, matches, &[]),
        }
    }

    fn arguments(&mut self, arguments: &[Operand]) -> Outcome<Option<Vec<Value>>> {
        let value_of = |argument: &Operand| match argument {
            Operand::Path(path) => self.follow(path, self.root),
            Operand::Literal(literal) => {
                let text = json::to_string(&literal.arena, literal.value);
                self.budget.parse_json(self.arena, text.as_bytes()).map(Some)
            }
        };
        arguments.iter().map(value_of).collect()
    }

    fn accepts(&mut self, test: &Test, item: Value) -> Outcome<bool> {
        let was_in_filter = std::mem::replace(&mut self.is_in_filter, true);
        let holds = self.holds(test, item);
        self.is_in_filter = was_in_filter;
        holds
    }

    fn holds(&mut self, test: &Test, item: Value) -> Outcome<bool> {
        self.budget.spend(1)?;
        match test {
            Test::Any(tests) => tests.iter().try_fold(false, |any, test| Ok(any || self.holds(test, item)?)),
            Test::All(tests) => tests.iter().try_fold(true, |all, test| Ok(all && self.holds(test, item)?)),
            Test::Not(test) => Ok(!self.holds(test, item)?),
            Test::Exists(path) if path.steps.iter().all(Step::is_definite) => Ok(self.follow(path, item)?.is_some()),
            Test::Exists(path) => {
                let (mark, start) = (self.trail.mark(), if path.is_relative { item } else { self.root });
                let found = self.walk(start.into(), &path.steps, Missing::EndsAnywhere)?;
                self.trail.rewind(mark);
                Ok(found.is_some())
            }
            Test::Matches(subject, regex) => {
                let value = self.operand(subject, item)?.unwrap_or_default();
                compare::matches(&mut self.budget, side(self.arena, subject, value), regex)
            }
            Test::Compare(left, operator, right) => {
                let (left_value, right_value) = (self.operand(left, item)?, self.operand(right, item)?);
                let left = left_value.map(|value| side(self.arena, left, value));
                let right = right_value.map(|value| side(self.arena, right, value));
                compare::holds(&mut self.budget, left, *operator, right)
            }
        }
    }

    fn operand(&mut self, operand: &Operand, item: Value) -> Outcome<Option<Value>> {
        match operand {
            Operand::Path(path) => self.follow(path, item),
            Operand::Literal(literal) => Ok(Some(literal.value)),
        }
    }

    fn follow(&mut self, path: &Path, item: Value) -> Outcome<Option<Value>> {
        if path.is_relative {
            self.budget.spend(members(self.arena, item).len() / 8)?;
            return self.read(item, &path.steps);
        }
        self.budget.spend(self.from_root.len())?;
        if let Some((_, found)) = self.from_root.iter().find(|(known, _)| std::ptr::eq(*known, path)) {
            return Ok(*found);
        }
        let found = self.read(self.root, &path.steps)?;
        self.from_root.push((path, found));
        Ok(found)
    }
}

fn side<'a>(document: &'a Arena, operand: &'a Operand, value: Value) -> Side<'a> {
    let arena = if let Operand::Literal(literal) = operand { &literal.arena } else { document };
    Side { arena, value }
}

/// With both ends given, Jayway counts from one to the other as they are written, so `[1:-1]` is empty.
fn slice(from: Option<i64>, to: Option<i64>, length: usize) -> impl Iterator<Item = usize> {
    let end = length as i64;
    let from_start = |index: i64| if index < 0 { (end + index).max(0) } else { index };
    let (from, to) = match (from, to) {
        (Some(from), Some(to)) => (from.max(-end), to),
        _ => (from.map_or(0, from_start), to.map_or(end, from_start)),
    };
    (from..to.min(end)).filter_map(move |index| position(index, length))
}
