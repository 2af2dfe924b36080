//! How an object behaves in a script.

use mlua::{Function, Lua, LuaString, MetaMethod, Table, UserDataFields, UserDataMethods, UserDataRef};

use crate::host::SharedHost;
use crate::overlay::Overlay;

/// The number of an overlay. No script can keep one beyond its message.
#[derive(Clone, Copy)]
pub(crate) struct Proxy(pub usize);

impl Proxy {
    pub const RECORD: Proxy = Proxy(0);
}

/// Adds to `natives` the functions that the prelude builds on.
pub(crate) fn register(lua: &Lua, shared: &SharedHost, natives: &Table) -> mlua::Result<()> {
    let next = next_field(lua, shared.clone())?;
    natives.set("next", &next)?;
    lua.register_userdata_type::<Proxy>(|methods| {
        methods.add_meta_field(MetaMethod::Type, "Object");
        let host = shared.clone();
        methods.add_meta_method(MetaMethod::Index, move |lua, &proxy, key: mlua::Value| {
            let (mlua::Value::String(name), host) = (key, &mut *host.lock()) else { return Ok(mlua::Nil) };
            host.find(proxy, &name.as_bytes())?.map_or(Ok(mlua::Nil), |place| host.get(lua, proxy, place))
        });
        let host = shared.clone();
        methods.add_meta_method(MetaMethod::NewIndex, move |_, &proxy, (key, value): (mlua::Value, mlua::Value)| {
            match key {
                mlua::Value::String(name) => host.lock().set(proxy, &name.as_bytes(), value),
                _ => Err(mlua::Error::runtime("the key of a field must be a string")),
            }
        });
        let host = shared.clone();
        methods.add_meta_method(MetaMethod::Len, move |_, proxy, ()| {
            let host = host.lock();
            let overlay = &host.overlays[proxy.0];
            Ok((0..overlay.place_count(&host.arena)).filter(|&place| !overlay.is_removed(place)).count())
        });
        methods.add_meta_function(MetaMethod::Iter, move |_, proxy: mlua::Value| Ok((next.clone(), proxy)));
        methods.add_meta_function(MetaMethod::ToString, |_, ()| Ok("object"));
    })?;

    let host = shared.clone();
    natives.set("object", lua.create_function(move |lua, ()| host.lock().adopt(lua, Overlay::default()))?)?;
    natives.set("copy", copy_object(lua, shared.clone())?)?;
    let host = shared.clone();
    let twin_of = move |lua: &Lua, table: Table| {
        let mut host = host.lock();
        let original = host.original_of(&table);
        host.new_table(lua, original)
    };
    natives.set("twinOf", lua.create_function(twin_of)?)
}

/// As `next`, in the order of the keys.
fn next_field(lua: &Lua, host: SharedHost) -> mlua::Result<Function> {
    lua.create_function(move |lua, (proxy, key): (UserDataRef<Proxy>, Option<LuaString>)| {
        let mut host = host.lock();
        let start = match key {
            Some(key) => {
                1 + host.find(*proxy, &key.as_bytes())?.ok_or_else(|| mlua::Error::runtime("invalid key to 'next'"))?
            }
            None => 0,
        };
        let overlay = &host.overlays[proxy.0];
        let Some(place) = (start..overlay.place_count(&host.arena)).find(|&place| !overlay.is_removed(place)) else {
            return Ok((None, mlua::Nil));
        };
        let key = lua.create_string(overlay.key(&host.arena, place))?;
        Ok((Some(key), host.get(lua, *proxy, place)?))
    })
}

/// Gives a twin, and the keys under which the two still share a container.
fn copy_object(lua: &Lua, host: SharedHost) -> mlua::Result<Function> {
    lua.create_function(move |lua, proxy: UserDataRef<Proxy>| {
        let (mut host, shared) = (host.lock(), lua.create_table()?);
        let twin = host.overlays[proxy.0].twin();
        for place in 0..twin.slots.len() {
            if twin.slot(place).is_some_and(|value| value.is_table() || value.is_userdata()) {
                shared.raw_push(lua.create_string(twin.key(&host.arena, place))?)?;
            }
        }
        Ok((host.adopt(lua, twin)?, shared))
    })
}
