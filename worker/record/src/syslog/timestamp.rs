//! The ways in which syslog spells a time.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};

use crate::{TimeUnit, Value, time};

const MONTHS: [&[u8]; 12] =
    [b"jan", b"feb", b"mar", b"apr", b"may", b"jun", b"jul", b"aug", b"sep", b"oct", b"nov", b"dec"];

/// The zone of timestamps that name none.
#[derive(Clone, Debug)]
pub struct Zone(TimeZone);

impl Zone {
    pub fn named(name: &str) -> Result<Zone, String> {
        TimeZone::get(name)
            .map(Zone)
            .map_err(|_| format!("unknown time zone `{name}`; use a name such as `Europe/Berlin`"))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Stamp {
    /// Nanoseconds since 1970.
    Exact(i64),
    Civil(Civil),
}

#[derive(Clone, Copy)]
pub(super) struct Civil {
    year: Option<i16>,
    month: i8,
    day: i8,
    time: Time,
    offset: Option<Offset>,
}

impl Stamp {
    #[inline]
    pub fn resolve(self, zone: &Zone, received_millis: impl FnOnce() -> i64) -> Option<Value> {
        match self {
            Stamp::Exact(nanos) => Some(Value::Timestamp(TimeUnit::Nanos, nanos)),
            Stamp::Civil(civil) => civil.resolve(zone, received_millis()),
        }
    }
}

impl Civil {
    /// Without a year, it is the one that brings the time nearest to the receipt.
    fn resolve(self, zone: &Zone, received_millis: i64) -> Option<Value> {
        let in_year = |year| {
            let civil = DateTime::from_parts(Date::new(year, self.month, self.day).ok()?, self.time);
            self.offset.map_or_else(|| zone.0.to_timestamp(civil), |offset| offset.to_timestamp(civil)).ok()
        };
        let instant = match self.year {
            Some(year) => in_year(year)?,
            None => {
                let received = Timestamp::from_millisecond(received_millis).ok()?;
                let year = Offset::UTC.to_datetime(received).year();
                (year - 1..=year + 1)
                    .filter_map(in_year)
                    .min_by_key(|instant| instant.as_second().abs_diff(received.as_second()))?
            }
        };
        Some(match i64::try_from(instant.as_nanosecond()) {
            Ok(nanos) => Value::Timestamp(TimeUnit::Nanos, nanos),
            Err(_) => Value::Timestamp(TimeUnit::Micros, instant.as_microsecond()),
        })
    }
}

#[inline]
pub(super) fn number(digits: &[u8]) -> Option<u32> {
    let is_number = (1..10).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    is_number.then(|| digits.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0')))
}

#[inline]
pub(super) fn iso(text: &[u8]) -> Option<Stamp> {
    time::parse_rfc3339(text).map(Stamp::Exact).or_else(|| {
        let pieces = Pieces::parse(text).ok()?;
        let (date, time, offset) = (pieces.date(), pieces.time()?, pieces.to_numeric_offset());
        Some(Stamp::Civil(Civil { year: Some(date.year()), month: date.month(), day: date.day(), time, offset }))
    })
}

/// Takes a timestamp and what separates it from the next word. Returns it with its text.
pub(super) fn take<'a>(text: &mut &'a [u8]) -> Option<(&'a [u8], Stamp)> {
    let start = text.strip_prefix(b"*").or(text.strip_prefix(b".")).unwrap_or(text);
    let mut words = Words { text: start, end: 0 };
    let stamp = bsd(&mut words).or_else(|| {
        // The date and the time may be one word or two.
        words.end = 0;
        (0..2).find_map(|_| words.next_if(|_| Some(())).and_then(|()| iso(&start[..words.end])))
    })?;
    let (written, rest) = start.split_at(words.end);
    let rest = rest.strip_prefix(b":").unwrap_or(rest);
    *text = rest.strip_prefix(b" ").unwrap_or(rest);
    Some((written, stamp))
}

struct Words<'a> {
    text: &'a [u8],
    /// Of the last word that was taken.
    end: usize,
}

impl Words<'_> {
    /// A colon after a word ends the timestamp.
    fn next_if<T>(&mut self, parse: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let rest = self.text[self.end..].trim_ascii_start();
        let word = rest.split(|&byte| byte == b' ').next()?;
        let word = word.strip_suffix(b":").unwrap_or(word);
        let parsed = parse(word).filter(|_| !word.is_empty())?;
        self.end = self.text.len() - rest.len() + word.len();
        Some(parsed)
    }
}

/// `Oct  1 22:14:15`, perhaps with a fraction, a zone, and a year in any of three places.
fn bsd(words: &mut Words) -> Option<Stamp> {
    let parse_year = |word: &[u8]| number(word).filter(|year| (1970..2200).contains(year)).map(|year| year as i16);
    let leading_year = words.next_if(parse_year);
    let month = words.next_if(|word| MONTHS.iter().position(|month| word.eq_ignore_ascii_case(month)))? as i8 + 1;
    let day = words.next_if(|word| number(word).filter(|day| (1..32).contains(day)))? as i8;
    let year = leading_year.or_else(|| words.next_if(parse_year));
    let time = words.next_if(|word| str::from_utf8(word).ok().filter(|time| time.contains(':'))?.parse().ok())?;
    let mut year = year.or_else(|| words.next_if(parse_year));

    // Capitals here may as well be a host or a tag. They are a zone if they say UTC, or if a year or a Cisco code
    // follows.
    let mut ahead = Words { ..*words };
    let is_zone = |word: &[u8]| (2..6).contains(&word.len()) && word.iter().all(u8::is_ascii_uppercase);
    let is_utc = ahead.next_if(|word| is_zone(word).then(|| word == b"UTC" || word == b"GMT"));
    let late_year = is_utc.filter(|_| year.is_none()).and_then(|_| ahead.next_if(parse_year));
    if is_utc.is_some_and(|is_utc| is_utc || late_year.is_some() || ahead.text[ahead.end..].starts_with(b": %")) {
        (words.end, year) = (ahead.end, year.or(late_year));
    }
    Some(Stamp::Civil(Civil { year, month, day, time, offset: (is_utc == Some(true)).then_some(Offset::UTC) }))
}
