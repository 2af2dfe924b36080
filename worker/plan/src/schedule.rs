//! A cron schedule in a time zone.

use std::cmp::Ordering;

use croner::errors::CronError;
use croner::parser::CronParser;
use croner::{CivilDateTime, Cron, CronDateTime, Resolution, Weekday};
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{SignedDuration, Timestamp, Zoned, civil};

#[derive(Debug)]
pub struct Schedule {
    cron: Cron,
    zone: TimeZone,
}

impl Schedule {
    pub(crate) fn parse(text: &str, zone: TimeZone) -> Result<Schedule, String> {
        // NiFi's `0/5` is what the parser calls sloppy.
        let cron = CronParser::builder().sloppy_ranges(true).build().parse(text).map_err(|error| error.to_string())?;
        let schedule = Schedule { cron, zone };
        if schedule.after(Timestamp::now()).is_some() { Ok(schedule) } else { Err("that time never comes".into()) }
    }

    pub fn after(&self, time: Timestamp) -> Option<Timestamp> {
        let second = Timestamp::from_second(time.as_second()).ok()?;
        Some(self.cron.find_next_occurrence(&Moment(second.to_zoned(self.zone.clone())), false).ok()?.0.timestamp())
    }
}

/// croner's own support is for another version of jiff.
#[derive(Clone)]
struct Moment(Zoned);

impl CronDateTime for Moment {
    fn to_civil(&self) -> CivilDateTime {
        let at = &self.0;
        let [month, day, hour, minute, second] =
            [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(|n| n as u32);
        CivilDateTime::from_ymd_hms_opt(at.year().into(), month, day, hour, minute, second).expect("it is a real time")
    }

    fn civil_weekday(&self) -> Weekday {
        Weekday::from_days_from_sunday(self.0.weekday().to_sunday_zero_offset() as u32)
    }

    fn resolve_civil(&self, at: CivilDateTime) -> Result<Resolution<Moment>, CronError> {
        let [month, day, hour, minute, second] =
            [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(|n| n as i8);
        let invalid = |_| CronError::InvalidTime;
        let civil = civil::DateTime::new(at.year() as i16, month, day, hour, minute, second, 0).map_err(invalid)?;
        let found = self.0.time_zone().to_ambiguous_zoned(civil);
        let earlier = Moment(found.clone().earlier().map_err(invalid)?);
        Ok(match found.offset() {
            AmbiguousOffset::Unambiguous { .. } => Resolution::Single(earlier),
            AmbiguousOffset::Fold { .. } => Resolution::Ambiguous(earlier, Moment(found.later().map_err(invalid)?)),
            AmbiguousOffset::Gap { .. } => Resolution::Gap,
        })
    }

    fn checked_add_seconds(&self, seconds: i64) -> Option<Moment> {
        self.0.checked_add(SignedDuration::from_secs(seconds)).ok().map(Moment)
    }

    fn cmp_instant(&self, other: &Moment) -> Ordering {
        self.0.cmp(&other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn schedules_are_read_as_kubernetes_and_nifi_write_them() {
        let cases = [
            ("*/15 * * * *", "2027-03-27T10:15:00Z"),
            ("0 0/5 * * * ?", "2027-03-27T10:05:00Z"),
            ("0 30 9 ? * MON-FRI", "2027-03-29T07:30:00Z"),
            ("0 0 * * 0", "2027-03-27T23:00:00Z"),
            // That night has no 02:30 in Berlin.
            ("30 2 * * *", "2027-03-28T01:00:00Z"),
        ];
        for (text, expected) in cases {
            let schedule = Schedule::parse(text, TimeZone::get("Europe/Berlin").unwrap()).unwrap();
            assert_eq!(schedule.after("2027-03-27T10:00:00.5Z".parse().unwrap()), expected.parse().ok(), "{text}");
        }
        assert!(Schedule::parse("0 0 30 2 *", TimeZone::UTC).is_err());
    }
}
