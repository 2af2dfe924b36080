//! The outcome of a chain, as instructions that build it from any record which passes the guards.

use weirline_record::{Arena, Shape, Span, Value};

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
}

impl Template {
    pub fn new(arena: &mut Arena, guards: Vec<(Slot, Guard)>, outcome: &Tree) -> Template {
        let mut template = Template { guards, instructions: Vec::new() };
        template.add(arena, outcome);
        template
    }

    fn add(&mut self, arena: &mut Arena, tree: &Tree) {
        let instruction = match tree {
            Tree::Null => Instruction::Constant(Value::Null),
            Tree::Bool(flag) => Instruction::Constant(Value::Bool(*flag)),
            Tree::Number(text) => Instruction::Constant(Value::Number(arena.store(text))),
            Tree::Text(text) => Instruction::Constant(arena.text(text)),
            Tree::Array(items) => {
                items.iter().for_each(|item| self.add(arena, item));
                Instruction::Array(items.len())
            }
            Tree::Object(members) => {
                members.values().for_each(|member| self.add(arena, member));
                let keys: Vec<Span> = members.keys().map(|key| arena.store(key)).collect();
                Instruction::Object(arena.shape(&keys).expect("the keys of a map are distinct"))
            }
            Tree::Input(slot) => match self.instructions.last_mut() {
                Some(Instruction::Copy(first, count)) if *slot == (Slot { index: first.index + *count, ..*first }) => {
                    return *count += 1;
                }
                _ => Instruction::Copy(*slot, 1),
            },
        };
        self.instructions.push(instruction);
    }

    #[inline]
    pub fn build(&self, arena: &mut Arena, opened: &Opened, stack: &mut Vec<Value>) -> Value {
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
        stack.pop().expect("the instructions leave one value")
    }
}
