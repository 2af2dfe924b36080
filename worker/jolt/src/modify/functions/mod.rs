//! Jolt's functions. One that does not suit its arguments has no value, and the leaf goes on to its next choice.
//!
//! A date, a time or bytes count as the text that they have in JSON.

mod lists;
mod math;
mod number;
mod split;
mod text;

use weirline_record::{Arena, Array, Value};

use crate::TransformError;
use crate::budget::Budget;
pub(super) use number::Number;

#[derive(Clone, Copy, Debug)]
pub(super) struct Function {
    name: &'static str,
    body: Body,
}

/// By how the arguments arrive.
#[derive(Clone, Copy, Debug)]
enum Body {
    /// Takes one value. Of a list, the items that it does not suit stay as they are.
    Each(fn(&mut Call, Value) -> Option<Value>),
    /// Takes several arguments or one array that is not empty, but not a single value.
    List(fn(&mut Call, List) -> Option<Value>),
    /// The same, with a second function for a single value.
    Either(fn(&mut Call, List) -> Option<Value>, fn(&mut Call, Value) -> Option<Value>),
    /// Takes a first argument, and then several more or one array.
    Led(fn(&mut Call, Value, List) -> Option<Value>),
    Plain(fn(&mut Call, &[Value]) -> Option<Value>),
}

const FUNCTIONS: &[(&str, Body)] = &[
    ("toLower", Body::Each(text::to_lower)),
    ("toUpper", Body::Each(text::to_upper)),
    ("trim", Body::Each(text::trim)),
    ("concat", Body::List(text::concat)),
    ("substring", Body::List(text::substring)),
    ("join", Body::Led(text::join)),
    ("split", Body::Plain(split::split)),
    ("leftPad", Body::Led(|call, source, list| text::pad(call, source, list, text::Side::Left))),
    ("rightPad", Body::Led(|call, source, list| text::pad(call, source, list, text::Side::Right))),
    ("min", Body::Either(math::min, |_, value| value.is_number().then_some(value))),
    ("max", Body::Either(math::max, |_, value| value.is_number().then_some(value))),
    ("abs", Body::Each(math::abs)),
    ("avg", Body::List(math::average)),
    ("intSum", Body::List(|call, list| math::whole_sum(call, list, Number::narrowest))),
    ("longSum", Body::List(|call, list| math::whole_sum(call, list, Number::long))),
    ("doubleSum", Body::List(math::double_sum)),
    ("intSubtract", Body::List(math::int_subtract)),
    ("longSubtract", Body::List(math::long_subtract)),
    ("doubleSubtract", Body::List(math::double_subtract)),
    ("divide", Body::List(|call, list| math::divide(call, list).map(Value::Double))),
    ("divideAndRound", Body::Led(math::divide_and_round)),
    ("toInteger", Body::Each(|call, value| math::to_whole(call, value, Number::narrowest))),
    ("toLong", Body::Each(|call, value| math::to_whole(call, value, Number::long))),
    ("toDouble", Body::Each(|call, value| Some(Value::Double(Number::read(call.arena, value)?.to_double())))),
    ("toBoolean", Body::Each(text::to_boolean)),
    ("toString", Body::Each(text::to_string)),
    ("size", Body::Plain(lists::size)),
    ("firstElement", Body::List(|call, list| list.items(call.arena).first().copied())),
    ("lastElement", Body::List(|call, list| list.items(call.arena).last().copied())),
    ("elementAt", Body::Led(lists::element_at)),
    ("toList", Body::Either(|call, list| Some(list.to_value(call.arena)), |call, value| Some(call.array(&[value])))),
    ("sort", Body::Either(lists::sort, |_, value| Some(value))),
    ("squashNulls", Body::Either(lists::squash_list, |call, value| Some(lists::squash(call.arena, value, false)))),
    (
        "recursivelySquashNulls",
        Body::Either(lists::squash_list_deeply, |call, value| Some(lists::squash(call.arena, value, true))),
    ),
    ("squashDuplicates", Body::Either(lists::squash_duplicates, |_, value| Some(value))),
    ("noop", Body::Plain(|_, _| None)),
    ("isPresent", Body::Plain(|_, arguments| arguments.first().copied())),
    ("notNull", Body::Plain(|_, arguments| arguments.first().copied().filter(|value| !value.is_null()))),
    ("isNull", Body::Plain(|_, arguments| arguments.first().copied().filter(|value| value.is_null()))),
];

