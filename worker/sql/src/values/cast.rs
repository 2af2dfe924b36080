use bstr::ByteSlice;
use weirline_record::{Arena, Span, Value};

use super::{Moment, MomentKind, Number, Workspace};
use crate::error::{Error, Result, excerpt, fail};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Boolean,
    Integer {
        bits: u32,
    },
    /// Precision and scale.
    Decimal(Option<(u16, u16)>),
    Real,
    Double,
    /// At most so many characters.
    Varchar(Option<usize>),
    /// Exactly so many.
    Char(usize),
    Binary,
    /// With the number of digits that its seconds keep.
    Moment(MomentKind, u32),
}

pub fn cast(workspace: &mut Workspace, value: Value, to: Type) -> Result<Value> {
    let arena = &*workspace.arena;
    let out_of_range = |name: &str| Error::new(format!("{} does not fit {name}", excerpt(arena.to_text(value))));
    let result = match (to, value) {
        (_, Value::Null) => None,
        (Type::Boolean, _) if value.is_number() => {
            Number::read(arena, value)?.map(|number| Value::Bool(number.sign().is_ne()))
        }
        (Type::Boolean, _) => read_flag(arena, value)?.map(Value::Bool),
        (Type::Integer { bits }, _) => match to_number(arena, value)? {
            Some(Number::Small(..)) if matches!(value, Value::Text(_)) => {
                return Err(Error::unreadable(arena, value, "an integer"));
            }
            Some(number) => {
                let fitting = number.to_integer().filter(|integer| matches!(integer >> (bits - 1), 0 | -1));
                let integer = fitting.ok_or_else(|| out_of_range(&format!("an integer of {bits} bits")))?;
                Some(if bits <= 32 { Value::Int(integer as i32) } else { Value::Long(integer) })
            }
            None => None,
        },
        (Type::Decimal(size), _) => {
            let Some(number) = to_number(arena, value)? else { return Ok(Value::Null) };
            let decimal = match size {
                None => number.into_exact()?,
                Some((precision, scale)) => number
                    .fit(precision, scale)?
                    .ok_or_else(|| out_of_range(&format!("DECIMAL({precision}, {scale})")))?,
            };
            Some(decimal.store(workspace)?)
        }
        (Type::Double, Value::Double(_)) | (Type::Real, Value::Float(_)) => Some(value),
        (Type::Double | Type::Real, _) => match to_number(arena, value)?.map(|number| number.to_double()) {
            Some(double) if to == Type::Double && double.is_finite() => Some(Value::Double(double)),
            Some(double) if (double as f32).is_finite() => Some(Value::Float(double as f32)),
            Some(_) => return Err(out_of_range("a floating-point number")),
            None => None,
        },
        (Type::Varchar(None), _) => Some(Value::Text(read_text(workspace, value)?)),
        (Type::Varchar(Some(length)) | Type::Char(length), _) => {
            let span = read_text(workspace, value)?;
            let text = workspace.arena.bytes(span);
            let (count, end) =
                text.char_indices().take(length).fold((0, 0), |(count, _), (_, end, _)| (count + 1, end));
            if count == length || matches!(to, Type::Varchar(_)) {
                return Ok(Value::Text(span.slice(0..end)));
            }
            workspace.check_room(length - count)?;
            let padded = [text, &b" ".repeat(length - count)].concat();
            Some(workspace.text(&padded)?)
        }
        (Type::Binary, Value::Text(span) | Value::Bytes(span)) => Some(Value::Bytes(span)),
        (Type::Binary, _) => return Err(Error::unreadable(arena, value, "bytes")),
        (Type::Moment(kind, digits), _) => {
            let moment = match kind {
                MomentKind::Timestamp if value.is_number() => read_integer(arena, value)?.map(Moment::from_millis),
                _ => Moment::read(arena, value)?,
            };
            moment.map(|moment| moment.convert(kind, digits)?.to_value()).transpose()?
        }
    };
    Ok(result.unwrap_or_default())
}

/// A timestamp is its milliseconds since 1970.
fn to_number(arena: &Arena, value: Value) -> Result<Option<Number>> {
    match value {
        Value::Timestamp(..) | Value::LocalTimestamp(..) => {
            Ok(Moment::read(arena, value)?.map(|moment| Number::Integer(moment.millis())))
        }
        _ => Number::read(arena, value),
    }
}

/// `None` for null and for blank text.
#[inline]
pub fn read_flag(arena: &Arena, value: Value) -> Result<Option<bool>> {
    match value {
        Value::Bool(flag) => Ok(Some(flag)),
        Value::Null => Ok(None),
        Value::Text(span) => match arena.bytes(span).trim_ascii() {
            [] => Ok(None),
            text if text.eq_ignore_ascii_case(b"true") => Ok(Some(true)),
            text if text.eq_ignore_ascii_case(b"false") => Ok(Some(false)),
            _ => Err(Error::unreadable(arena, value, "a boolean")),
        },
        _ => Err(Error::unreadable(arena, value, "a boolean")),
    }
}

/// A count or a position. A fraction is dropped.
pub fn read_integer(arena: &Arena, value: Value) -> Result<Option<i64>> {
    let Some(number) = Number::read(arena, value)? else { return Ok(None) };
    match number.to_integer() {
        None => fail!("{} does not fit an integer of 64 bits", excerpt(arena.to_text(value))),
        integer => Ok(integer),
    }
}

/// For a value other than null. Scalars are spelt as Calcite spells them, and containers as JSON.
pub fn read_text(workspace: &mut Workspace, value: Value) -> Result<Span> {
    let arena = &*workspace.arena;
    let text = match value {
        Value::Text(span) | Value::Number(span) | Value::Bytes(span) => return Ok(span),
        Value::Bool(flag) => if flag { "TRUE" } else { "FALSE" }.into(),
        Value::Float(number) => number.to_string().into(),
        Value::Double(number) => number.to_string().into(),
        Value::Date(_) | Value::Time(..) | Value::Timestamp(..) | Value::LocalTimestamp(..) => {
            Moment::read(arena, value)?.map(Moment::to_text).transpose()?.unwrap_or_default().into()
        }
        _ => arena.to_text(value).into_owned(),
    };
    workspace.spend(text.len())?;
    Ok(workspace.arena.store(&text))
}
