//! Walks a modify's spec and the record together.

use foldhash::HashMap;
use weirline_record::{Arena, Shape, Value};

use super::functions::{Call, Workspace};
use super::source::{Operand, Source};
use super::spec::{Action, Mode, Modify, Rule, Subject};
use super::way::{Label, Leaf, Way};
use crate::TransformError;
use crate::budget::{Budget, VALUE_BYTES};
use crate::containers::{address, container, members};
use crate::tree::Tree;

/// Serves one arena.
pub(crate) struct Modifier<'a> {
    spec: &'a Modify,
    context: &'a Tree,
    way: Way<'a>,
    constants: HashMap<usize, Value>,
    /// What a shape becomes when a rule adds its key.
    grown_shapes: HashMap<(usize, Shape), Shape>,
    arguments: Vec<Value>,
    workspace: Workspace,
}

struct Walk<'w, 'a> {
    modifier: &'w mut Modifier<'a>,
    arena: &'w mut Arena,
    budget: &'w mut Budget,
}

impl<'a> Modifier<'a> {
    pub fn new(spec: &'a Modify, context: &'a Tree) -> Modifier<'a> {
        let (way, constants, grown_shapes, arguments, workspace) = Default::default();
        Modifier { spec, context, way, constants, grown_shapes, arguments, workspace }
    }

    pub fn apply(&mut self, arena: &mut Arena, record: Value, budget: &mut Budget) -> Result<Value, TransformError> {
        self.way.clear();
        let spec = self.spec;
        Walk { modifier: self, arena, budget }.descend(spec, None, Way::ROOT, 0, record)
    }
}

impl Mode {
    fn writes_over(self, present: Option<Value>) -> bool {
        match self {
            Mode::Overwrite => true,
            Mode::Default => present.is_none_or(Value::is_null),
            Mode::Define => present.is_none(),
        }
    }
}

