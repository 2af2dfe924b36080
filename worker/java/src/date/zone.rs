//! Java's ids and names for time zones.

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};

use crate::{Error, excerpt};

/// The ids of three letters that the zone database lacks.
#[rustfmt::skip]
const SHORT_IDS: &[(&str, &str)] = &[
    ("ACT", "Australia/Darwin"), ("AET", "Australia/Sydney"), ("AGT", "America/Argentina/Buenos_Aires"),
    ("ART", "Africa/Cairo"), ("AST", "America/Anchorage"), ("BET", "America/Sao_Paulo"), ("BST", "Asia/Dhaka"),
    ("CAT", "Africa/Harare"), ("CNT", "America/St_Johns"), ("CST", "America/Chicago"), ("CTT", "Asia/Shanghai"),
    ("EAT", "Africa/Addis_Ababa"), ("ECT", "Europe/Paris"), ("IET", "America/Indiana/Indianapolis"),
    ("IST", "Asia/Kolkata"), ("JST", "Asia/Tokyo"), ("MIT", "Pacific/Apia"), ("NET", "Asia/Yerevan"),
    ("NST", "Pacific/Auckland"), ("PLT", "Asia/Karachi"), ("PNT", "America/Phoenix"), ("PRT", "America/Puerto_Rico"),
    ("PST", "America/Los_Angeles"), ("SST", "Pacific/Guadalcanal"), ("VST", "Asia/Ho_Chi_Minh"),
];

/// An abbreviation, its offset in minutes, and its long form. Of two that are spelt alike, the first is read.
#[rustfmt::skip]
const NAMES: &[(&str, i32, &str)] = &[
    ("UTC", 0, "Coordinated Universal Time"), ("GMT", 0, "Greenwich Mean Time"), ("BST", 60, "British Summer Time"),
    ("WET", 0, "Western European Standard Time"), ("WEST", 60, "Western European Summer Time"),
    ("CET", 60, "Central European Standard Time"), ("CEST", 120, "Central European Summer Time"),
    ("EET", 120, "Eastern European Standard Time"), ("EEST", 180, "Eastern European Summer Time"),
    ("MSK", 180, "Moscow Standard Time"), ("TRT", 180, "Turkey Time"), ("GST", 240, "Gulf Standard Time"),
    ("EST", -300, "Eastern Standard Time"), ("EDT", -240, "Eastern Daylight Time"),
    ("CST", -360, "Central Standard Time"), ("CDT", -300, "Central Daylight Time"),
    ("MST", -420, "Mountain Standard Time"), ("MDT", -360, "Mountain Daylight Time"),
    ("PST", -480, "Pacific Standard Time"), ("PDT", -420, "Pacific Daylight Time"),
    ("AKST", -540, "Alaska Standard Time"), ("AKDT", -480, "Alaska Daylight Time"),
    ("AST", -240, "Atlantic Standard Time"), ("ADT", -180, "Atlantic Daylight Time"),
    ("NST", -210, "Newfoundland Standard Time"), ("NDT", -150, "Newfoundland Daylight Time"),
    ("HST", -600, "Hawaii-Aleutian Standard Time"), ("BRT", -180, "Brasilia Standard Time"),
    ("ART", -180, "Argentina Standard Time"), ("COT", -300, "Colombia Standard Time"),
    ("WAT", 60, "West Africa Standard Time"), ("CAT", 120, "Central Africa Time"), ("EAT", 180, "East Africa Time"),
    ("SAST", 120, "South Africa Standard Time"), ("IST", 330, "India Standard Time"),
    ("IST", 120, "Israel Standard Time"), ("IDT", 180, "Israel Daylight Time"), ("IST", 60, "Irish Standard Time"),
    ("PKT", 300, "Pakistan Standard Time"), ("ICT", 420, "Indochina Time"), ("WIB", 420, "Western Indonesia Time"),
    ("CST", 480, "China Standard Time"), ("HKT", 480, "Hong Kong Standard Time"),
    ("SGT", 480, "Singapore Standard Time"), ("MYT", 480, "Malaysia Time"), ("JST", 540, "Japan Standard Time"),
    ("KST", 540, "Korean Standard Time"), ("AWST", 480, "Australian Western Standard Time"),
    ("ACST", 570, "Australian Central Standard Time"), ("ACDT", 630, "Australian Central Daylight Time"),
    ("AEST", 600, "Australian Eastern Standard Time"), ("AEDT", 660, "Australian Eastern Daylight Time"),
    ("NZST", 720, "New Zealand Standard Time"), ("NZDT", 780, "New Zealand Daylight Time"),
];

/// Where Java has an abbreviation and the zone database has only a number.
#[rustfmt::skip]
const ABBREVIATIONS: &[(&str, &str)] = &[
    ("Europe/Istanbul", "TRT"), ("Asia/Dubai", "GST"), ("America/Sao_Paulo", "BRT"), ("America/Bogota", "COT"),
    ("America/Argentina/Buenos_Aires", "ART"), ("Asia/Bangkok", "ICT"), ("Asia/Ho_Chi_Minh", "ICT"),
    ("Asia/Singapore", "SGT"), ("Asia/Kuala_Lumpur", "MYT"),
];

