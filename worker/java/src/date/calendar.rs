//! Names, weeks as the US counts them, and years beyond the range of `jiff`.

use jiff::civil::Date;

pub(super) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub(super) const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
pub(super) const QUARTERS: [&str; 4] = ["1st quarter", "2nd quarter", "3rd quarter", "4th quarter"];
pub(super) const SHORT_QUARTERS: [&str; 4] = ["Q1", "Q2", "Q3", "Q4"];
pub(super) const ERAS: [&str; 2] = ["BC", "AD"];
pub(super) const HALF_DAYS: [&str; 2] = ["AM", "PM"];
pub(super) const DAY_PERIODS: [&str; 6] =
    ["midnight", "in the morning", "noon", "in the afternoon", "in the evening", "at night"];

pub(super) const NANOS_PER_SECOND: i64 = 1_000_000_000;
pub(super) const SECONDS_PER_DAY: i64 = 86_400;
pub(super) const MODIFIED_JULIAN_EPOCH: Date = Date::constant(1858, 11, 17);

/// The calendar repeats after this, weekdays included. So a far date such as 9999-12-31 is worked out on a nearer one.
pub(super) const CYCLE_YEARS: i64 = 400;
pub(super) const CYCLE_NANOS: i128 = (146_097 * SECONDS_PER_DAY) as i128 * NANOS_PER_SECOND as i128;

/// By how many cycles to move a date that lies `cycles` from the present.
pub(super) fn excess_cycles(cycles: i64) -> i64 {
    cycles - cycles.clamp(-15, 15)
}

pub(super) fn days_since_sunday(date: Date) -> i64 {
    date.weekday().to_sunday_zero_offset().into()
}

/// The week of the `day`th day of a month or year. Weeks start on Sunday, and the first holds day 1.
pub(super) fn week_of(date: Date, day: i64) -> i64 {
    (day - days_since_sunday(date) + 12) / 7
}

/// Whether the week of `date` holds the next January 1st.
pub(super) fn is_in_next_week_year(date: Date) -> bool {
    i64::from(date.day_of_year()) + 6 - days_since_sunday(date) > date.days_in_year().into()
}