impl Function {
    pub fn named(name: &[u8]) -> Option<Function> {
        FUNCTIONS.iter().find(|(known, _)| known.as_bytes() == name).map(|&(name, body)| Function { name, body })
    }

    pub fn squashes_nulls(&self) -> bool {
        matches!(self.name, "squashNulls" | "recursivelySquashNulls")
    }

    pub fn call(&self, call: &mut Call, arguments: &[Value]) -> Result<Option<Value>, TransformError> {
        // The others take as long as their arguments are large.
        let only_picks = matches!(self.name, "size" | "firstElement" | "lastElement" | "elementAt");
        if !only_picks {
            arguments.iter().try_for_each(|&argument| call.budget.place(call.arena, argument, 0))?;
        }
        let value = self.body.call(call, arguments);
        call.workspace.failure.take().map_or(Ok(value), Err)
    }
}

impl Body {
    fn call(self, call: &mut Call, arguments: &[Value]) -> Option<Value> {
        let list = List::of(arguments);
        match (self, arguments) {
            (Body::Plain(body), _) => body(call, arguments),
            (Body::Led(body), _) => match list.split_first(call.arena)? {
                (first, Rest::List(rest)) => body(call, first, rest),
                (_, Rest::Single(_)) => None,
            },
            (_, [Value::Null]) => None,
            (Body::Each(single) | Body::Either(_, single), &[value]) if matches!(list, List::Given(_)) => {
                single(call, value)
            }
            (_, [_]) if matches!(list, List::Given(_)) => None,
            _ if list.items(call.arena).is_empty() => None,
            (Body::Each(body), _) => Some(call.map(list, body)),
            (Body::List(body) | Body::Either(body, _), _) => body(call, list),
        }
    }
}

/// Arguments, or the items of an array from an index on.
#[derive(Clone, Copy)]
enum List<'a> {
    Given(&'a [Value]),
    Stored(Array, usize),
}

enum Rest<'a> {
    Single(Value),
    List(List<'a>),
}

impl<'a> List<'a> {
    /// A lone array stands for its items.
    fn of(arguments: &'a [Value]) -> List<'a> {
        if let &[Value::Array(array)] = arguments { List::Stored(array, 0) } else { List::Given(arguments) }
    }

    fn items(self, arena: &'a Arena) -> &'a [Value] {
        match self {
            List::Given(values) => values,
            List::Stored(array, start) => &arena.items(array)[start..],
        }
    }

    fn split_first(self, arena: &Arena) -> Option<(Value, Rest<'a>)> {
        Some(match (self.items(arena), self) {
            ([] | [_], _) => return None,
            (&[first, Value::Array(array)], _) => (first, Rest::List(List::Stored(array, 0))),
            (&[first, second], _) => (first, Rest::Single(second)),
            (&[first, ..], List::Given(values)) => (first, Rest::List(List::Given(&values[1..]))),
            (&[first, ..], List::Stored(array, start)) => (first, Rest::List(List::Stored(array, start + 1))),
        })
    }

    fn to_value(self, arena: &mut Arena) -> Value {
        if let List::Stored(array, 0) = self {
            return Value::Array(array);
        }
        let items = self.items(arena).to_vec();
        Value::Array(arena.array(&items))
    }
}

/// Outlives a call, to save allocations.
#[derive(Default)]
pub(super) struct Workspace {
    text: Vec<u8>,
    separators: split::Separators,
    failure: Option<TransformError>,
}

pub(super) struct Call<'a> {
    pub arena: &'a mut Arena,
    pub budget: &'a mut Budget,
    pub workspace: &'a mut Workspace,
}

impl Call<'_> {
    fn array(&mut self, items: &[Value]) -> Value {
        Value::Array(self.arena.array(items))
    }

    fn map(&mut self, list: List, mut body: impl FnMut(&mut Call, Value) -> Option<Value>) -> Value {
        let mut items = list.items(self.arena).to_vec();
        items.iter_mut().for_each(|item| *item = body(self, *item).unwrap_or(*item));
        self.array(&items)
    }

    fn make_text(&mut self, write: impl FnOnce(&Arena, &mut Vec<u8>) -> Option<()>) -> Option<Value> {
        self.workspace.text.clear();
        write(self.arena, &mut self.workspace.text)?;
        Some(self.arena.text(&self.workspace.text))
    }
}
