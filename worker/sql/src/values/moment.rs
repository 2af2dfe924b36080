//! Dates, times and timestamps, all in UTC.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};
use weirline_record::{Arena, Span, TimeUnit, Value};

use super::unit::{DAY, Length, MILLISECOND, SECOND, Unit};
use crate::error::{Error, Result, fail};

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MomentKind {
    Date,
    Time,
    Timestamp,
    LocalTimestamp,
}

#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub kind: MomentKind,
    /// Since 1970, or since midnight.
    pub nanos: i128,
}

fn out_of_range() -> Error {
    Error::new("a date or a time is out of range")
}

impl Moment {
    /// `None` for null and for blank text.
    pub fn read(arena: &Arena, value: Value) -> Result<Option<Moment>> {
        let nanos = |unit: TimeUnit, ticks: i64| i128::from(ticks) * i128::from(unit.nanos());
        let (kind, nanos) = match value {
            Value::Null => return Ok(None),
            Value::Date(days) => (MomentKind::Date, i128::from(days) * DAY),
            Value::Time(unit, ticks) => (MomentKind::Time, nanos(unit, ticks)),
            Value::Timestamp(unit, ticks) => (MomentKind::Timestamp, nanos(unit, ticks)),
            Value::LocalTimestamp(unit, ticks) => (MomentKind::LocalTimestamp, nanos(unit, ticks)),
            Value::Text(span) if arena.bytes(span).trim_ascii().is_empty() => return Ok(None),
            Value::Text(span) if let Some(moment) = Moment::parse(arena, span) => return Ok(Some(moment)),
            _ => return Err(Error::unreadable(arena, value, "a date or a time")),
        };
        Ok(Some(Moment { kind, nanos }))
    }

    fn parse(arena: &Arena, span: Span) -> Option<Moment> {
        let text = arena.bytes(span).trim_ascii();
        if text.get(2) == Some(&b':') {
            return Some(Moment { kind: MomentKind::Time, nanos: arena.parse_time(span)? });
        }
        let kind = if text.len() <= "2000-01-01".len() { MomentKind::Date } else { MomentKind::Timestamp };
        Some(Moment { kind, nanos: arena.parse_timestamp(span)? })
    }

    pub fn now() -> Moment {
        Moment::from_millis(jiff::Timestamp::now().as_millisecond())
    }

    pub fn from_millis(millis: i64) -> Moment {
        Moment { kind: MomentKind::Timestamp, nanos: i128::from(millis) * MILLISECOND }
    }

    pub fn millis(self) -> i64 {
        self.nanos.div_euclid(MILLISECOND) as i64
    }

    /// In the coarsest unit that loses nothing.
    pub fn to_value(self) -> Result<Value> {
        let divides = |unit: &TimeUnit| self.nanos % i128::from(unit.nanos()) == 0;
        let unit = [TimeUnit::Millis, TimeUnit::Micros].into_iter().find(divides).unwrap_or(TimeUnit::Nanos);
        let ticks = |nanos: i128| i64::try_from(nanos / i128::from(unit.nanos())).map_err(|_| out_of_range());
        Ok(match self.kind {
            MomentKind::Date => Value::Date(self.nanos.div_euclid(DAY).try_into().map_err(|_| out_of_range())?),
            MomentKind::Time => Value::Time(unit, ticks(self.nanos.rem_euclid(DAY))?),
            MomentKind::Timestamp => Value::Timestamp(unit, ticks(self.nanos)?),
            MomentKind::LocalTimestamp => Value::LocalTimestamp(unit, ticks(self.nanos)?),
        })
    }

    pub fn to_text(self) -> Result<String> {
        let format = match self.kind {
            MomentKind::Date => "%Y-%m-%d",
            MomentKind::Time => "%H:%M:%S",
            MomentKind::Timestamp | MomentKind::LocalTimestamp => "%Y-%m-%d %H:%M:%S",
        };
        jiff::fmt::strtime::format(format, self.civil()?).map_err(|_| out_of_range())
    }

    pub fn convert(self, kind: MomentKind, digits: u32) -> Result<Moment> {
        if kind != MomentKind::Time {
            self.expect_date()?;
        }
        Ok(Moment { kind, nanos: self.nanos - self.nanos.rem_euclid(10i128.pow(9 - digits.min(9))) })
    }

    fn expect_date(self) -> Result<()> {
        if self.kind == MomentKind::Time {
            fail!("a time has no date");
        }
        Ok(())
    }

