use crate::error::{Error, Result, fail};

pub const MILLISECOND: i128 = 1_000_000;
pub const SECOND: i128 = 1000 * MILLISECOND;
pub const DAY: i128 = 86_400 * SECOND;

/// The units of time from the shortest to the longest, then what can only be extracted.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Unit {
    Nanosecond,
    Microsecond,
    Millisecond,
    Second,
    Minute,
    Hour,
    Day,
    Week,
    Month,
    Quarter,
    Year,
    Decade,
    Century,
    Millennium,
    DayOfWeek,
    IsoDayOfWeek,
    DayOfYear,
    IsoYear,
    Epoch,
}

pub enum Length {
    Nanos(i128),
    Months(i64),
}

impl Unit {
    pub fn parse(name: &str) -> Result<Unit> {
        let uppercase = name.to_ascii_uppercase();
        let bare = uppercase.strip_prefix("SQL_TSI_").unwrap_or(&uppercase);
        Ok(match bare.strip_suffix('S').unwrap_or(bare) {
            "NANOSECOND" | "FRAC_SECOND" => Unit::Nanosecond,
            "MICROSECOND" => Unit::Microsecond,
            "MILLISECOND" => Unit::Millisecond,
            "SECOND" => Unit::Second,
            "MINUTE" => Unit::Minute,
            "HOUR" => Unit::Hour,
            "DAY" | "DAYOFMONTH" => Unit::Day,
            "WEEK" => Unit::Week,
            "MONTH" => Unit::Month,
            "QUARTER" => Unit::Quarter,
            "YEAR" => Unit::Year,
            "DECADE" => Unit::Decade,
            "CENTURY" => Unit::Century,
            "MILLENNIUM" => Unit::Millennium,
            "DOW" | "DAYOFWEEK" => Unit::DayOfWeek,
            "ISODOW" => Unit::IsoDayOfWeek,
            "DOY" | "DAYOFYEAR" => Unit::DayOfYear,
            "ISOYEAR" => Unit::IsoYear,
            "EPOCH" => Unit::Epoch,
            _ => return Err(Error::unsupported(format_args!("the unit of time `{name:.40}`"))),
        })
    }

    /// One that time can be counted in.
    pub fn parse_length(name: &str) -> Result<Unit> {
        match Unit::parse(name)? {
            unit if unit <= Unit::Year => Ok(unit),
            _ => fail!("{name} can only be extracted"),
        }
    }

    pub fn length(self) -> Length {
        match self {
            Unit::Nanosecond => Length::Nanos(1),
            Unit::Microsecond => Length::Nanos(1000),
            Unit::Millisecond => Length::Nanos(MILLISECOND),
            Unit::Second => Length::Nanos(SECOND),
            Unit::Minute => Length::Nanos(60 * SECOND),
            Unit::Hour => Length::Nanos(3600 * SECOND),
            Unit::Day => Length::Nanos(DAY),
            Unit::Week => Length::Nanos(7 * DAY),
            Unit::Month => Length::Months(1),
            Unit::Quarter => Length::Months(3),
            Unit::Year => Length::Months(12),
            _ => unreachable!("`parse_length` admits no other"),
        }
    }
}
