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

#[inline]
fn date_of(days: i64) -> Option<Date> {
    // `Timestamp` is the quicker way, but ends a day before `Date` does.
    let seconds = days.checked_mul(86_400)?;
    let date = match Timestamp::from_second(seconds) {
        Ok(midnight) => Offset::UTC.to_datetime(midnight).date(),
        Err(_) => EPOCH.checked_add(SignedDuration::from_secs(seconds)).ok()?,
    };
    (date.year() >= 0).then_some(date)
}

/// Fills in `text` from its end, two digits at a time.
#[inline(always)]
fn put_digits(text: &mut [u8], mut number: u32) {
    const PAIRS: [[u8; 2]; 100] = {
        let (mut pairs, mut at) = ([[0; 2]; 100], 0);
        while at < 100 {
            pairs[at as usize] = [b'0' + at / 10, b'0' + at % 10];
            at += 1;
        }
        pairs
    };
    let (odd, pairs) = text.as_rchunks_mut();
    for pair in pairs.iter_mut().rev() {
        *pair = PAIRS[(number % 100) as usize];
        number /= 100;
    }
    odd.fill(b'0' + number as u8);
}

/// Appends the pattern, to be filled in where it lies.
#[inline(always)]
fn push_pattern<'a, const N: usize>(pattern: &[u8; N], out: &'a mut Vec<u8>) -> &'a mut [u8; N] {
    out.extend_from_slice(pattern);
    out.last_chunk_mut().expect("it has just been appended")
}

#[inline]
fn push_date(date: Date, out: &mut Vec<u8>) {
    let text = push_pattern(b"0000-00-00", out);
    put_digits(&mut text[..4], date.year() as u32);
    put_digits(&mut text[5..7], date.month() as u32);
    put_digits(&mut text[8..], date.day() as u32);
}

#[inline]
fn push_time(seconds: u32, nanos: u32, out: &mut Vec<u8>) {
    let text = push_pattern(b"00:00:00.000000000", out);
    put_digits(&mut text[..2], seconds / 3600);
    put_digits(&mut text[3..5], seconds / 60 % 60);
    put_digits(&mut text[6..8], seconds % 60);
    let (millis, micros) = (nanos / 1_000_000, nanos / 1_000);
    let (digits, fraction) = match nanos {
        0 => return out.truncate(out.len() - 10),
        _ if millis * 1_000_000 == nanos => (3, millis * 1_000),
        _ if micros * 1_000 == nanos => (6, micros),
        _ => return put_digits(&mut text[9..], nanos),
    };
    put_digits(&mut text[9..15], fraction);
    out.truncate(out.len() - 9 + digits);
}

/// Seconds and nanoseconds. Each arm divides by a constant, which is several times faster.
#[inline]
fn split(ticks: i64, unit: TimeUnit) -> (i64, u32) {
    let in_units_of = |nanos: i64| {
        (ticks.div_euclid(NANOS_PER_SECOND / nanos), (ticks.rem_euclid(NANOS_PER_SECOND / nanos) * nanos) as u32)
    };
    match unit {
        TimeUnit::Millis => in_units_of(1_000_000),
        TimeUnit::Micros => in_units_of(1_000),
        TimeUnit::Nanos => in_units_of(1),
    }
}

pub(crate) fn write_date(days: i32, out: &mut Vec<u8>) {
    match date_of(days.into()) {
        Some(date) => push_date(date, out),
        None => write_integer(days.into(), out),
    }
}

pub(crate) fn write_time(ticks: i64, unit: TimeUnit, out: &mut Vec<u8>) {
    match split(ticks, unit) {
        (seconds @ 0..86_400, nanos) => push_time(seconds as u32, nanos, out),
        _ => write_integer(ticks, out),
    }
}

#[inline]
pub(crate) fn write_timestamp(ticks: i64, unit: TimeUnit, zone: Option<u8>, out: &mut Vec<u8>) {
    let (seconds, nanos) = split(ticks, unit);
    let Some(date) = date_of(seconds.div_euclid(86_400)) else {
        return write_integer(ticks, out);
    };
    push_date(date, out);
    out.push(b'T');
    push_time(seconds.rem_euclid(86_400) as u32, nanos, out);
    out.extend(zone);
}

/// Nanoseconds since 1970, for the one spelling that programs use, in a tenth of the time of the general parser.
#[inline]
pub(crate) fn parse_rfc3339(text: &[u8]) -> Option<i64> {
    let pair = |tens: u8, ones: u8| {
        (tens.is_ascii_digit() & ones.is_ascii_digit()).then(|| ((tens - b'0') * 10 + ones - b'0') as i8)
    };
    let (&[y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2, b'T', h1, h2, b':', n1, n2, b':', s1, s2], rest) =
        text.split_first_chunk()?
    else {
        return None;
    };
    let (fraction, offset_minutes) = match *rest {
        [ref fraction @ .., b'Z'] => (fraction, 0),
        [ref fraction @ .., sign @ (b'+' | b'-'), h1, h2, b':', n1 @ ..=b'5', n2] => {
            let minutes = i64::from(pair(h1, h2).filter(|&hours| hours < 24)?) * 60 + i64::from(pair(n1, n2)?);
            (fraction, if sign == b'-' { -minutes } else { minutes })
        }
        _ => return None,
    };
    let nanos = match fraction {
        [] => 0,
        [b'.', digits @ ..] if (1..10).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit) => {
            const SCALES: [i64; 10] = [0, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1];
            digits.iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0')) * SCALES[digits.len()]
        }
        _ => return None,
    };
    let year = i16::from(pair(y1, y2)?) * 100 + i16::from(pair(y3, y4)?);
    let civil =
        DateTime::new(year, pair(m1, m2)?, pair(d1, d2)?, pair(h1, h2)?, pair(n1, n2)?, pair(s1, s2)?, 0).ok()?;
    (Offset::UTC.to_timestamp(civil).ok()?.as_second() - offset_minutes * 60)
        .checked_mul(NANOS_PER_SECOND)?
        .checked_add(nanos)
}

/// Nanoseconds since 1970. Text without an offset is in UTC, and a date alone is its midnight.
pub(crate) fn parse_timestamp(text: &[u8]) -> Option<i128> {
    parse_rfc3339(text).map(i128::from).or_else(|| parse_iso8601(text))
}

fn parse_iso8601(text: &[u8]) -> Option<i128> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_parser_agrees_with_the_general_one() {
        let mut random = fastrand::Rng::with_seed(9);
        let originals = ["2024-02-29T23:59:59.123456789-11:30", "1969-12-31T00:00:00Z", "2027-01-02T09:30:02.5Z"];
        let agreed = (0..50_000).filter(|_| {
            let mut text = random.choice(originals).unwrap().as_bytes().to_vec();
            let at = random.usize(..text.len());
            text[at] = *random.choice(b"0123456789+-:.TZ ").unwrap();
            let quick = parse_rfc3339(&text).map(i128::from);
            assert!(quick.is_none() || quick == parse_iso8601(&text), "{}", text.escape_ascii());
            quick.is_some()
        });
        assert!(agreed.count() > 10_000);
    }
}