    fn civil(self) -> Result<DateTime> {
        let seconds = i64::try_from(self.nanos.div_euclid(SECOND)).map_err(|_| out_of_range())?;
        let since_epoch = SignedDuration::new(seconds, self.nanos.rem_euclid(SECOND) as i32);
        EPOCH.checked_add(since_epoch).map_err(|_| out_of_range())
    }

    fn at(self, civil: impl Into<DateTime>) -> Moment {
        Moment { nanos: civil.into().duration_since(EPOCH).as_nanos(), ..self }
    }

    pub fn extract(self, unit: Unit) -> Result<i64> {
        if unit >= Unit::Day && unit != Unit::Epoch {
            self.expect_date()?;
        }
        let civil = self.civil()?;
        let (year, nanos_of_minute) = (i64::from(civil.year()), self.nanos.rem_euclid(60 * SECOND) as i64);
        Ok(match unit {
            Unit::Nanosecond => nanos_of_minute,
            Unit::Microsecond => nanos_of_minute / 1000,
            Unit::Millisecond => nanos_of_minute / 1_000_000,
            Unit::Second => civil.second().into(),
            Unit::Minute => civil.minute().into(),
            Unit::Hour => civil.hour().into(),
            Unit::Day => civil.day().into(),
            Unit::Week => civil.iso_week_date().week().into(),
            Unit::Month => civil.month().into(),
            Unit::Quarter => ((civil.month() + 2) / 3).into(),
            Unit::Year => year,
            Unit::Decade => year / 10,
            Unit::Century => (year + 99) / 100,
            Unit::Millennium => (year + 999) / 1000,
            Unit::DayOfWeek => civil.weekday().to_sunday_one_offset().into(),
            Unit::IsoDayOfWeek => civil.weekday().to_monday_one_offset().into(),
            Unit::DayOfYear => civil.day_of_year().into(),
            Unit::IsoYear => civil.iso_week_date().year().into(),
            Unit::Epoch => self.nanos.div_euclid(SECOND) as i64,
        })
    }

    /// A month later than 31 January is the end of February. Hours make a date into a timestamp.
    pub fn shift(self, unit: Unit, count: i64) -> Result<Moment> {
        match unit.length() {
            Length::Nanos(length) => {
                let is_widened = self.kind == MomentKind::Date && unit < Unit::Day;
                let kind = if is_widened { MomentKind::Timestamp } else { self.kind };
                Ok(Moment { kind, nanos: self.nanos + length * i128::from(count) })
            }
            Length::Months(length) => {
                self.expect_date()?;
                let months = jiff::Span::new().try_months(count.saturating_mul(length)).map_err(|_| out_of_range())?;
                Ok(self.at(self.civil()?.checked_add(months).map_err(|_| out_of_range())?))
            }
        }
    }

    /// How many whole units lie between this and `end`.
    pub fn until(self, end: Moment, unit: Unit) -> Result<i64> {
        if self.kind != end.kind {
            self.expect_date().and(end.expect_date())?;
        }
        match unit.length() {
            Length::Nanos(length) => ((end.nanos - self.nanos) / length).try_into().map_err(|_| out_of_range()),
            Length::Months(_) if end.nanos < self.nanos => Ok(-end.until(self, unit)?),
            Length::Months(length) => {
                let month_of = |civil: DateTime| i64::from(civil.year()) * 12 + i64::from(civil.month());
                let (start, end) = (self.civil()?, end.civil()?);
                let months = month_of(end) - month_of(start);
                let overshoots = (start.day(), start.time()) > (end.day(), end.time());
                Ok((months - i64::from(overshoots)) / length)
            }
        }
    }

    pub fn floor(self, unit: Unit) -> Result<Moment> {
        if unit >= Unit::Day {
            self.expect_date()?;
        }
        match unit.length() {
            Length::Nanos(length) => {
                // Weeks start on Sunday, and 1970 started on a Thursday.
                let phase = if unit == Unit::Week { 4 * DAY } else { 0 };
                Ok(Moment { nanos: self.nanos - (self.nanos + phase).rem_euclid(length), ..self })
            }
            Length::Months(length) => {
                let civil = self.civil()?;
                let month = civil.month() - (civil.month() - 1) % length as i8;
                Ok(self.at(Date::new(civil.year(), month, 1).map_err(|_| out_of_range())?))
            }
        }
    }

    pub fn ceil(self, unit: Unit) -> Result<Moment> {
        let floor = self.floor(unit)?;
        if floor.nanos == self.nanos { Ok(floor) } else { floor.shift(unit, 1) }
    }

    pub fn last_day_of_month(self) -> Result<Moment> {
        self.expect_date()?;
        Ok(Moment { kind: MomentKind::Date, ..self.at(self.civil()?.date().last_of_month()) })
    }
}
