//! Dates and instants to and from text, where no pattern is given.

use std::sync::LazyLock;

use bstr::ByteSlice;
use jiff::tz::TimeZone;
use weirline_java::DatePattern;

use super::tree::{EvaluationError, Fallible};
use super::value::Value;
use crate::text::trim;

pub(super) const NANOS_PER_MILLI: i128 = 1_000_000;

fn pattern(text: &str) -> DatePattern {
    DatePattern::parse(text).expect("the built-in patterns are sound")
}

/// The first is how a date prints.
static DATE_FORMS: LazyLock<[DatePattern; 2]> =
    LazyLock::new(|| ["EEE MMM dd HH:mm:ss zzz yyyy", "yyyy/MM/dd HH:mm:ss[.SSS]"].map(pattern));
static INSTANT_FORMS: LazyLock<[DatePattern; 2]> =
    LazyLock::new(|| ["yyyy-MM-dd'T'HH:mm[:ss][.S]XXX", "[EEE, ]d MMM yyyy HH:mm[:ss] Z"].map(pattern));
static ISO_SECONDS: LazyLock<DatePattern> = LazyLock::new(|| pattern("yyyy-MM-dd'T'HH:mm:ss"));

pub(super) fn date_text(millis: i64) -> Vec<u8> {
    let mut text = Vec::new();
    DATE_FORMS[0].write_nanos(i128::from(millis) * NANOS_PER_MILLI, &TimeZone::UTC, &mut text);
    text
}

/// With 0, 3, 6 or 9 fraction digits.
pub(super) fn instant_text(nanos: i128) -> Vec<u8> {
    let mut text = Vec::new();
    ISO_SECONDS.write_nanos(nanos, &TimeZone::UTC, &mut text);
    let fraction = format!(".{:09}", nanos.rem_euclid(1_000_000_000));
    text.extend_from_slice(fraction.trim_end_matches("000").trim_end_matches('.').as_bytes());
    text.push(b'Z');
    text
}

pub(super) fn out_of_range() -> EvaluationError {
    EvaluationError::new("the date is out of range")
}

pub(super) fn millis(nanos: i128) -> Fallible<i64> {
    nanos.div_euclid(NANOS_PER_MILLI).try_into().map_err(|_| out_of_range())
}

impl Value<'_> {
    /// Since 1970. A number counts milliseconds, and other text must be in one of the usual forms.
    pub(super) fn nanos(&self) -> Fallible<Option<i128>> {
        let from_millis = |millis: i64| i128::from(millis) * NANOS_PER_MILLI;
        let text = match self {
            Value::Instant(nanos) => return Ok(Some(*nanos)),
            Value::Text(text) => &text[trim(text)],
            _ => return Ok(self.whole()?.map(from_millis)),
        };
        if let Some(millis) = text.to_str().ok().and_then(|text| text.parse().ok()) {
            return Ok(Some(from_millis(millis)));
        }
        match INSTANT_FORMS.iter().chain(&*DATE_FORMS).find(|form| form.is_valid(text, &TimeZone::UTC)) {
            Some(form) => Ok(Some(form.read_nanos(text, &TimeZone::UTC)?)),
            None => Err(EvaluationError(format!("`{:.80}` is no date: read it with `toDate`", text.to_str_lossy()))),
        }
    }

    pub(super) fn is_instant(&self) -> bool {
        let text = self.text();
        let is_in_form = |form: &DatePattern| form.is_valid(&text[trim(&text)], &TimeZone::UTC);
        INSTANT_FORMS.iter().any(is_in_form) || text[trim(&text)].to_str().is_ok_and(|text| text.parse::<i64>().is_ok())
    }
}
