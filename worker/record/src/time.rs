//! Dates and times as ISO 8601 text, spelt as Java's `Instant` spells them.
//!
//! A value outside the years 0 to 9999 is written as its plain count, which the Avro writer takes back.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use crate::TimeUnit;
use crate::text::write_integer;

pub(crate) const NANOS_PER_DAY: i64 = 86_400 * NANOS_PER_SECOND;
const NANOS_PER_SECOND: i64 = 1_000_000_000;
const EPOCH: Date = Date::constant(1970, 1, 1);

fn date_of(days: i64) -> Option<Date> {
    // `Timestamp` is the quicker way, but ends a day before `Date` does.
    let seconds = days.checked_mul(86_400)?;
    let date = match Timestamp::from_second(seconds) {
        Ok(midnight) => Offset::UTC.to_datetime(midnight).date(),
        Err(_) => EPOCH.checked_add(SignedDuration::from_secs(seconds)).ok()?,
    };
    (date.year() >= 0).then_some(date)
}

#[inline]
fn digits<const N: usize>(mut number: u32) -> [u8; N] {
    let mut digits = [b'0'; N];
    for digit in digits.iter_mut().rev() {
        *digit += (number % 10) as u8;
        number /= 10;
    }
    digits
}

fn push_date(date: Date, out: &mut Vec<u8>) {
    let mut text = *b"0000-00-00";
    text[..4].copy_from_slice(&digits::<4>(date.year() as u32));
    text[5..7].copy_from_slice(&digits::<2>(date.month() as u32));
    text[8..].copy_from_slice(&digits::<2>(date.day() as u32));
    out.extend_from_slice(&text);
}

fn push_time(nanos_of_day: i64, out: &mut Vec<u8>) {
    let (seconds, nanos) = ((nanos_of_day / NANOS_PER_SECOND) as u32, (nanos_of_day % NANOS_PER_SECOND) as u32);
    let mut text = *b"00:00:00.000000000";
    text[..2].copy_from_slice(&digits::<2>(seconds / 3600));
    text[3..5].copy_from_slice(&digits::<2>(seconds / 60 % 60));
    text[6..8].copy_from_slice(&digits::<2>(seconds % 60));
    text[9..].copy_from_slice(&digits::<9>(nanos));
    let unused = match nanos {
        0 => 10,
        _ if nanos % 1_000_000 == 0 => 6,
        _ if nanos % 1_000 == 0 => 3,
        _ => 0,
    };
    out.extend_from_slice(&text);
    out.truncate(out.len() - unused);
}

pub(crate) fn write_date(days: i32, out: &mut Vec<u8>) {
    match date_of(days.into()) {
        Some(date) => push_date(date, out),
        None => write_integer(days.into(), out),
    }
}

pub(crate) fn write_time(ticks: i64, unit: TimeUnit, out: &mut Vec<u8>) {
    match ticks.checked_mul(unit.nanos()).filter(|nanos| (0..NANOS_PER_DAY).contains(nanos)) {
        Some(nanos) => push_time(nanos, out),
        None => write_integer(ticks, out),
    }
}

pub(crate) fn write_timestamp(ticks: i64, unit: TimeUnit, zone: &[u8], out: &mut Vec<u8>) {
    let ticks_per_day = NANOS_PER_DAY / unit.nanos();
    let Some(date) = date_of(ticks.div_euclid(ticks_per_day)) else {
        return write_integer(ticks, out);
    };
    push_date(date, out);
    out.push(b'T');
    push_time(ticks.rem_euclid(ticks_per_day) * unit.nanos(), out);
    out.extend_from_slice(zone);
}

/// Nanoseconds since 1970. Text without an offset is in UTC, and a date alone is its midnight.
pub(crate) fn parse_timestamp(text: &[u8]) -> Option<i128> {
    let pieces = jiff::fmt::temporal::Pieces::parse(text).ok()?;
    if pieces.offset().is_none() && pieces.time_zone_annotation().is_some() {
        return None;
    }
    let civil = DateTime::from_parts(pieces.date(), pieces.time().unwrap_or(Time::MIN));
    let offset = pieces.to_numeric_offset().unwrap_or(Offset::UTC);
    Some(civil.duration_since(EPOCH.into()).as_nanos() - i128::from(offset.seconds()) * i128::from(NANOS_PER_SECOND))
}

/// Nanoseconds since midnight.
pub(crate) fn parse_time(text: &[u8]) -> Option<i128> {
    // The parser would also take a date or an offset, and drop it.
    if !text.iter().all(|byte| byte.is_ascii_digit() || b":.".contains(byte)) {
        return None;
    }
    let time: Time = str::from_utf8(text).ok()?.parse().ok()?;
    Some(time.duration_since(Time::MIN).as_nanos())
}
