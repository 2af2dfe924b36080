//! Numbers that a double cannot hold. Arithmetic on them is exact, or an error.

use std::cmp::Ordering;
use std::str::FromStr;

use bigdecimal::{BigDecimal, Signed, ToPrimitive, Zero};
use mlua::{Lua, LuaString, MetaMethod, Table, UserDataFields, UserDataMethods};
use weirline_record::{Arena, Value};

use crate::host::SharedHost;
use crate::scalar::{FIRST_UNSAFE_INTEGER, parse_double};

/// Before the point and after it. A longer number can only be copied and turned into text.
const MAX_DIGITS: usize = 80;

pub(crate) enum Exact {
    Read(Value),
    Made(BigDecimal),
}

type Comparison = fn(Ordering) -> bool;
type Operands = (mlua::Value, mlua::Value);
type Operator = fn(&BigDecimal, &BigDecimal) -> mlua::Result<BigDecimal>;

const OPERATORS: [(MetaMethod, Operator); 6] = [
    (MetaMethod::Add, |a, b| Ok(a + b)),
    (MetaMethod::Sub, |a, b| Ok(a - b)),
    (MetaMethod::Mul, |a, b| Ok(multiply(a, b))),
    (MetaMethod::Mod, modulo),
    (MetaMethod::IDiv, |a, b| Ok(divide(&(a - modulo(a, b)?), b)?.with_scale(0))),
    (MetaMethod::Div, divide),
];

const COMPARISONS: [(MetaMethod, Comparison); 3] =
    [(MetaMethod::Eq, Ordering::is_eq), (MetaMethod::Lt, Ordering::is_lt), (MetaMethod::Le, Ordering::is_le)];

impl Exact {
    pub fn to_text(&self, arena: &Arena) -> Vec<u8> {
        match self {
            Exact::Read(value) => arena.to_text(*value).into_owned(),
            Exact::Made(number) => number.to_plain_string().into_bytes(),
        }
    }
}

/// Adds to `natives` the functions that the prelude builds on.
pub(crate) fn register(lua: &Lua, shared: &SharedHost, natives: &Table) -> mlua::Result<()> {
    lua.register_userdata_type::<Exact>(|methods| {
        methods.add_meta_field(MetaMethod::Type, "Exact");
        for (name, operator) in OPERATORS {
            let host = shared.clone();
            methods.add_meta_function(name, move |lua, (a, b): Operands| {
                outcome(lua, operator(&operand(&host, &a)?, &operand(&host, &b)?)?)
            });
        }
        for (name, holds) in COMPARISONS {
            let host = shared.clone();
            methods.add_meta_function(name, move |_, operands| compare(&host, operands).map(holds));
        }
        let host = shared.clone();
        methods.add_meta_function(MetaMethod::Unm, move |lua, value| outcome(lua, -operand(&host, &value)?));
        let host = shared.clone();
        methods.add_meta_method(MetaMethod::ToString, move |lua, exact, ()| {
            lua.create_string(exact.to_text(&host.lock().arena))
        });
        let host = shared.clone();
        methods.add_meta_function(MetaMethod::Concat, move |lua, (a, b): Operands| {
            lua.create_string([text(lua, &host, a)?, text(lua, &host, b)?].concat())
        });
    })?;
    let host = shared.clone();
    natives.set("exact", lua.create_function(move |lua, value| made(lua, operand(&host, &value)?))?)?;
    let host = shared.clone();
    natives.set("compare", lua.create_function(move |_, operands| Ok(compare(&host, operands)? as i8))?)?;
    natives.set("unrounded", lua.create_function(unrounded)?)
}

/// What `tonumber` gives for `text`, of which Luau made `number`.
fn unrounded(lua: &Lua, (text, number, base): (LuaString, f64, Option<u32>)) -> mlua::Result<mlua::Value> {
    let text = text.to_string_lossy();
    let text = text.trim();
    let (digits, base) =
        text.strip_prefix("0x").or(text.strip_prefix("0X")).map_or((text, base), |digits| (digits, Some(16)));
    match base.filter(|&base| base != 10 && (2..=36).contains(&base)) {
        Some(base) => outcome(lua, i128::from_str_radix(digits, base).map_err(|_| too_long())?.into()),
        None if parse_double(text).is_some() || !text.contains(|digit: char| digit.is_ascii_digit()) => {
            Ok(mlua::Value::Number(number))
        }
        None => made(lua, parse(text.as_bytes())?),
    }
}

