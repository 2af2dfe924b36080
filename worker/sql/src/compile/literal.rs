//! Constants and the names of types.

use sqlparser::ast::{self, CharacterLength, DataType, ExactNumberInfo, TimezoneInfo};
use weirline_record::{Arena, Value};

use super::{Compiler, intern, quote};
use crate::error::{Error, Result, fail};
use crate::tree::{Constant, Expr};
use crate::values::{MomentKind, Number, Type, Workspace, cast};

const MAX_PRECISION: u64 = 1000;

impl Compiler<'_> {
    pub(super) fn literal(&mut self, value: &ast::Value) -> Result<Expr> {
        match value {
            ast::Value::Null => Ok(Expr::Literal(Value::Null)),
            ast::Value::Boolean(flag) => Ok(Expr::Literal(Value::Bool(*flag))),
            ast::Value::Number(digits, false) => self.number(digits),
            ast::Value::HexStringLiteral(digits) => {
                let byte = |pair: &[u8]| {
                    Some((char::from(pair[0]).to_digit(16)? * 16 + char::from(*pair.get(1)?).to_digit(16)?) as u8)
                };
                let bytes = digits.as_bytes().chunks(2).map(byte).collect::<Option<_>>();
                self.constant(Constant::Bytes(
                    bytes.ok_or_else(|| Error::new(format!("{} is not hexadecimal", quote(value))))?,
                ))
            }
            _ => self.constant(Constant::Text(text_of(value).ok_or_else(|| Error::unsupported(quote(value)))?.into())),
        }
    }

    /// With an exponent it is a double.
    pub(super) fn number(&mut self, digits: &str) -> Result<Expr> {
        Ok(Expr::Literal(match Number::parse(digits.as_bytes())? {
            None => fail!("{} is not a number", quote(digits)),
            Some(number) if digits.contains(['e', 'E']) => {
                Value::Double(Number::finite(number.to_double())?.to_double())
            }
            Some(Number::Integer(integer)) => i32::try_from(integer).map_or(Value::Long(integer), Value::Int),
            Some(Number::Small(unscaled, scale)) => Value::Decimal { unscaled, scale },
            Some(number) => return self.constant(Constant::Number(number.to_decimal()?.to_plain_string())),
        }))
    }

    pub(super) fn constant(&mut self, constant: Constant) -> Result<Expr> {
        self.count_nodes(constant.bytes().len() / 64)?;
        intern(&mut self.constant_places, &mut self.tables.constants, constant, |constant| Ok(constant.clone()))
            .map(Expr::Constant)
    }
}

pub fn text(expr: &ast::Expr) -> Option<&str> {
    if let ast::Expr::Value(value) = expr { text_of(&value.value) } else { None }
}

fn text_of(value: &ast::Value) -> Option<&str> {
    use ast::Value::*;
    match value {
        SingleQuotedString(text) | NationalStringLiteral(text) | UnicodeStringLiteral(text) => Some(text),
        _ => None,
    }
}

pub fn count(expr: &ast::Expr, clause: &str) -> Result<usize> {
    if let ast::Expr::Value(value) = expr
        && let ast::Value::Number(digits, false) = &value.value
        && let Ok(count) = digits.parse::<isize>()
    {
        return Ok(count as usize);
    }
    fail!("{clause} needs a whole number, not {}", quote(expr))
}

/// `DATE '2024-02-29'` and the like.
pub fn moment(typed: &ast::TypedString) -> Result<Expr> {
    let ast::TypedString { data_type: name, value, uses_odbc_syntax: _ } = typed;
    let (Some(text), Ok(to @ Type::Moment(..))) = (text_of(&value.value), data_type(name)) else {
        return Err(Error::unsupported(quote(typed)));
    };
    let mut arena = Arena::default();
    let text = arena.text(text);
    cast(&mut Workspace::new(&mut arena, 1), text, to).map(Expr::Literal)
}

pub fn data_type(name: &DataType) -> Result<Type> {
    use DataType::*;
    let characters = |length: &Option<CharacterLength>| match length {
        None => Ok(None),
        Some(CharacterLength::IntegerLength { length, unit: None }) => Ok(Some(*length as usize)),
        Some(_) => Err(Error::unsupported(format_args!("the type {}", quote(name)))),
    };
    let moment = |kind, digits: &Option<u64>| Type::Moment(kind, digits.unwrap_or(9).min(9) as u32);
    Ok(match name {
        Boolean => Type::Boolean,
        TinyInt(None) => Type::Integer { bits: 8 },
        SmallInt(None) => Type::Integer { bits: 16 },
        Int(None) | Integer(None) => Type::Integer { bits: 32 },
        BigInt(None) => Type::Integer { bits: 64 },
        Decimal(size) | Numeric(size) | Dec(size) => Type::Decimal(match *size {
            ExactNumberInfo::None => None,
            ExactNumberInfo::Precision(precision @ 1..=MAX_PRECISION) => Some((precision as u16, 0)),
            ExactNumberInfo::PrecisionAndScale(precision @ 1..=MAX_PRECISION, scale @ 0..)
                if scale as u64 <= precision =>
            {
                Some((precision as u16, scale as u16))
            }
            _ => fail!("{} needs a precision from 1 to {MAX_PRECISION}, and a scale within it", quote(name)),
        }),
        Real => Type::Real,
        Float(ExactNumberInfo::None) | Double(ExactNumberInfo::None) | DoublePrecision => Type::Double,
        Varchar(length) | CharacterVarying(length) | CharVarying(length) => Type::Varchar(characters(length)?),
        Char(length) | Character(length) => Type::Char(characters(length)?.unwrap_or(1)),
        Varbinary(None) => Type::Binary,
        Date => Type::Moment(MomentKind::Date, 0),
        Time(digits, TimezoneInfo::None | TimezoneInfo::WithoutTimeZone) => moment(MomentKind::Time, digits),
        Timestamp(digits, _) => moment(MomentKind::Timestamp, digits),
        _ => return Err(Error::unsupported(format_args!("the type {}", quote(name)))),
    })
}
