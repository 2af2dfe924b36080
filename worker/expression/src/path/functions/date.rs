//! Reads and writes dates. As in NiFi, a value or a pattern that does not suit leaves the value as it is.

use jiff::tz::TimeZone;
use weirline_java::{DatePattern, time_zone};
use weirline_record::{TimeUnit, Value};

use super::Call;
use super::function::{Function, Setting, function, setting};
use crate::fields::Outcome;
use crate::path::convert::{NANOS_PER_MILLI, epoch_nanos, whole_of};
use crate::path::evaluate::Fields;

pub(super) static FUNCTIONS: &[Function] = &[
    function("toDate", 2..=3, |call| convert(call, read)).with(&[setting::<DatePattern, 1>, setting::<TimeZone, 2>]),
    function("format", 2..=3, |call| convert(call, write)).with(&[setting::<DatePattern, 1>, setting::<TimeZone, 2>]),
];

impl Setting for DatePattern {
    fn compile(text: &str) -> Outcome<Option<DatePattern>> {
        Ok(DatePattern::parse(text).ok().filter(|_| !text.is_empty()))
    }
}

impl Setting for TimeZone {
    fn compile(text: &str) -> Outcome<Option<TimeZone>> {
        Ok((!text.is_empty()).then(|| time_zone(text)).transpose()?)
    }
}

type Convert = fn(&mut Call, Value, &DatePattern, &TimeZone) -> Outcome<Value>;

fn convert(call: &mut Call, convert: Convert) -> Outcome<Fields> {
    let (pattern, zone) = (call.setting::<DatePattern>(1)?, call.setting::<TimeZone>(2)?);
    call.map_present(|call, value| {
        call.run.budget.read(value)?;
        let Some(pattern) = &pattern else { return Ok(value) };
        convert(call, value, pattern, zone.as_deref().unwrap_or(&TimeZone::UTC))
    })
}

fn read(call: &mut Call, value: Value, pattern: &DatePattern, zone: &TimeZone) -> Outcome<Value> {
    let Value::Text(text) = value else { return Ok(value) };
    let nanos = pattern.read_nanos(call.bytes(text), zone).ok();
    let millis = nanos.and_then(|nanos| i64::try_from(nanos.div_euclid(NANOS_PER_MILLI)).ok());
    Ok(millis.map_or(value, |millis| Value::Timestamp(TimeUnit::Millis, millis)))
}

fn write(call: &mut Call, value: Value, pattern: &DatePattern, zone: &TimeZone) -> Outcome<Value> {
    let millis = value.is_number().then(|| whole_of(call.run.arena, value)).flatten();
    let nanos = epoch_nanos(value).or(millis.map(|millis| i128::from(millis) * NANOS_PER_MILLI));
    let (Some(nanos), mut text) = (nanos, Vec::new()) else { return Ok(value) };
    pattern.write_nanos(nanos, zone, &mut text);
    call.make_text(&text)
}
