use std::cmp::Ordering;

use weirline_record::{Arena, Span, Value};

use super::{Moment, MomentKind, Number, read_flag};
use crate::error::{Error, Result, fail};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    #[inline]
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Comparison::Equal => ordering.is_eq(),
            Comparison::NotEqual => ordering.is_ne(),
            Comparison::Less => ordering.is_lt(),
            Comparison::LessOrEqual => ordering.is_le(),
            Comparison::Greater => ordering.is_gt(),
            Comparison::GreaterOrEqual => ordering.is_ge(),
        }
    }
}

/// Values that have one total order among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Flag,
    Exact,
    Double,
    Text,
    Bytes,
    Instant,
    TimeOfDay,
}

impl Class {
    /// `None` for null.
    #[inline]
    pub fn of(value: Value) -> Result<Option<Class>> {
        Ok(Some(match value {
            Value::Null => return Ok(None),
            Value::Bool(_) => Class::Flag,
            Value::Int(_) | Value::Long(_) | Value::Decimal { .. } | Value::Number(_) => Class::Exact,
            Value::Float(_) | Value::Double(_) => Class::Double,
            Value::Text(_) => Class::Text,
            Value::Bytes(_) => Class::Bytes,
            Value::Date(_) | Value::Timestamp(..) | Value::LocalTimestamp(..) => Class::Instant,
            Value::Time(..) => Class::TimeOfDay,
            Value::Array(_) | Value::Object(_) => fail!("cannot compare {}", value.kind()),
        }))
    }

    /// The class in which both compare. Text gives way to any other.
    #[inline]
    pub fn common(self, other: Class) -> Result<Class> {
        match (self, other) {
            _ if self == other => Ok(self),
            (Class::Text, class) | (class, Class::Text) => Ok(class),
            (Class::Exact, Class::Double) | (Class::Double, Class::Exact) => Ok(Class::Double),
            _ => fail!("cannot compare {} with {}", self.name(), other.name()),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Class::Flag => "a boolean",
            Class::Exact | Class::Double => "a number",
            Class::Text => "text",
            Class::Bytes => "bytes",
            Class::Instant => "a date or a timestamp",
            Class::TimeOfDay => "a time",
        }
    }
}

/// A value as read for one class.
#[derive(Clone, Debug)]
pub enum Comparable {
    Number(Number),
    Bytes(Span),
    Count(i128),
}

impl Comparable {
    /// `None` for null, and for blank text that is read as anything else.
    pub fn read(arena: &Arena, value: Value, class: Class) -> Result<Option<Comparable>> {
        Ok(match (class, value) {
            (_, Value::Null) => None,
            (Class::Text | Class::Bytes, Value::Text(span) | Value::Bytes(span)) => Some(Comparable::Bytes(span)),
            (Class::Text | Class::Bytes, _) => return Err(Error::unreadable(arena, value, class.name())),
            (Class::Flag, _) => read_flag(arena, value)?.map(|flag| Comparable::Count(flag.into())),
            (Class::Exact, _) => Number::read(arena, value)?.map(Comparable::Number),
            (Class::Double, _) => {
                Number::read(arena, value)?.map(|number| Comparable::Number(Number::Double(number.to_double())))
            }
            (Class::Instant | Class::TimeOfDay, _) => match Moment::read(arena, value)? {
                Some(moment) if (moment.kind == MomentKind::Time) != (class == Class::TimeOfDay) => {
                    return Err(Error::unreadable(arena, value, class.name()));
                }
                moment => moment.map(|moment| Comparable::Count(moment.nanos)),
            },
        })
    }

    /// For two of the same class.
    #[inline]
    pub fn compare(&self, other: &Comparable, arena: &Arena) -> Ordering {
        match (self, other) {
            (Comparable::Number(a), Comparable::Number(b)) => a.compare(b),
            (Comparable::Bytes(a), Comparable::Bytes(b)) => arena.bytes(*a).cmp(arena.bytes(*b)),
            (Comparable::Count(a), Comparable::Count(b)) => a.cmp(b),
            _ => unreachable!("one class has one form"),
        }
    }
}

/// `None` if either is null.
#[inline]
pub fn compare(arena: &Arena, a: Value, b: Value) -> Result<Option<Ordering>> {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => Ok(Some(arena.bytes(a).cmp(arena.bytes(b)))),
        (Value::Null, _) | (_, Value::Null) => Ok(None),
        _ if a.is_number() && (b.is_number() || matches!(b, Value::Text(_)))
            || b.is_number() && matches!(a, Value::Text(_)) =>
        {
            Ok(Number::read(arena, a)?.zip(Number::read(arena, b)?).map(|(a, b)| a.compare(&b)))
        }
        _ => compare_in_common_class(arena, a, b),
    }
}

fn compare_in_common_class(arena: &Arena, a: Value, b: Value) -> Result<Option<Ordering>> {
    let Some((a_class, b_class)) = Class::of(a)?.zip(Class::of(b)?) else { return Ok(None) };
    let class = a_class.common(b_class)?;
    let pair = Comparable::read(arena, a, class)?.zip(Comparable::read(arena, b, class)?);
    Ok(pair.map(|(a, b)| a.compare(&b, arena)))
}
