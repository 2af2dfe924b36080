//! The outcome of traced operations, as instructions that build it from any record which passes the guards.

use foldhash::HashSet;
use weirline_record::{Arena, Shape, Span, Value};

use crate::TransformError;
use crate::budget::{Budget, check_depth};
use crate::trace::{Guard, Opened};
use crate::tree::{Slot, Tree};

/// Each works on a stack of values.
enum Instruction {
    /// Pushes `count` members of the record, from this one on.
    Copy(Slot, u32),
    Constant(Value),
    /// Replaces the topmost values with a container of them.
    Object(Shape),
    Array(usize),
}

pub(crate) struct Template {
    pub guards: Vec<(Slot, Guard)>,
    instructions: Vec<Instruction>,
    /// What is copied twice, or to a deeper place, and how deep that is. Only these can make a record too large.
    growing: Vec<(Slot, usize)>,
}

struct Builder<'a> {
    arena: &'a mut Arena,
    depths: &'a [usize],
    copied: HashSet<Slot>,
    template: Template,
}

impl Builder<'_> {
    fn add(&mut self, tree: &Tree, depth: usize) {
        let instruction = match tree {
            Tree::Array(items) => {
                items.iter().for_each(|item| self.add(item, depth + 1));
                Instruction::Array(items.len())
            }
            Tree::Object(members) => {
                members.values().for_each(|member| self.add(member, depth + 1));
                let keys: Vec<Span> = members.keys().map(|key| self.arena.store(key)).collect();
                Instruction::Object(self.arena.shape(&keys).expect("the keys of a map are distinct"))
            }
            Tree::Input(slot) => {
                if !self.copied.insert(*slot) || depth > self.depths[slot.container as usize] {
                    self.template.growing.push((*slot, depth));
                }
                match self.template.instructions.last_mut() {
                    Some(Instruction::Copy(first, count))
                        if *slot == (Slot { index: first.index + *count, ..*first }) =>
                    {
                        return *count += 1;
                    }
                    _ => Instruction::Copy(*slot, 1),
                }
            }
            scalar => Instruction::Constant(scalar.to_value(self.arena)),
        };
        self.template.instructions.push(instruction);
    }
}

impl Template {
    pub fn new(
        arena: &mut Arena,
        guards: Vec<(Slot, Guard)>,
        depths: &[usize],
        outcome: &Tree,
    ) -> Result<Template, TransformError> {
        check_depth(outcome.depth())?;
        let template = Template { guards, instructions: Vec::new(), growing: Vec::new() };
        let mut builder = Builder { arena, depths, copied: HashSet::default(), template };
        builder.add(outcome, 0);
        Ok(builder.template)
    }

    #[inline]
    pub fn build(
        &self,
        arena: &mut Arena,
        opened: &Opened,
        stack: &mut Vec<Value>,
        budget: &mut Budget,
    ) -> Result<Value, TransformError> {
        for &(slot, depth) in &self.growing {
            budget.place(arena, opened.get(arena, slot), depth)?;
        }
        for instruction in &self.instructions {
            let (members, value) = match *instruction {
                Instruction::Copy(first, count) => {
                    let members = opened.members(arena, first.container);
                    stack.extend_from_slice(&members[first.index as usize..][..count as usize]);
                    continue;
                }
                Instruction::Constant(value) => (0, value),
                Instruction::Object(shape) => {
                    let count = arena.keys(shape).len();
                    (count, Value::Object(arena.object_of_shape(shape, &stack[stack.len() - count..])))
                }
                Instruction::Array(count) => (count, Value::Array(arena.array(&stack[stack.len() - count..]))),
            };
            stack.truncate(stack.len() - members);
            stack.push(value);
        }
        Ok(stack.pop().expect("the instructions leave one value"))
    }
}
