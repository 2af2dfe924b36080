//! One Luau state with the script loaded. All that outlives a message is frozen, but the globals, which are cleared.

use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{
    AnyUserData, FromLuaMulti, Function, LightUserData, Lua, LuaOptions, LuaString, MultiValue, StdLib, Table, VmState,
};
use parking_lot::Mutex;
use weirline_record::{Arena, Object};

use crate::clock::Clock;
use crate::draft::Draft;
use crate::export::export;
use crate::host::{Host, SharedHost};
use crate::proxy::Proxy;
use crate::{Attributes, Error, Limits, exact, proxy};

const PRELUDE: &str = include_str!("prelude.luau");
/// Luau fails an allocation without collecting first. So earlier messages may leave this much, beyond the limit.
const GARBAGE_BYTES: usize = 1 << 20;

pub(crate) struct Machine {
    main: Function,
    /// Calls `main` with the attributes that a function finds.
    with_attributes: Function,
    globals: Table,
    record: AnyUserData,
    host: SharedHost,
    clock: Arc<Mutex<Clock>>,
    limits: Limits,
    resting_bytes: usize,
    lua: Lua,
}

/// The first value that a script returned, and how many there were.
struct Returned(mlua::Value, usize);

impl FromLuaMulti for Returned {
    fn from_lua_multi(mut values: MultiValue, _: &Lua) -> mlua::Result<Returned> {
        let count = values.len();
        Ok(Returned(values.pop_front().unwrap_or_default(), count))
    }
}

impl Machine {
    pub fn new(bytecode: &[u8], limits: Limits) -> mlua::Result<Machine> {
        let libraries = StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::UTF8 | StdLib::BIT | StdLib::OS;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        let host = Arc::new(Mutex::new(Host::new(limits.memory_bytes)));
        let natives = lua.create_table()?;
        natives.set("null", mlua::Value::NULL)?;
        proxy::register(&lua, &host, &natives)?;
        exact::register(&lua, &host, &natives)?;
        let (library, null_behaviour, with_attributes): (Table, Table, Function) =
            lua.load(PRELUDE).set_name("=prelude").call(natives)?;
        lua.globals().set_safeenv(true);
        lua.set_type_metatable::<LightUserData>(Some(null_behaviour));
        // Loading looks a script's names up in the state's own globals, so another environment would hide nothing.
        lua.set_globals(library)?;
        lua.sandbox(true)?;
        let globals = lua.globals();
        let main = lua.load(bytecode).set_name("=script").set_mode(ChunkMode::Binary).into_function()?;
        let record = lua.create_any_userdata(Proxy::RECORD)?;

        let clock = Arc::new(Mutex::new(Clock::start(limits.time)));
        let watched = clock.clone();
        lua.set_interrupt(move |_| match watched.lock().check_expired() {
            true => Err(mlua::Error::runtime("the time is up")),
            false => Ok(VmState::Continue),
        });
        lua.gc_collect()?;
        let resting_bytes = lua.used_memory();
        lua.set_memory_limit(
            (resting_bytes + GARBAGE_BYTES).saturating_add(limits.memory_bytes).min(isize::MAX as usize),
        )?;
        Ok(Machine { main, with_attributes, globals, record, host, clock, limits, resting_bytes, lua })
    }

    /// Leaves the arena as it is.
    pub fn run(
        &self,
        arena: &mut Arena,
        record: Object,
        attributes: Option<&Attributes>,
        draft: &mut Draft,
    ) -> Result<(), Error> {
        // The script's callbacks outlive any borrow, so they get the arena itself for a while.
        self.host.lock().begin(arena, record);
        *self.clock.lock() = Clock::start(self.limits.time);
        let returned = self.call(attributes);
        let mut host = self.host.lock();
        let outcome = match returned {
            _ if self.clock.lock().has_expired() => Err(Error::Time(self.limits.time)),
            Err(error) => Err(Error::from_run(&error, self.limits.memory_bytes)),
            Ok(Returned(_, 0)) => Err(Error::NoReturn),
            Ok(Returned(value, 1)) => export(&host, &value, draft),
            Ok(_) => Err(Error::Returned("several values; put them in a list, as in `return {a, b}`".into())),
        };
        host.end(arena);
        outcome
    }

    fn call(&self, attributes: Option<&Attributes>) -> mlua::Result<Returned> {
        let Some(attributes) = attributes else { return self.main.call(&self.record) };
        self.lua.scope(|scope| {
            let find = scope.create_function(|lua, name: LuaString| {
                let value = attributes(&self.host.lock().arena, &name.as_bytes());
                value.map(|value| lua.create_string(value)).transpose()
            })?;
            self.with_attributes.call((&self.main, &self.record, find))
        })
    }

    /// Between two messages.
    pub fn tidy(&self) -> mlua::Result<()> {
        self.globals.clear()?;
        let is_littered = || self.lua.used_memory() > self.resting_bytes + GARBAGE_BYTES;
        if is_littered() {
            self.lua.gc_collect()?;
        }
        // Stacks and tables may keep the size to which they grew.
        if is_littered() { Err(mlua::Error::MemoryError(String::new())) } else { Ok(()) }
    }
}