fn text(lua: &Lua, host: &SharedHost, value: mlua::Value) -> mlua::Result<Vec<u8>> {
    if let Some(exact) = value.as_userdata().and_then(|data| data.borrow::<Exact>().ok()) {
        return Ok(exact.to_text(&host.lock().arena));
    }
    let refusal = mlua::Error::runtime(format!("attempt to concatenate {} with a number", value.type_name()));
    Ok(lua.coerce_string(value)?.ok_or(refusal)?.as_bytes().to_vec())
}

fn compare(host: &SharedHost, (a, b): Operands) -> mlua::Result<Ordering> {
    Ok(operand(host, &a)?.cmp(&operand(host, &b)?))
}

/// A double counts as its shortest spelling.
fn operand(host: &SharedHost, value: &mlua::Value) -> mlua::Result<BigDecimal> {
    if let Some(number) = plain_number(value) {
        return match number.abs() < FIRST_UNSAFE_INTEGER {
            true => parse(number.to_string().as_bytes()),
            false => {
                Err(mlua::Error::runtime(format!("{number:e} is a double beyond 2^53, so it may have been rounded")))
            }
        };
    }
    match (value, value.as_userdata().and_then(|data| data.borrow::<Exact>().ok())) {
        (mlua::Value::String(text), _) => parse(&text.as_bytes()),
        (_, Some(exact)) => parse(&exact.to_text(&host.lock().arena)),
        _ => Err(mlua::Error::runtime(format!(
            "expected a number, got {}",
            if value.is_null() { "null" } else { value.type_name() }
        ))),
    }
}

pub(crate) fn plain_number(value: &mlua::Value) -> Option<f64> {
    match *value {
        mlua::Value::Integer(number) => Some(number as f64),
        mlua::Value::Number(number) => Some(number),
        _ => None,
    }
}

fn parse(text: &[u8]) -> mlua::Result<BigDecimal> {
    if text.len() > 3 * MAX_DIGITS {
        return Err(too_long());
    }
    let text = String::from_utf8_lossy(text);
    bounded(BigDecimal::from_str(&text).map_err(|_| mlua::Error::runtime(format!("`{text}` is not a number")))?)
}

fn bounded(number: BigDecimal) -> mlua::Result<BigDecimal> {
    let (scale, most) = (i128::from(number.fractional_digit_count()), MAX_DIGITS as i128);
    if scale > most || i128::from(number.digits()) - scale > most {
        return Err(too_long());
    }
    Ok(if scale < 0 { number.with_scale(0) } else { number })
}

fn too_long() -> mlua::Error {
    mlua::Error::runtime(format!("exact arithmetic takes at most {MAX_DIGITS} digits before the point and after it"))
}

fn made(lua: &Lua, number: BigDecimal) -> mlua::Result<mlua::Value> {
    lua.create_any_userdata(Exact::Made(bounded(number)?)).map(mlua::Value::UserData)
}

/// A small whole number is an ordinary one again, so that `id % 10 == 3` holds.
fn outcome(lua: &Lua, number: BigDecimal) -> mlua::Result<mlua::Value> {
    match number.to_i64().filter(|_| number.fractional_digit_count() <= 0).map(|whole| whole as f64) {
        Some(whole) if whole.abs() < FIRST_UNSAFE_INTEGER => Ok(mlua::Value::Number(whole)),
        _ => made(lua, number),
    }
}

/// The library drops the scale of a factor that is one.
fn multiply(a: &BigDecimal, b: &BigDecimal) -> BigDecimal {
    (a * b).with_scale(a.fractional_digit_count() + b.fractional_digit_count())
}

/// Has the sign of `b`, as in Luau.
fn modulo(a: &BigDecimal, b: &BigDecimal) -> mlua::Result<BigDecimal> {
    let remainder = a % divisor(b)?;
    Ok(if !remainder.is_zero() && remainder.is_negative() != b.is_negative() { remainder + b } else { remainder })
}

fn divide(a: &BigDecimal, b: &BigDecimal) -> mlua::Result<BigDecimal> {
    let quotient = a / divisor(b)?;
    if &quotient * b == *a {
        Ok(quotient)
    } else {
        Err(mlua::Error::runtime("the quotient is not exact; `//` rounds it down"))
    }
}

fn divisor(number: &BigDecimal) -> mlua::Result<&BigDecimal> {
    if number.is_zero() { Err(mlua::Error::runtime("division by zero")) } else { Ok(number) }
}
