use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ToSpan};
use weirline_java::DatePattern;

/// A smaller number is more likely that of a customer or a shop.
const FIRST_YEAR: i16 = 1970;

/// Directories that are named for a date, so that old ones need not be entered.
#[derive(Debug)]
pub struct DatePartitions {
    /// For `yyyy/MM`, those of `yyyy` and of `yyyy/MM`.
    levels: Vec<Option<Level>>,
    look_back: Duration,
    zone: TimeZone,
}

/// The first names of the format, if they tell a period.
#[derive(Debug)]
struct Level {
    pattern: DatePattern,
    period: Span,
}

impl DatePartitions {
    /// `format` is a Java date pattern for one name, or for several with `/` between them.
    pub fn parse(format: &str, look_back: Duration, zone: TimeZone) -> Result<DatePartitions, String> {
        let pattern = DatePattern::parse(format).map_err(|error| error.to_string())?;
        let faulty = |cause| format!("the date format `{format}` is faulty: {cause}");
        if format.split('/').any(str::is_empty) {
            return Err(faulty("it has an empty name"));
        }
        let (mut levels, mut letters, mut is_quoted) = (Vec::new(), String::new(), false);
        for (index, next) in format.char_indices() {
            match next {
                '\'' => is_quoted = !is_quoted,
                '/' => {
                    let start = match format[..index].strip_suffix('\'') {
                        Some(before_quote) if is_quoted => before_quote.into(),
                        _ => [&format[..index], if is_quoted { "'" } else { "" }].concat(),
                    };
                    let level = DatePattern::parse(&start).ok().zip(period_of(&letters));
                    levels.push(level.map(|(pattern, period)| Level { pattern, period }));
                }
                _ if is_quoted || !next.is_ascii_alphabetic() => {}
                'u' if !format.contains("uu") => letters.push(next),
                'u' | 'Y' => letters.push('y'),
                'L' => letters.push('M'),
                'D' => letters.push_str("Md"),
                _ => letters.push(next),
            }
        }
        let period = period_of(&letters)
            .ok_or_else(|| faulty("it needs a year (y), and may go on with M, d, H, m and s, leaving none out"))?;
        levels.push(Some(Level { pattern, period }));
        Ok(DatePartitions { levels, look_back, zone })
    }

    /// The outermost date in the path decides: what lies within a partition belongs to it, whatever its name.
    pub(super) fn prunes(&self, directory: &[u8], since: Timestamp) -> bool {
        let Ok(cut_off) = since.checked_sub(self.look_back) else { return false };
        let names: Vec<&[u8]> = directory.split(|&byte| byte == b'/').collect();
        let end = (0..names.len()).find_map(|first| {
            let count = self.levels.len().min(names.len() - first);
            self.levels[count - 1].as_ref()?.end_of(&names[first..first + count].join(&b'/'), &self.zone)
        });
        end.is_some_and(|end| end <= cut_off)
    }
}

impl Level {
    /// The first moment after the period that `text` names.
    fn end_of(&self, text: &[u8], zone: &TimeZone) -> Option<Timestamp> {
        let start = self.pattern.read(text, zone).ok()?;
        // Reading is lenient, so only what the pattern would write counts as a date.
        let mut written = Vec::new();
        self.pattern.write(start, zone, &mut written);
        let start = zone.to_datetime(start);
        if !written.eq_ignore_ascii_case(text) || start.year() < FIRST_YEAR {
            return None;
        }
        // By the wall clock, as an hour lasts for two when the clocks go back.
        zone.to_ambiguous_timestamp(start.checked_add(self.period).ok()?).later().ok()
    }
}

fn period_of(letters: &str) -> Option<Span> {
    const UNITS: &str = "yMdHms";
    let finest = UNITS.chars().take_while(|&unit| letters.contains(unit)).count().checked_sub(1)?;
    let periods = [1.year(), 1.month(), 1.day(), 1.hour(), 1.minute(), 1.second()];
    letters.chars().all(|letter| UNITS[..=finest].contains(letter)).then_some(periods[finest])
}
