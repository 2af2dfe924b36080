//! The quick way for a path that is nothing but names. All is worked out once per shape.

use weirline_record::{Arena, MAX_DEPTH, Shape, ShapeMap, Span, Value};

use crate::fields::{Budget, Outcome, fail};

/// Has at least one name, and serves one arena.
pub(super) struct Chain<'a> {
    links: Vec<Link<'a>>,
    /// The members of the object that is being made.
    values: Vec<Value>,
}

struct Link<'a> {
    name: &'a str,
    key: Option<Span>,
    places: ShapeMap<Option<usize>>,
    /// What a shape that lacks the name becomes with it.
    grown: ShapeMap<Shape>,
    empty: Option<Shape>,
}

impl<'a> Chain<'a> {
    pub fn new(names: &'a [String]) -> Chain<'a> {
        let link = |name: &'a String| Link {
            name,
            key: None,
            places: ShapeMap::default(),
            grown: ShapeMap::default(),
            empty: None,
        };
        Chain { links: names.iter().map(link).collect(), values: Vec::new() }
    }

    #[inline]
    pub fn get(&mut self, arena: &Arena, record: Value) -> Value {
        let found = self.links.iter_mut().try_fold(record, |value, link| {
            let object = value.as_object()?;
            Some(arena.values(object)[link.place(arena, object.shape())?])
        });
        found.unwrap_or_default()
    }

    pub fn last_name(&mut self, arena: &mut Arena) -> Option<Span> {
        self.links.last_mut().map(|link| link.key(arena))
    }

    /// Parents that are missing or null are made.
    pub fn set(&mut self, arena: &mut Arena, budget: &mut Budget, record: Value, value: Value) -> Outcome<Value> {
        if self.links.len() > MAX_DEPTH {
            return fail(format!("the result nests deeper than {MAX_DEPTH} levels"));
        }
        budget.read_whole(arena, value, self.links.len())?;
        budget.make_values(arena, self.links.len())?;
        set_within(arena, &mut self.links, &mut self.values, record, value)
    }
}

fn set_within(
    arena: &mut Arena,
    links: &mut [Link],
    values: &mut Vec<Value>,
    old: Value,
    new: Value,
) -> Outcome<Value> {
    let Some((link, rest)) = links.split_first_mut() else { return Ok(new) };
    let object = match old {
        Value::Object(object) => object,
        Value::Null => {
            let empty = *link.empty.get_or_insert_with(|| arena.object(&[], &[]).shape());
            arena.object_of_shape(empty, &[])
        }
        _ => return fail(format!("cannot set `{}` in {}", link.name, old.kind())),
    };
    let place = link.place(arena, object.shape());
    let member = set_within(arena, rest, values, place.map_or(Value::Null, |place| arena.values(object)[place]), new)?;
    values.clear();
    values.extend_from_slice(arena.values(object));
    let shape = match place {
        Some(place) => {
            values[place] = member;
            object.shape()
        }
        None => {
            values.push(member);
            link.grow(arena, object.shape())
        }
    };
    Ok(Value::Object(arena.object_of_shape(shape, values)))
}

impl Link<'_> {
    #[inline]
    fn place(&mut self, arena: &Arena, shape: Shape) -> Option<usize> {
        *self.places.get_or_insert_with(shape, || arena.key_index(shape, self.name.as_bytes()))
    }

    fn key(&mut self, arena: &mut Arena) -> Span {
        *self.key.get_or_insert_with(|| arena.store(self.name.as_bytes()))
    }

    fn grow(&mut self, arena: &mut Arena, shape: Shape) -> Shape {
        let key = self.key(arena);
        *self.grown.get_or_insert_with(shape, || {
            let keys = [arena.keys(shape), &[key]].concat();
            arena.shape(&keys).expect("the shape lacks the key")
        })
    }
}
