//! What the script's callbacks work on during one message.
//!
//! An object is a proxy. An array becomes a table of its items when it is first read, so that all of Luau's functions
//! work on it, and is compared with its original afterwards.

use std::sync::Arc;

use foldhash::HashMap;
use mlua::{Lua, Table};
use parking_lot::Mutex;
use weirline_record::{Arena, Array, Object, Span, Value};

use crate::exact::Exact;
use crate::overlay::Overlay;
use crate::proxy::Proxy;
use crate::scalar::{Origins, to_double};

/// About what an entry of a map takes.
const ENTRY_BYTES: usize = 64;
/// A message that took more gives its allocations back.
const KEPT_BYTES: usize = 1 << 16;

/// Never locked while Luau code runs.
pub(crate) type SharedHost = Arc<Mutex<Host>>;

pub(crate) struct Host {
    pub arena: Arena,
    /// The record comes first.
    pub overlays: Vec<Overlay>,
    /// By the table's address, which stays its own while the table is held here.
    arrays: HashMap<usize, (Table, Array)>,
    pub origins: Origins,
    pub memory_bytes: usize,
    /// Luau does not count what is held here.
    held_bytes: usize,
}

impl Host {
    pub fn new(memory_bytes: usize) -> Host {
        let (arena, arrays, origins) = Default::default();
        Host { arena, overlays: vec![Overlay::default()], arrays, origins, memory_bytes, held_bytes: 0 }
    }

    pub fn begin(&mut self, arena: &mut Arena, record: Object) {
        std::mem::swap(&mut self.arena, arena);
        self.overlays[0].original = Some(record);
    }

    pub fn end(&mut self, arena: &mut Arena) {
        std::mem::swap(&mut self.arena, arena);
        if std::mem::take(&mut self.held_bytes) > KEPT_BYTES {
            *self = Host::new(self.memory_bytes);
        }
        self.overlays.truncate(1);
        self.overlays[0].reset(None);
        self.arrays.clear();
        self.origins.clear();
    }

    pub fn hold(&mut self, bytes: usize) -> mlua::Result<()> {
        self.held_bytes = self.held_bytes.saturating_add(bytes);
        if self.held_bytes > self.memory_bytes { Err(mlua::Error::MemoryError(String::new())) } else { Ok(()) }
    }

    pub fn adopt(&mut self, lua: &Lua, overlay: Overlay) -> mlua::Result<mlua::Value> {
        let added: usize = overlay.added.iter().map(|key| ENTRY_BYTES + key.len()).sum();
        self.hold(size_of::<Overlay>() + size_of_val(&overlay.slots[..]) + added)?;
        self.overlays.push(overlay);
        lua.create_any_userdata(Proxy(self.overlays.len() - 1)).map(mlua::Value::UserData)
    }

    pub fn original_of(&self, table: &Table) -> Option<Array> {
        self.arrays.get(&table.to_pointer().addr()).map(|(_, array)| *array)
    }

    pub fn new_table(&mut self, lua: &Lua, original: Option<Array>) -> mlua::Result<Table> {
        let Some(array) = original else { return lua.create_table() };
        self.hold(ENTRY_BYTES)?;
        let table = lua.create_table_with_capacity(self.arena.items(array).len(), 0)?;
        self.arrays.insert(table.to_pointer().addr(), (table.clone(), array));
        Ok(table)
    }

    pub fn find(&mut self, proxy: Proxy, name: &[u8]) -> mlua::Result<Option<usize>> {
        self.hold(self.overlays[proxy.0].index_bytes(&self.arena))?;
        Ok(self.overlays[proxy.0].find(&self.arena, name))
    }

    pub fn get(&mut self, lua: &Lua, proxy: Proxy, place: usize) -> mlua::Result<mlua::Value> {
        let overlay = &self.overlays[proxy.0];
        if let Some(known) = overlay.slot(place) {
            return Ok(known.clone());
        }
        let Some(&value) = overlay.original_values(&self.arena).get(place) else { return Ok(mlua::Nil) };
        let (key, depth) = (overlay.original_keys(&self.arena)[place], overlay.depth + 1);
        let read = self.import(lua, value, Some(key), depth)?;
        if value.is_container() {
            self.fill(proxy, place, read.clone())?;
        }
        Ok(read)
    }

    pub fn set(&mut self, proxy: Proxy, name: &[u8], value: mlua::Value) -> mlua::Result<()> {
        let place = match self.find(proxy, name)? {
            Some(place) => place,
            None if value.is_nil() => return Ok(()),
            None => {
                self.hold(ENTRY_BYTES + name.len())?;
                let overlay = &mut self.overlays[proxy.0];
                overlay.added.insert(name.into());
                overlay.place_count(&self.arena) - 1
            }
        };
        self.fill(proxy, place, value)
    }

    fn fill(&mut self, proxy: Proxy, place: usize, value: mlua::Value) -> mlua::Result<()> {
        if let Some(missing) = (place + 1).checked_sub(self.overlays[proxy.0].slots.len()) {
            self.hold(missing * size_of::<mlua::Value>())?;
            self.overlays[proxy.0].slots.resize_with(place + 1, || None);
        }
        self.overlays[proxy.0].slots[place] = Some(value);
        Ok(())
    }

    /// `value` lies under `key`, or in an array, and inside `depth` containers.
    fn import(&mut self, lua: &Lua, value: Value, key: Option<Span>, depth: usize) -> mlua::Result<mlua::Value> {
        Ok(match value {
            Value::Null => mlua::Value::NULL,
            Value::Bool(flag) => mlua::Value::Boolean(flag),
            Value::Text(span) => mlua::Value::String(lua.create_string(self.arena.bytes(span))?),
            Value::Object(object) => self.adopt(lua, Overlay::new(Some(object), depth))?,
            Value::Array(array) => {
                let table = self.new_table(lua, Some(array))?;
                for index in 0..self.arena.items(array).len() {
                    table.raw_push(self.import(lua, self.arena.items(array)[index], None, depth + 1)?)?;
                }
                mlua::Value::Table(table)
            }
            _ if value.is_number() => match to_double(&self.arena, value) {
                Some(number) => {
                    let is_new = self.origins.note_number(&self.arena, number, value, key);
                    self.hold(usize::from(is_new) * ENTRY_BYTES)?;
                    mlua::Value::Number(number)
                }
                None => mlua::Value::UserData(lua.create_any_userdata(Exact::Read(value))?),
            },
            _ => {
                let text = self.arena.to_text(value).into_owned();
                let (read, length) = (lua.create_string(&text)?, text.len());
                let is_new = self.origins.note_text(text, value);
                self.hold(usize::from(is_new) * (ENTRY_BYTES + length))?;
                mlua::Value::String(read)
            }
        })
    }
}