/// Takes `America/New_York`, `UTC`, `GMT+8`, `+05:30`, `Z`, `PST` and the like.
pub fn time_zone(id: &str) -> Result<TimeZone, Error> {
    if let Some((offset, _)) = read_offset(id.as_bytes()).filter(|&(_, length)| length == id.len()) {
        return Ok(TimeZone::fixed(offset));
    }
    if ["UTC", "UT", "Z"].contains(&id) {
        return Ok(TimeZone::UTC);
    }
    let region = SHORT_IDS.iter().find(|(short, _)| *short == id).map_or(id, |(_, region)| region);
    let zone = TimeZone::get(region).ok().filter(|zone| !zone.is_unknown());
    zone.ok_or_else(|| Error(format!("the time zone {} is unknown", excerpt(id.as_bytes()))))
}

/// `+8`, `-0330` or `GMT+05:30` at the start of `text`, and its length.
fn read_offset(text: &[u8]) -> Option<(Offset, usize)> {
    let signed = ["GMT", "UTC", "UT"].iter().find_map(|prefix| text.strip_prefix(prefix.as_bytes())).unwrap_or(text);
    let (sign, mut rest) = match signed {
        [b'+', rest @ ..] => (1, rest),
        [b'-', rest @ ..] => (-1, rest),
        _ => return None,
    };
    let digits = rest.iter().take(6).take_while(|byte| byte.is_ascii_digit()).count();
    let value = |digits: &[u8]| digits.iter().fold(0, |value, digit| value * 10 + i32::from(digit - b'0'));
    let hours;
    (hours, rest) = rest.split_at_checked(2 - digits % 2).filter(|_| digits > 0)?;
    let mut seconds = value(hours) * 3600;
    for unit in [60, 1] {
        let [tens @ b'0'..=b'5', ones @ b'0'..=b'9', after @ ..] = rest.strip_prefix(b":").unwrap_or(rest) else {
            break;
        };
        seconds += value(&[*tens, *ones]) * unit;
        rest = after;
    }
    let is_valid = seconds < 24 * 3600 && !rest.first().is_some_and(u8::is_ascii_digit);
    Some((Offset::from_seconds(sign * seconds).ok().filter(|_| is_valid)?, text.len() - rest.len()))
}

/// An offset, a name or an id at the start of `text`, and its length. `near` decides what `CST` or `IST` means.
pub(super) fn read(text: &[u8], near: &TimeZone) -> Option<(TimeZone, usize)> {
    if let Some((offset, length)) = read_offset(text) {
        return Some((TimeZone::fixed(offset), length));
    }
    let run = |holds: fn(&u8) -> bool| &text[..text.iter().take(64).take_while(|byte| holds(byte)).count()];
    let fixed = |minutes: i32| Offset::from_seconds(minutes * 60).ok().map(TimeZone::fixed);
    let word = run(u8::is_ascii_alphabetic);
    if text.get(word.len()) != Some(&b'/') {
        if let Some((_, minutes, long)) = NAMES.iter().find(|(.., long)| text.starts_with(long.as_bytes())) {
            return Some((fixed(*minutes)?, long.len()));
        }
        let offsets = NAMES.iter().filter(|(short, ..)| word.eq_ignore_ascii_case(short.as_bytes()));
        let usual = near.to_offset(Timestamp::UNIX_EPOCH).seconds();
        if let Some((_, minutes, _)) = offsets.min_by_key(|(_, minutes, _)| minutes * 60 != usual) {
            return Some((fixed(*minutes)?, word.len()));
        }
    }
    let id = run(|byte| byte.is_ascii_alphanumeric() || b"/_+-".contains(byte));
    [id, word].into_iter().find_map(|id| Some((time_zone(str::from_utf8(id).ok()?).ok()?, id.len())))
}

/// `PDT` or `Pacific Daylight Time`, or the generic `PT` or `Pacific Time`.
pub(super) fn name(zone: &TimeZone, at: Timestamp, is_generic: bool, is_long: bool) -> Option<String> {
    let info = zone.to_offset_info(at);
    let known = ABBREVIATIONS.iter().find(|(id, _)| zone.iana_name() == Some(id));
    let short = known.map_or(info.abbreviation(), |(_, short)| short);
    let entry = NAMES.iter().find(|(name, minutes, _)| *name == short && minutes * 60 == info.offset().seconds());
    let Some(&(short, minutes, long)) = entry else {
        return (known.is_none() && short.starts_with(char::is_alphabetic)).then(|| short.into());
    };
    Some(match (is_generic, is_long) {
        (false, true) => long.into(),
        (true, true) => long.replace(" Standard", "").replace(" Daylight", "").replace(" Summer", ""),
        (true, false) if minutes < 0 => short.replace("ST", "T").replace("DT", "T"),
        _ => short.into(),
    })
}
