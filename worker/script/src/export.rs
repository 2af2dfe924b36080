//! Checks what a script returned, and drafts it. No Luau code runs here: metatables are passed over.

use mlua::{AnyUserData, LuaString, Table};
use weirline_record::{MAX_DEPTH, Value};

use crate::Error;
use crate::draft::{Draft, Step};
use crate::exact::{Exact, plain_number};
use crate::host::Host;
use crate::overlay::Overlay;
use crate::proxy::Proxy;
use crate::scalar::{FIRST_UNSAFE_INTEGER, to_double};

const VALUE_BYTES: usize = size_of::<Value>();
/// Whatever the limit on memory, one result must leave room in its arena.
const MAX_RESULT_BYTES: usize = 256 << 20;

pub(crate) fn export(host: &Host, returned: &mlua::Value, draft: &mut Draft) -> Result<(), Error> {
    draft.clear();
    let mut export = Export { host, draft, bytes: 0 };
    match returned {
        mlua::Value::Nil => Ok(()),
        mlua::Value::Table(table) => match export.contents(table)? {
            Contents::Items(count) => (1..=count).try_for_each(|index| export.record(&export.item(table, index)?)),
            Contents::Fields(fields) => export.fields(fields, 0),
        },
        record => export.record(record),
    }
}

enum Contents {
    Items(usize),
    Fields(Vec<(LuaString, mlua::Value)>),
}

/// Where a value goes.
#[derive(Clone, Copy)]
struct Target<'a> {
    key: Option<&'a [u8]>,
    original: Option<Value>,
    /// How many containers lie around it.
    depth: usize,
}

struct Export<'a> {
    host: &'a Host,
    draft: &'a mut Draft,
    /// A table that is reached in many ways counts each time, as it will when it is written.
    bytes: usize,
}

