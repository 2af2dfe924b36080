use jiff::tz::TimeZone;

use super::{DatePattern, time_zone};

#[test]
fn patterns_of_both_dialects_are_read() {
    let cases = [
        ("yyyyMMddHHmmssSSS", "20240229235958123", "2024-02-29T23:59:58.123Z"),
        ("uuuu-MM-dd'T'HH:mm:ss[.SSSSSS]XXX", "2024-03-01T01:00:00+01:00", "2024-03-01T00:00:00Z"),
        ("uuuu-MM-dd'T'HH:mm:ss[.SSSSSS]XXX", "2024-03-01T01:00:00.000042Z", "2024-03-01T01:00:00.000042Z"),
        ("[dd/MMM/yyyy:HH:mm:ss Z]", "[10/Oct/2000:13:55:36 -0700]", "2000-10-10T20:55:36Z"),
        ("[yyyy-MM-dd][dd.MM.yyyy]", "24.12.2023", "2023-12-24T00:00:00Z"),
        ("MMM d h:mm a z", "july  4 12:30 am PDT", "1970-07-04T07:30:00Z"),
        ("YYYY-'W'ww-u", "2025-W01-1", "2024-12-30T00:00:00Z"),
        ("yyyy-MM-dd Hmm VV", "2024-07-01 930 Asia/Tokyo", "2024-07-01T00:30:00Z"),
    ];
    for (pattern, text, expected) in cases {
        let read = DatePattern::parse(pattern).unwrap().read(text.as_bytes(), &TimeZone::UTC);
        assert_eq!(read.unwrap().to_string(), expected, "{pattern}");
    }
}

#[test]
fn an_impossible_date_is_an_error() {
    let pattern = DatePattern::parse("yyyy-MM-dd HH:mm").unwrap();
    let huge = "9".repeat(18);
    let all_huge = format!("{huge}-{huge}-{huge} {huge}:{huge}");
    for text in ["2023-02-29 00:00", "2023-13-01 00:00", "2023-01-01 24:01", "2023-01-01", "", &all_huge] {
        assert!(pattern.read(text.as_bytes(), &TimeZone::UTC).is_err(), "{text}");
    }
    for letter in "yYMdDgQwWFueHkKhmsAnN".chars() {
        let read = DatePattern::parse(&letter.to_string()).unwrap().read(huge.as_bytes(), &TimeZone::UTC);
        assert_eq!(read.is_ok(), "ue".contains(letter), "{letter}");
    }
}

#[test]
fn the_letters_of_date_time_formatter_are_written() {
    let pattern = DatePattern::parse("uuuu QQQ ppd e n B VV v O xxx ZZZZ ZZZZZ").unwrap();
    let mut out = Vec::new();
    pattern.write("2024-07-04T19:00:00.5Z".parse().unwrap(), &time_zone("America/Chicago").unwrap(), &mut out);
    let expected = "2024 Q3  4 5 500000000 in the afternoon America/Chicago CT GMT-5 -05:00 GMT-05:00 -05:00";
    assert_eq!(String::from_utf8(out).unwrap(), expected);
}

#[test]
fn far_dates_survive() {
    let (pattern, zone) = (DatePattern::parse("yyyy-MM-dd HH:mm G").unwrap(), time_zone("GMT-8").unwrap());
    for text in ["9999-12-31 23:59 AD", "56000-02-29 00:00 AD", "20000-01-01 00:00 BC"] {
        let mut out = Vec::new();
        pattern.write_nanos(pattern.read_nanos(text.as_bytes(), &zone).unwrap(), &zone, &mut out);
        assert_eq!(out, text.as_bytes());
    }
}

#[test]
fn faulty_patterns_and_zones_are_refused() {
    for pattern in ["yyyy-MM-ddTHH", "HH 'h", &"[".repeat(100)] {
        assert!(DatePattern::parse(pattern).is_err(), "{pattern}");
    }
    for id in ["", "Mars/Olympus", "GMT+25", "+"] {
        assert!(time_zone(id).is_err(), "{id}");
    }
}
