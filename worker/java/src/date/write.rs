//! From a point in time to text.

use std::iter::repeat_n;

use jiff::Timestamp;
use jiff::civil::{DateTime, Time};
use jiff::tz::{Offset, TimeZone};

use super::calendar::{
    CYCLE_NANOS, CYCLE_YEARS, DAY_PERIODS, ERAS, HALF_DAYS, MODIFIED_JULIAN_EPOCH, MONTHS, QUARTERS, SHORT_QUARTERS,
    WEEKDAYS, days_since_sunday, excess_cycles, is_in_next_week_year, week_of,
};
use super::pattern::{Field, Item};
use super::zone;

pub(super) struct Moment<'a> {
    /// The true year, which `timestamp` and `local` may miss by whole cycles.
    year: i64,
    timestamp: Timestamp,
    local: DateTime,
    offset: Offset,
    zone: &'a TimeZone,
}

impl Moment<'_> {
    pub fn new(nanos: i128, zone: &TimeZone) -> Moment<'_> {
        let nanos = nanos.clamp(-1 << 100, 1 << 100);
        let cycles = excess_cycles((nanos / CYCLE_NANOS) as i64);
        let timestamp = Timestamp::from_nanosecond(nanos - i128::from(cycles) * CYCLE_NANOS).unwrap_or_default();
        let offset = zone.to_offset(timestamp);
        let local = offset.to_datetime(timestamp);
        Moment { year: i64::from(local.year()) + cycles * CYCLE_YEARS, timestamp, local, offset, zone }
    }

    pub fn write(&self, items: &[Item], out: &mut Vec<u8>) {
        for item in items {
            match item {
                Item::Literal(literal) => out.extend_from_slice(literal.encode_utf8(&mut [0; 4]).as_bytes()),
                Item::Field(field) => {
                    let start = out.len();
                    self.field(*field, out);
                    if let Some(padding) = field.width.checked_sub(out.len() - start) {
                        out.splice(start..start, repeat_n(b' ', padding));
                    }
                }
                Item::Section { items, writes_brackets } => {
                    out.extend(writes_brackets.then_some(b'['));
                    self.write(items, out);
                    out.extend(writes_brackets.then_some(b']'));
                }
            }
        }
    }

    fn field(&self, field: Field, out: &mut Vec<u8>) {
        let Field { letter, count, .. } = field;
        if field.is_numeric() {
            let start = out.len();
            write_padded(self.number(field), if letter == b'S' { 9 } else { count }, out);
            if letter == b'S' {
                out.resize(start + count, b'0');
            }
            return;
        }
        let cut = |name: &'static str| if count < 4 { &name[..3] } else { name };
        let month = self.local.month() as usize - 1;
        let name = match letter {
            b'M' => cut(MONTHS[month]),
            b'E' | b'e' => cut(WEEKDAYS[self.local.weekday().to_monday_zero_offset() as usize]),
            b'Q' => (if count < 4 { SHORT_QUARTERS } else { QUARTERS })[month / 3],
            b'G' => ERAS[usize::from(self.year > 0)],
            b'a' => HALF_DAYS[usize::from(self.local.hour() >= 12)],
            b'B' => match (self.local.hour(), self.local.minute()) {
                (0, 0) => DAY_PERIODS[0],
                (6..12, _) => DAY_PERIODS[1],
                (12, 0) => DAY_PERIODS[2],
                (12..18, _) => DAY_PERIODS[3],
                (18..21, _) => DAY_PERIODS[4],
                _ => DAY_PERIODS[5],
            },
            _ => return self.zone(field, out),
        };
        out.extend_from_slice(name.as_bytes());
    }

    fn number(&self, Field { letter, count, .. }: Field) -> i64 {
        let (date, hour) = (self.local.date(), i64::from(self.local.hour()));
        let nano_of_day = || self.local.time().duration_since(Time::MIN).as_nanos() as i64;
        match letter {
            b'y' | b'Y' => {
                let year = self.year + i64::from(letter == b'Y' && is_in_next_week_year(date));
                let year_of_era = if year > 0 { year } else { 1 - year };
                if count == 2 { year_of_era % 100 } else { year_of_era }
            }
            b'M' => date.month().into(),
            b'Q' => (i64::from(date.month()) + 2) / 3,
            b'd' => date.day().into(),
            b'D' => date.day_of_year().into(),
            b'g' => date.duration_since(MODIFIED_JULIAN_EPOCH).as_hours() / 24,
            b'w' if is_in_next_week_year(date) => 1,
            b'w' => week_of(date, date.day_of_year().into()),
            b'W' => week_of(date, date.day().into()),
            b'F' => (i64::from(date.day()) + 6) / 7,
            b'u' => date.weekday().to_monday_one_offset().into(),
            b'e' => days_since_sunday(date) + 1,
            b'H' => hour,
            b'k' => (hour + 23) % 24 + 1,
            b'K' => hour % 12,
            b'h' => (hour + 11) % 12 + 1,
            b'm' => self.local.minute().into(),
            b's' => self.local.second().into(),
            b'A' => nano_of_day() / 1_000_000,
            b'N' => nano_of_day(),
            _ => self.local.subsec_nanosecond().into(),
        }
    }

    fn zone(&self, Field { letter, count, .. }: Field, out: &mut Vec<u8>) {
        let name = match letter {
            b'V' => self.zone.iana_name().map(Into::into),
            b'z' | b'v' => zone::name(self.zone, self.timestamp, letter == b'v', count >= 4),
            _ => None,
        };
        if let Some(name) = name {
            return out.extend_from_slice(name.as_bytes());
        }
        let is_localized = matches!((letter, count), (b'z' | b'v' | b'V' | b'O', _) | (b'Z', 4));
        let seconds = i64::from(self.offset.seconds());
        if is_localized {
            out.extend_from_slice(b"GMT");
        }
        if seconds == 0 && (is_localized || matches!((letter, count), (b'X', _) | (b'Z', 5))) {
            return out.extend((!is_localized).then_some(b'Z'));
        }
        out.push(if seconds < 0 { b'-' } else { b'+' });
        let is_brief = letter == b'O' && count < 4;
        write_padded(seconds.abs() / 3600, if is_brief { 1 } else { 2 }, out);
        let minutes = seconds.abs() / 60 % 60;
        if minutes != 0 || !(is_brief || matches!((letter, count), (b'X' | b'x', 1))) {
            out.extend((is_localized || matches!((letter, count), (b'X' | b'x', 3) | (_, 5))).then_some(b':'));
            write_padded(minutes, 2, out);
        }
    }
}

fn write_padded(number: i64, width: usize, out: &mut Vec<u8>) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number);
    out.extend(repeat_n(b'0', width.saturating_sub(digits.len())));
    out.extend_from_slice(digits.as_bytes());
}