impl Export<'_> {
    fn count(&mut self, bytes: usize) -> Result<(), Error> {
        self.bytes += bytes;
        let limit = self.host.memory_bytes.min(MAX_RESULT_BYTES);
        if self.bytes > limit { Err(Error::Memory(limit)) } else { Ok(()) }
    }

    fn record(&mut self, value: &mlua::Value) -> Result<(), Error> {
        self.value(value, Target { key: None, original: None, depth: 0 })?;
        let kind = match self.draft.steps.last() {
            Some(Step::Object(..) | Step::Value(Value::Object(_))) => return Ok(()),
            Some(Step::Value(value)) => value.kind(),
            Some(Step::Text(_)) => "text",
            Some(Step::Number(_)) => "a number",
            _ => "an array",
        };
        Err(Error::Returned(format!("{kind}, where a record, a list of records or nil is needed")))
    }

    fn value(&mut self, value: &mlua::Value, target: Target) -> Result<(), Error> {
        self.count(VALUE_BYTES)?;
        match value {
            mlua::Value::Table(table) => match self.contents(table)? {
                Contents::Items(count) => self.items(table, count, target.depth),
                Contents::Fields(fields) => self.fields(fields, target.depth),
            },
            mlua::Value::UserData(data) => match data.borrow_scoped(|proxy: &Proxy| proxy.0) {
                Ok(number) => self.overlay(&self.host.overlays[number], target.depth),
                Err(_) => self.exact(data, target),
            },
            scalar => self.scalar(scalar, target),
        }
    }

    #[inline(never)]
    fn scalar(&mut self, value: &mlua::Value, target: Target) -> Result<(), Error> {
        let Host { arena, origins, .. } = self.host;
        let step = match (value, plain_number(value)) {
            (mlua::Value::Boolean(flag), _) => Step::Value(Value::Bool(*flag)),
            (mlua::Value::LightUserData(_), _) => Step::Value(Value::Null),
            (mlua::Value::String(text), _) => {
                let text = text.as_bytes();
                self.count(text.len())?;
                let unchanged =
                    target.original.filter(|&old| matches!(old, Value::Text(span) if *arena.bytes(span) == *text));
                unchanged
                    .or_else(|| origins.of_text(&text))
                    .map_or_else(|| Step::Text(self.draft.store(&text)), Step::Value)
            }
            (_, Some(number)) => {
                let unchanged = target.original.filter(|&old| to_double(arena, old) == Some(number));
                match unchanged.or_else(|| origins.of_number(arena, number, target.key)) {
                    Some(value) => Step::Value(value),
                    None if !number.is_finite() => return Err(refusal(&format!("the number {number}"), target, "")),
                    None if number.abs() >= FIRST_UNSAFE_INTEGER => {
                        let hint = ", which is beyond 2^53 and may have been rounded; compute it from `exact(...)`";
                        return Err(refusal(&format!("the number {number:e}"), target, hint));
                    }
                    None if number.fract() == 0.0 => Step::Value(Value::Long(number as i64)),
                    None => Step::Number(self.draft.store_double(number)),
                }
            }
            _ => return Err(refusal(&format!("a {}", value.type_name()), target, ", which a record cannot hold")),
        };
        self.draft.steps.push(step);
        Ok(())
    }

    #[inline(never)]
    fn exact(&mut self, data: &AnyUserData, target: Target) -> Result<(), Error> {
        let exact =
            data.borrow::<Exact>().map_err(|_| refusal("a userdata", target, ", which a record cannot hold"))?;
        let text = exact.to_text(&self.host.arena);
        self.count(text.len())?;
        let step = match (&*exact, str::from_utf8(&text).ok().and_then(|text| text.parse().ok())) {
            (Exact::Read(value), _) => Step::Value(*value),
            (_, Some(whole)) => Step::Value(Value::Long(whole)),
            _ => Step::Number(self.draft.store(&text)),
        };
        self.draft.steps.push(step);
        Ok(())
    }

    /// An empty table is an array.
    #[inline(never)]
    fn contents(&mut self, table: &Table) -> Result<Contents, Error> {
        let (length, mut items, mut others, mut fields) = (table.raw_len(), 0, 0, Vec::new());
        let listing = table.for_each(|key: mlua::Value, value: mlua::Value| {
            match key {
                mlua::Value::String(key) => fields.push((key, value)),
                mlua::Value::Integer(index) if (1..=length as i64).contains(&index) => items += 1,
                _ => others += 1,
            }
            Ok(())
        });
        listing.map_err(|error| Error::from_run(&error, self.host.memory_bytes))?;
        self.count(fields.iter().map(|(key, _)| VALUE_BYTES + key.as_bytes().len()).sum())?;
        if others > 0 || items < length || (items > 0 && !fields.is_empty()) {
            let what =
                "a table whose keys are neither all strings nor 1, 2, 3 ... without a gap; an array may hold `null`";
            return Err(Error::Returned(what.into()));
        }
        fields.sort_by(|(a, _), (b, _)| a.as_bytes()[..].cmp(&b.as_bytes()));
        Ok(if fields.is_empty() { Contents::Items(length) } else { Contents::Fields(fields) })
    }

    fn item(&self, table: &Table, index: usize) -> Result<mlua::Value, Error> {
        table.raw_get(index).map_err(|error| Error::from_run(&error, self.host.memory_bytes))
    }

    fn items(&mut self, table: &Table, count: usize, depth: usize) -> Result<(), Error> {
        let (start, depth, array) = (self.draft.steps.len(), inside(depth)?, self.host.original_of(table));
        let originals = array.map_or(&[][..], |array| self.host.arena.items(array));
        for index in 0..count {
            self.value(
                &self.item(table, index + 1)?,
                Target { key: None, original: originals.get(index).copied(), depth },
            )?;
        }
        if !array.is_some_and(|array| self.keep_if_unchanged(start, originals, Value::Array(array))) {
            self.draft.steps.push(Step::Array(count));
        }
        Ok(())
    }

    fn fields(&mut self, fields: Vec<(LuaString, mlua::Value)>, depth: usize) -> Result<(), Error> {
        let (keys, depth): (Vec<_>, _) =
            (fields.iter().map(|(key, _)| key.as_bytes().to_vec()).collect(), inside(depth)?);
        for (key, (_, value)) in keys.iter().zip(&fields) {
            self.value(value, Target { key: Some(key), original: None, depth })?;
        }
        self.draft.push_object(None, std::iter::empty(), keys.iter().map(Vec::as_slice));
        Ok(())
    }

    fn overlay(&mut self, overlay: &Overlay, depth: usize) -> Result<(), Error> {
        // What stays where it was, or moves up, cannot make the record too large.
        let may_grow = overlay.is_repeated.replace(true) || depth > overlay.depth;
        let (arena, start, depth) = (&self.host.arena, self.draft.steps.len(), inside(depth)?);
        let (originals, places) = (overlay.original_values(arena), overlay.place_count(arena));
        for place in 0..places {
            let original = originals.get(place).copied();
            if may_grow {
                self.count(1 + overlay.key(arena, place).len())?;
            }
            match (overlay.slot(place), original) {
                (Some(mlua::Value::Nil), _) | (None, None) => {}
                (Some(value), _) => {
                    self.value(value, Target { key: Some(overlay.key(arena, place)), original, depth })?
                }
                (None, Some(original)) => {
                    if may_grow {
                        self.measure(original, depth)?;
                    }
                    self.draft.steps.push(Step::Value(original));
                }
            }
        }
        let is_kept = |place: &usize| !overlay.is_removed(*place);
        let mut added = (originals.len()..places).filter(is_kept).map(|place| overlay.key(arena, place)).peekable();
        let same_keys = overlay.original.filter(|_| added.peek().is_none());
        if !same_keys.is_some_and(|object| self.keep_if_unchanged(start, originals, Value::Object(object))) {
            let removed = (0..originals.len().min(overlay.slots.len())).filter(|place| !is_kept(place));
            self.draft.push_object(overlay.original.map(|object| object.shape()), removed, added);
        }
        Ok(())
    }

    /// Replaces the steps from `start` on with `container`, if they give just its members.
    fn keep_if_unchanged(&mut self, start: usize, members: &[Value], container: Value) -> bool {
        let steps = &mut self.draft.steps;
        let is_unchanged = steps.len() - start == members.len()
            && steps[start..].iter().zip(members).all(|(step, &member)| *step == Step::Value(member));
        if is_unchanged {
            steps.truncate(start);
            steps.push(Step::Value(container));
        }
        is_unchanged
    }

    fn measure(&mut self, value: Value, depth: usize) -> Result<(), Error> {
        let arena = &self.host.arena;
        let (bytes, members) = match value {
            Value::Text(span) | Value::Number(span) | Value::Bytes(span) => {
                return self.count(VALUE_BYTES + span.len());
            }
            Value::Array(array) => (0, arena.items(array)),
            Value::Object(object) => {
                (arena.keys(object.shape()).iter().map(|key| key.len()).sum(), arena.values(object))
            }
            _ => return self.count(VALUE_BYTES),
        };
        self.count(VALUE_BYTES + bytes)?;
        let depth = inside(depth)?;
        members.iter().try_for_each(|&member| self.measure(member, depth))
    }
}

/// The depth of a container's members.
fn inside(depth: usize) -> Result<usize, Error> {
    let too_deep = || Error::Returned(format!("a table that contains itself, or nests deeper than {MAX_DEPTH} levels"));
    (depth < MAX_DEPTH).then_some(depth + 1).ok_or_else(too_deep)
}

fn refusal(what: &str, target: Target, why: &str) -> Error {
    let place = target.key.map(|key| format!(" in `{:.80}`", String::from_utf8_lossy(key)));
    Error::Returned(format!("{what}{}{why}", place.unwrap_or_default()))
}
