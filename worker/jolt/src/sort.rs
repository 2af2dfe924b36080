//! The `sort` operation: orders the keys of every object, those that begin with `~` first. Arrays keep their order.

use std::cmp::Ordering;

use weirline_record::{Arena, Shape, ShapeMap, Span, Value};

use crate::TransformError;
use crate::budget::{Budget, VALUE_BYTES};
use crate::containers::{members, rebuild, shape_of};

#[derive(Default)]
pub(crate) struct Sorter {
    /// The sorted shape, and where each of its members was.
    orders: ShapeMap<(Shape, Vec<usize>)>,
    stack: Vec<Value>,
}

impl Sorter {
    pub fn apply(&mut self, arena: &mut Arena, value: Value, budget: &mut Budget) -> Result<Value, TransformError> {
        if !value.is_container() {
            return Ok(value);
        }
        budget.pay(members(arena, value).len() * VALUE_BYTES)?;
        let start = self.stack.len();
        let sorted = shape_of(value).map(|shape| self.orders.get_or_insert_with(shape, || order(arena, shape)));
        let members = members(arena, value);
        match &sorted {
            Some((_, order)) => self.stack.extend(order.iter().map(|&index| members[index])),
            None => self.stack.extend_from_slice(members),
        }
        let shape = sorted.map(|(shape, _)| *shape);
        for place in start..self.stack.len() {
            self.stack[place] = self.apply(arena, self.stack[place], budget)?;
        }
        Ok(rebuild(arena, value, shape, &mut self.stack, start))
    }
}

fn order(arena: &mut Arena, shape: Shape) -> (Shape, Vec<usize>) {
    let mut keys: Vec<(Span, usize)> = arena.keys(shape).iter().copied().zip(0..).collect();
    keys.sort_by(|&(a, _), &(b, _)| {
        let (a, b) = (arena.bytes(a), arena.bytes(b));
        b.starts_with(b"~").cmp(&a.starts_with(b"~")).then_with(|| compare_as_java(a, b))
    });
    let (keys, order): (Vec<Span>, _) = keys.into_iter().unzip();
    (arena.shape(&keys).expect("the keys of a shape are distinct"), order)
}

/// The order of UTF-16, in which U+E000 to U+FFFF come after the characters beyond them.
pub(crate) fn compare_as_java(a: &[u8], b: &[u8]) -> Ordering {
    let rank = |&byte: &u8| (matches!(byte, 0xEE | 0xEF), byte);
    a.iter().map(rank).cmp(b.iter().map(rank))
}
