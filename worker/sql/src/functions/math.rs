use bigdecimal::RoundingMode;
use weirline_record::Value;

use super::{Function, function, or_null};
use crate::error::{Result, fail};
use crate::values::{Arithmetic, Number, Workspace, read_integer};

pub static FUNCTIONS: &[Function] = &[
    function("ABS", 1..=1, absolute),
    function("SIGN", 1..=1, |workspace, arguments| {
        Ok(Value::Long(or_null!(Number::read(workspace.arena, arguments[0])).sign() as i64))
    }),
    function("ROUND", 1..=2, |workspace, arguments| round(workspace, arguments, RoundingMode::HalfUp)),
    function("TRUNCATE", 1..=2, |workspace, arguments| round(workspace, arguments, RoundingMode::Down)),
    function("FLOOR", 1..=1, |workspace, arguments| round(workspace, arguments, RoundingMode::Floor)),
    function("CEIL", 1..=1, |workspace, arguments| round(workspace, arguments, RoundingMode::Ceiling)),
    function("SQRT", 1..=1, |workspace, arguments| of_double(workspace, arguments, f64::sqrt)),
    function("CBRT", 1..=1, |workspace, arguments| of_double(workspace, arguments, f64::cbrt)),
    function("EXP", 1..=1, |workspace, arguments| of_double(workspace, arguments, f64::exp)),
    function("LN", 1..=1, |workspace, arguments| of_double(workspace, arguments, f64::ln)),
    function("LOG10", 1..=1, |workspace, arguments| of_double(workspace, arguments, f64::log10)),
    function("SIN", 1..=1, |workspace, arguments| of_double(workspace, arguments, f64::sin)),
    function("COS", 1..=1, |workspace, arguments| of_double(workspace, arguments, f64::cos)),
    function("TAN", 1..=1, |workspace, arguments| of_double(workspace, arguments, f64::tan)),
    function("COT", 1..=1, |workspace, arguments| of_double(workspace, arguments, |angle| 1.0 / angle.tan())),
    function("ASIN", 1..=1, |workspace, arguments| of_double(workspace, arguments, f64::asin)),
    function("ACOS", 1..=1, |workspace, arguments| of_double(workspace, arguments, f64::acos)),
    function("ATAN", 1..=1, |workspace, arguments| of_double(workspace, arguments, f64::atan)),
    function("DEGREES", 1..=1, |workspace, arguments| of_double(workspace, arguments, f64::to_degrees)),
    function("RADIANS", 1..=1, |workspace, arguments| of_double(workspace, arguments, f64::to_radians)),
    function("POWER", 2..=2, |workspace, arguments| of_doubles(workspace, arguments, f64::powf)),
    function("ATAN2", 2..=2, |workspace, arguments| of_doubles(workspace, arguments, f64::atan2)),
    function("PI", 0..=0, |_, _| Ok(Value::Double(std::f64::consts::PI))),
    function("RAND", 0..=0, |_, _| Ok(Value::Double(fastrand::f64()))),
    function("RAND_INTEGER", 1..=1, |workspace, arguments| {
        match or_null!(read_integer(workspace.arena, arguments[0])) {
            bound @ 1.. => Ok(Value::Long(fastrand::i64(0..bound))),
            _ => fail!("RAND_INTEGER needs a positive bound"),
        }
    }),
];

fn absolute(workspace: &mut Workspace, arguments: &[Value]) -> Result<Value> {
    let number = or_null!(Number::read(workspace.arena, arguments[0]));
    let factor = Number::Integer(if number.sign().is_lt() { -1 } else { 1 });
    number.apply(Arithmetic::Multiply, &factor)?.store(workspace)
}

fn round(workspace: &mut Workspace, arguments: &[Value], mode: RoundingMode) -> Result<Value> {
    let scale = or_null!(read_integer(workspace.arena, arguments.get(1).copied().unwrap_or(Value::Int(0))));
    or_null!(Number::read(workspace.arena, arguments[0])).round(scale, mode)?.store(workspace)
}

fn of_double(workspace: &mut Workspace, arguments: &[Value], compute: fn(f64) -> f64) -> Result<Value> {
    Number::finite(compute(or_null!(Number::read(workspace.arena, arguments[0])).to_double()))?.store(workspace)
}

fn of_doubles(workspace: &mut Workspace, arguments: &[Value], compute: fn(f64, f64) -> f64) -> Result<Value> {
    let a = or_null!(Number::read(workspace.arena, arguments[0]));
    let b = or_null!(Number::read(workspace.arena, arguments[1]));
    Number::finite(compute(a.to_double(), b.to_double()))?.store(workspace)
}
