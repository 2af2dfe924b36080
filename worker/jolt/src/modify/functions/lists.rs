//! Functions of arrays and objects.

use std::borrow::Cow;
use std::mem::discriminant;

use foldhash::HashSet;
use weirline_record::{Arena, Span, Value};

use super::math::compare;
use super::number::small_integer;
use super::text::{is_held, length, text_of};
use super::{Call, List, Number};
use crate::containers::{members, rebuild};
use crate::sort::compare_as_java;

pub(super) fn size(call: &mut Call, arguments: &[Value]) -> Option<Value> {
    let size = match *arguments {
        [] => return None,
        [value] if value.is_container() => members(call.arena, value).len(),
        [value] => {
            let text = text_of(call.arena, value)?;
            call.budget.spend(text.len()).map(|()| length(&text))?
        }
        _ => arguments.len(),
    };
    Some(Number::narrowest(size as i128).to_value(call.arena))
}

pub(super) fn element_at(call: &mut Call, index: Value, list: List) -> Option<Value> {
    list.items(call.arena).get(usize::try_from(small_integer(call.arena, index)?).ok()?).copied()
}

/// Items of different classes have no order.
pub(super) fn sort(call: &mut Call, list: List) -> Option<Value> {
    let arena = &*call.arena;
    let sorted = match list.items(arena) {
        [only] => vec![*only],
        items @ [Value::Bool(_), ..] => {
            sorted_by(items, |item| if let Value::Bool(flag) = item { Some(flag) } else { None }, bool::cmp)?
        }
        items @ [Value::Timestamp(unit, _), ..] => {
            let ticks =
                |item| if let Value::Timestamp(own, ticks) = item { (own == *unit).then_some(ticks) } else { None };
            sorted_by(items, ticks, i64::cmp)?
        }
        items @ [first, ..] if first.is_number() => {
            let class = discriminant(&Number::of(arena, *first)?);
            let number = |item| Number::of(arena, item).filter(|number| discriminant(number) == class);
            sorted_by(items, number, |a, b| compare(*a, *b))?
        }
        items => sorted_by(items, |item| text_of(arena, item), |a, b| compare_as_java(a, b))?,
    };
    Some(call.array(&sorted))
}

fn sorted_by<K>(
    items: &[Value],
    key: impl Fn(Value) -> Option<K>,
    compare: impl Fn(&K, &K) -> std::cmp::Ordering,
) -> Option<Vec<Value>> {
    let mut keyed = items.iter().map(|&item| Some((key(item)?, item))).collect::<Option<Vec<_>>>()?;
    keyed.sort_by(|(a, _), (b, _)| compare(a, b));
    Some(keyed.into_iter().map(|(_, item)| item).collect())
}

pub(super) fn squash_list(call: &mut Call, list: List) -> Option<Value> {
    let array = list.to_value(call.arena);
    Some(squash(call.arena, array, false))
}

pub(super) fn squash_list_deeply(call: &mut Call, list: List) -> Option<Value> {
    let array = list.to_value(call.arena);
    Some(squash(call.arena, array, true))
}

pub(super) fn squash(arena: &mut Arena, value: Value, is_deep: bool) -> Value {
    if !value.is_container() {
        return value;
    }
    let mut kept: Vec<Value> = members(arena, value).iter().copied().filter(|member| !member.is_null()).collect();
    if is_deep {
        kept.iter_mut().for_each(|member| *member = squash(arena, *member, true));
    }
    let shape = value.as_object().and_then(|object| {
        let fields = arena.keys(object.shape()).iter().zip(arena.values(object));
        let keys: Vec<Span> = fields.filter(|(_, member)| !member.is_null()).map(|(&key, _)| key).collect();
        arena.shape(&keys)
    });
    rebuild(arena, value, shape, &mut kept, 0)
}

pub(super) fn squash_duplicates(call: &mut Call, list: List) -> Option<Value> {
    let mut items = list.items(call.arena).to_vec();
    let mut seen = HashSet::default();
    items.retain(|&item| seen.insert(Identity::of(call.arena, item)));
    drop(seen);
    Some(call.array(&items))
}

/// `1` is not `1.0`, but `1.0` is `1.00`, and the order of an object's keys does not count.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    Text(Cow<'a, [u8]>),
    Double(u64),
    Spelling(Cow<'a, [u8]>),
    Array(Vec<Identity<'a>>),
    Object(Vec<(&'a [u8], Identity<'a>)>),
}

impl<'a> Identity<'a> {
    fn of(arena: &'a Arena, value: Value) -> Identity<'a> {
        match value {
            Value::Array(array) => {
                Identity::Array(arena.items(array).iter().map(|&item| Identity::of(arena, item)).collect())
            }
            Value::Object(object) => {
                let mut fields: Vec<_> =
                    arena.fields(object).map(|(key, member)| (key, Identity::of(arena, member))).collect();
                fields.sort_by_key(|(key, _)| *key);
                Identity::Object(fields)
            }
            _ => match (text_of(arena, value), Number::of(arena, value)) {
                (Some(text), _) => Identity::Text(text),
                (_, Some(Number::Double(number))) if is_held(&arena.to_text(value), number) => {
                    Identity::Double(number.to_bits())
                }
                _ => Identity::Spelling(arena.to_text(value)),
            },
        }
    }
}