impl<'a> Walk<'_, 'a> {
    /// A value of another kind than the spec expects is left alone.
    fn descend(
        &mut self,
        level: &'a Modify,
        mode: Option<Mode>,
        label: Label<'a>,
        place: usize,
        value: Value,
    ) -> Result<Value, TransformError> {
        let is_object = match (value, level.subject()) {
            (Value::Object(_), Subject::Object | Subject::Either) => true,
            (Value::Array(_), Subject::Array | Subject::Either) => false,
            _ => return Ok(value),
        };
        self.budget.pay(members(self.arena, value).len() * VALUE_BYTES)?;
        self.modifier.way.enter(self.arena, label, place, value);
        if is_object { self.fill_object(level) } else { self.fill_array(level, mode == Some(Mode::Define)) }?;
        Ok(self.modifier.way.leave(self.arena))
    }

    fn fill_object(&mut self, level: &'a Modify) -> Result<(), TransformError> {
        for (name, rule) in &level.named {
            let place = self.modifier.way.find(self.arena, name);
            let value = place.map(|place| self.modifier.way.members()[place]);
            self.follow_rule(rule, place, Leaf { label: Label::Named(name), value })?;
        }
        let Some(shape) = self.modifier.way.shape().filter(|_| !level.starred.is_empty()) else { return Ok(()) };
        for place in 0..self.modifier.way.members().len() {
            let key = self.arena.keys(shape)[place];
            if let Some((stars, rule)) = level.starred.iter().find(|(stars, _)| stars.matches(self.arena.bytes(key))) {
                let value = Some(self.modifier.way.members()[place]);
                self.follow_rule(rule, Some(place), Leaf { label: Label::Starred(key, stars), value })?;
            }
        }
        Ok(())
    }

    fn fill_array(&mut self, level: &'a Modify, defines: bool) -> Result<(), TransformError> {
        let given = self.modifier.way.members().len();
        let needed = level.indexed.iter().filter(|(_, rule)| !rule.only_if_present).map(|(index, _)| index + 1).max();
        let length = given.max(needed.unwrap_or(0));
        self.budget.pay((length - given) * VALUE_BYTES)?;
        (given..length).for_each(|_| self.modifier.way.push(None, Value::Null));
        let mut follow = |index: usize, rule| {
            // Padding counts as absent.
            let value = self.modifier.way.members().get(index).copied().filter(|item| index < given || !item.is_null());
            self.follow_rule(rule, Some(index), Leaf { label: Label::Index(index), value })
        };
        match level.starred.first() {
            // Only here does Jolt give an item to its own rule or to `*`, and not to both.
            Some((_, star)) if defines => (0..length).try_for_each(|index| {
                follow(index, level.indexed.iter().find(|(own, _)| *own == index).map_or(star, |(_, rule)| rule))
            }),
            star => {
                level.indexed.iter().try_for_each(|(index, rule)| follow(*index, rule))?;
                star.map_or(Ok(()), |(_, rule)| (0..length).try_for_each(|index| follow(index, rule)))
            }
        }
    }

    /// Without a `place`, the key is absent.
    fn follow_rule(&mut self, rule: &'a Rule, place: Option<usize>, leaf: Leaf<'a>) -> Result<(), TransformError> {
        if rule.only_if_present && leaf.value.is_none() {
            return Ok(());
        }
        let may_write = rule.mode.writes_over(leaf.value);
        match &rule.action {
            Action::Write(sources) => {
                for source in sources {
                    let edits_in_place = source.edits_in_place() && leaf.value.is_some_and(Value::is_container);
                    if (may_write || edits_in_place)
                        && let Some(value) = self.evaluate(source, leaf)?
                    {
                        return self.write(rule, place, leaf.label, value).map(drop);
                    }
                }
            }
            Action::Descend(level) => {
                let (place, value) = match (place.zip(leaf.value.filter(|value| !value.is_null())), level.subject()) {
                    (Some(present), _) => present,
                    (None, subject) if subject == Subject::Either || !may_write => return Ok(()),
                    (None, subject) => {
                        let shape = if subject == Subject::Object { self.arena.shape(&[]) } else { None };
                        let empty = container(self.arena, shape, &[]);
                        (self.write(rule, place, leaf.label, empty)?, empty)
                    }
                };
                self.descend(level, Some(rule.mode), leaf.label, place, value)?;
            }
        }
        Ok(())
    }

    /// Returns the place.
    fn write(
        &mut self,
        rule: &Rule,
        place: Option<usize>,
        label: Label,
        value: Value,
    ) -> Result<usize, TransformError> {
        let Modifier { way, grown_shapes, .. } = self.modifier;
        self.budget.place(self.arena, value, way.depth())?;
        if let Some(place) = place {
            way.set(place, value);
            return Ok(place);
        }
        let (Label::Named(name), Some(shape)) = (label, way.shape()) else { unreachable!("only a name can be absent") };
        let place = way.members().len();
        self.budget.pay(name.len() + place * VALUE_BYTES)?;
        let grown = grown_shapes.entry((address(rule), shape)).or_insert_with(|| {
            let mut keys = self.arena.keys(shape).to_vec();
            keys.push(self.arena.store(name));
            self.arena.shape(&keys).expect("the key was absent")
        });
        way.push(Some(*grown), value);
        Ok(place)
    }

    fn evaluate(&mut self, source: &Source, leaf: Leaf) -> Result<Option<Value>, TransformError> {
        let value = match source {
            Source::Operand(operand) => self.operand(operand, leaf),
            Source::Call(function, operands) => {
                self.modifier.arguments.clear();
                for operand in operands {
                    // What is not found is null among several arguments, and no argument when it is alone.
                    let argument = self.operand(operand, leaf).or((operands.len() > 1).then_some(Value::Null));
                    self.modifier.arguments.extend(argument);
                }
                let Modifier { arguments, workspace, .. } = self.modifier;
                arguments.extend(leaf.value.filter(|_| operands.is_empty()));
                function.call(&mut Call { arena: self.arena, budget: self.budget, workspace }, arguments)?
            }
        };
        self.budget.check().map(|()| value)
    }

    fn operand(&mut self, operand: &Operand, leaf: Leaf) -> Option<Value> {
        match operand {
            Operand::Constant(tree) => Some(self.constant(tree)),
            Operand::Number(number) => Some(number.to_value(self.arena)),
            Operand::Input(lookup) => self.modifier.way.look_up(self.arena, lookup, leaf, self.budget),
            Operand::Context(path) => {
                let context = self.constant(self.modifier.context);
                self.modifier.way.look_into(self.arena, context, path, leaf, self.budget)
            }
        }
    }

    fn constant(&mut self, tree: &Tree) -> Value {
        *self.modifier.constants.entry(address(tree)).or_insert_with(|| tree.to_value(self.arena))
    }
}
