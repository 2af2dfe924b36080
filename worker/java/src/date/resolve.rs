//! From the fields that were read to a point in time.

use jiff::civil::{Date, Time};
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{SignedDuration, Span};

use super::calendar::{
    CYCLE_NANOS, CYCLE_YEARS, MODIFIED_JULIAN_EPOCH, NANOS_PER_SECOND, SECONDS_PER_DAY, days_since_sunday,
    excess_cycles,
};

/// Keeps the milliseconds since 1970 within 64 bits.
const MAX_YEAR: i64 = 200_000_000;
const ABSENT: i64 = -1;
const LETTER_COUNT: usize = (b'z' - b'A' + 1) as usize;

#[derive(Clone)]
pub(super) struct Fields {
    /// By pattern letter.
    values: [i64; LETTER_COUNT],
    pub zone: Option<TimeZone>,
}

pub(super) struct Resolved {
    pub nanos: i128,
    /// The clocks jumped over this time, so it was moved on by the length of the jump.
    pub is_skipped: bool,
}

impl Default for Fields {
    fn default() -> Fields {
        Fields { values: [ABSENT; LETTER_COUNT], zone: None }
    }
}

impl Fields {
    pub fn set(&mut self, letter: u8, value: i64) {
        self.values[usize::from(letter - b'A')] = value;
    }

    fn get(&self, letter: u8) -> Option<i64> {
        Some(self.values[usize::from(letter - b'A')]).filter(|&value| value != ABSENT)
    }

    /// `None` if there is no such date.
    pub fn resolve(&self, default_year: i64, zone: &TimeZone) -> Option<Resolved> {
        let year = Some(self.get(b'y').or(self.get(b'Y')).unwrap_or(default_year)).filter(|&year| year <= MAX_YEAR)?;
        let year = if self.get(b'G') == Some(0) { 1 - year } else { year };
        let cycles = excess_cycles((year - 1970) / CYCLE_YEARS);
        let midnight = self.date((year - cycles * CYCLE_YEARS) as i16)?.to_datetime(Time::MIN);
        let local = midnight.checked_add(SignedDuration::from_nanos(self.nano_of_day()?)).ok()?;
        let ambiguous = self.zone.as_ref().unwrap_or(zone).to_ambiguous_timestamp(local);
        let is_skipped = matches!(ambiguous.offset(), AmbiguousOffset::Gap { .. });
        let nanos = ambiguous.compatible().ok()?.as_nanosecond() + i128::from(cycles) * CYCLE_NANOS;
        Some(Resolved { nanos, is_skipped })
    }

    fn date(&self, year: i16) -> Option<Date> {
        let add_days = |date: Date, days: i64| date.checked_add(Span::new().try_days(days).ok()?).ok();
        let month = self.get(b'M').or(self.get(b'Q').map(|quarter| quarter * 3 - 2));
        let first = Date::new(year, month.unwrap_or(1).try_into().ok()?, 1).ok()?;
        let weekday = self.get(b'u').or(self.get(b'e').map(|day| day + 6)).map(|day| day % 7);
        if let Some(day) = self.get(b'd') {
            Date::new(year, first.month(), day.try_into().ok()?).ok()
        } else if let Some(day) = self.get(b'D') {
            let date = add_days(first.first_of_year(), day - 1)?;
            (date.year() == year && self.get(b'M').is_none_or(|month| month == date.month().into())).then_some(date)
        } else if let Some(day) = self.get(b'g') {
            add_days(MODIFIED_JULIAN_EPOCH, day)
        } else if let Some(week) = self.get(b'w').or(self.get(b'W')) {
            let start = if self.get(b'w').is_some() { first.first_of_year() } else { first };
            let days = (week - 1) * 7 + weekday.unwrap_or(0) - days_since_sunday(start);
            add_days(start, days).filter(|_| (1..=53).contains(&week))
        } else if let Some(nth) = self.get(b'F') {
            let date =
                add_days(first, (nth - 1) * 7 + (weekday.unwrap_or(0) - days_since_sunday(first)).rem_euclid(7))?;
            (date.first_of_month() == first).then_some(date)
        } else {
            Some(first)
        }
    }

    fn nano_of_day(&self) -> Option<i64> {
        let day = SECONDS_PER_DAY * NANOS_PER_SECOND;
        if let Some(nanos) = self.get(b'N').or(self.get(b'A').map(|millis| millis.saturating_mul(1_000_000))) {
            return (nanos < day).then_some(nanos);
        }
        let afternoon = 12 * self.get(b'a').unwrap_or(0);
        let hour = match (self.get(b'H'), self.get(b'k'), self.get(b'h'), self.get(b'K')) {
            (Some(hour), ..) => hour,
            (_, Some(24), ..) => 0,
            (_, _, Some(12), _) => afternoon,
            (_, Some(hour), ..) => hour,
            // Many write `hh` for `HH`, which `SimpleDateFormat` lets pass.
            (_, _, Some(hour), _) | (.., Some(hour)) => hour + afternoon,
            _ => afternoon,
        };
        let (minute, second) = (self.get(b'm').unwrap_or(0), self.get(b's').unwrap_or(0));
        let nanos = self.get(b'S').or(self.get(b'n')).unwrap_or(0);
        (hour <= 24 && minute < 60 && second < 60 && nanos < NANOS_PER_SECOND)
            .then(|| ((hour * 60 + minute) * 60 + second) * NANOS_PER_SECOND + nanos)
            .filter(|&nanos| nanos <= day)
    }
}
