//! Dates, which count milliseconds, and instants, which count nanoseconds.

use std::borrow::Cow;

use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use weirline_java::DatePattern;

use super::{Apply, Arguments, Compile, EvaluationError, Fallible, Function, Outcome, Value, condition, function};
use crate::language::time::{NANOS_PER_MILLI, millis, out_of_range};
use crate::text::trim;

pub(super) static FUNCTIONS: &[Function] = &[
    patterned(function("toDate", 0..=2, |subject, arguments| date(read(subject, arguments)?))),
    patterned(function("toInstant", 0..=2, |subject, arguments| instant(read(subject, arguments)?))),
    patterned(function("format", 1..=2, format)),
    patterned(function("formatInstant", 1..=2, format)),
    patterned(condition("isValidDate", 1..=2, |subject, arguments| {
        let (pattern, text) = (arguments.compiled::<DatePattern>(0)?, subject.text());
        Ok(pattern.is_valid(&text[trim(&text)], &*zone(arguments)?).into())
    })),
    condition("isValidInstant", 0..=0, |subject, _| Ok(subject.is_instant().into())),
    function("toMicros", 0..=0, |subject, _| count(subject, 1000)),
    function("toNanos", 0..=0, |subject, _| count(subject, 1)),
    shifting("plusDuration", |subject, arguments| date(shift(subject, arguments, 1)?)),
    shifting("minusDuration", |subject, arguments| date(shift(subject, arguments, -1)?)),
    shifting("plusInstantDuration", |subject, arguments| instant(shift(subject, arguments, 1)?)),
    shifting("minusInstantDuration", |subject, arguments| instant(shift(subject, arguments, -1)?)),
];

const fn patterned(function: Function) -> Function {
    function.compiling::<DatePattern>(0).compiling::<TimeZone>(1)
}

const fn shifting(name: &'static str, apply: Apply) -> Function {
    function(name, 1..=2, apply).compiling::<Span>(0).compiling::<TimeZone>(1)
}

fn zone<'a>(arguments: Arguments<'a, '_>) -> Fallible<Cow<'a, TimeZone>> {
    Ok(arguments.optional(1)?.unwrap_or(Cow::Owned(TimeZone::UTC)))
}

fn date<'a>(nanos: Option<i128>) -> Outcome<'a> {
    Ok(nanos.map(millis).transpose()?.map(Value::Date).into())
}

fn instant<'a>(nanos: Option<i128>) -> Outcome<'a> {
    Ok(nanos.map(Value::Instant).into())
}

/// Only text is read by the pattern. Without one, text must be a number.
fn read(subject: Value, arguments: Arguments) -> Fallible<Option<i128>> {
    match &subject {
        Value::Text(_) if arguments.count() == 0 => Ok(subject.whole()?.map(|it| i128::from(it) * NANOS_PER_MILLI)),
        Value::Text(text) => Ok(Some(arguments.compiled::<DatePattern>(0)?.read_nanos(text, &*zone(arguments)?)?)),
        _ => subject.nanos(),
    }
}

fn format<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>) -> Outcome<'a> {
    let Some(nanos) = subject.nanos()? else { return Ok(Value::Null) };
    let mut text = Vec::new();
    arguments.compiled::<DatePattern>(0)?.write_nanos(nanos, &*zone(arguments)?, &mut text);
    Ok(text.into())
}

fn count<'a>(subject: Value, unit_nanos: i128) -> Outcome<'a> {
    let count = subject.nanos()?.map(|nanos| i64::try_from(nanos.div_euclid(unit_nanos)));
    Ok(count.transpose().map_err(|_| out_of_range())?.into())
}

/// Days and longer units follow the calendar of the zone.
fn shift(subject: Value, arguments: Arguments, sign: i8) -> Fallible<Option<i128>> {
    let Some(nanos) = subject.nanos()? else { return Ok(None) };
    let (span, zone) = (*arguments.compiled::<Span>(0)?, zone(arguments)?.into_owned());
    let start = Timestamp::from_millisecond(millis(nanos)?).map_err(|_| out_of_range())?.to_zoned(zone);
    let end = start.checked_add(if sign < 0 { -span } else { span }).map_err(|_| out_of_range())?;
    Ok(Some(end.timestamp().as_nanosecond() + nanos.rem_euclid(NANOS_PER_MILLI)))
}

/// `3 months`.
impl Compile for Span {
    fn compile(text: &str) -> Fallible<Span> {
        let span = text.trim().split_once(char::is_whitespace).and_then(|(amount, unit)| {
            let (amount, unit): (i64, _) = (amount.parse().ok()?, unit.trim_start().to_ascii_lowercase());
            let of_unit = match unit.strip_suffix('s').unwrap_or(&unit) {
                "nanosecond" => Span::try_nanoseconds,
                "microsecond" => Span::try_microseconds,
                "millisecond" => Span::try_milliseconds,
                "second" => Span::try_seconds,
                "minute" => Span::try_minutes,
                "hour" => Span::try_hours,
                "day" => Span::try_days,
                "week" => Span::try_weeks,
                "month" => Span::try_months,
                "year" => Span::try_years,
                _ => return None,
            };
            of_unit(Span::new(), amount).ok()
        });
        span.ok_or_else(|| EvaluationError(format!("`{text:.80}` is not a duration such as `3 months`")))
    }
}
