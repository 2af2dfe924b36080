//! The input is a text in the language, and after a zero byte what it works on. Only an error may end either.

use std::collections::BTreeMap;

use weirline_expression::{Expression, JsonPath, RecordPath};
use weirline_java::{DatePattern, Regex};
use weirline_jolt::Chain;
use weirline_record::{Arena, Value, json};
use weirline_sql::Query;

const RECORD: &str = r#"{"id":7,"name":"Ann é","amount":1.10,"none":null,"at":"2027-01-02 09:30:00",
    "items":[{"n":1,"tags":["a","b"]},{"n":9007199254740993}],"payer":{"name":"B","id":"007"}}"#;

fn parts(input: &[u8]) -> (String, &[u8]) {
    let mut parts = input.splitn(2, |&byte| byte == 0);
    (String::from_utf8_lossy(parts.next().unwrap_or_default()).into(), parts.next().unwrap_or_default())
}

fn with_record(input: &[u8], run: impl FnOnce(&str, &mut Arena, Value) -> Option<Value>) {
    let ((text, data), arena) = (parts(input), &mut Arena::default());
    let record = json::parse_bytes(arena, data).or_else(|_| json::parse_text(arena, RECORD)).unwrap();
    if let Some(result) = run(&text, arena, record) {
        json::to_string(arena, result);
    }
}

pub fn expression(input: &[u8]) {
    let (text, data) = parts(input);
    let known = attributes_in(data);
    _ = Expression::parse(&text).map(|expression| expression.evaluate(&known).map(|value| value.text().len()));
}

fn attributes_in(data: &[u8]) -> BTreeMap<String, String> {
    let mut arena = Arena::default();
    let object = json::parse_bytes(&mut arena, data).ok().and_then(Value::as_object);
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    object
        .into_iter()
        .flat_map(|object| arena.fields(object))
        .map(|(name, it)| (text(name), text(&arena.to_text(it))))
        .collect()
}

pub fn record_path(input: &[u8]) {
    with_record(input, |text, arena, record| {
        let path = RecordPath::parse(text).ok()?;
        let selected = *path.selector().select(arena, record).ok()?.first()?;
        if path.is_updatable() {
            path.updater().set_from(arena, record, &mut path.selector()).ok()
        } else {
            Some(selected)
        }
    });
}

pub fn json_path(input: &[u8]) {
    with_record(input, |text, arena, record| {
        let path = JsonPath::parse(text).ok()?;
        _ = (path.delete(arena, record), path.add(arena, record, Value::Null), path.set(arena, record, Value::Null));
        path.select(arena, record).ok()?
    });
}

pub fn jolt(input: &[u8]) {
    with_record(input, |text, arena, record| Chain::parse(text).ok()?.transformer().apply(arena, record).ok());
}

pub fn sql(input: &[u8]) {
    with_record(input, |text, arena, record| {
        let records = if let Value::Array(rows) = record { arena.items(rows).to_vec() } else { vec![record; 2] };
        Query::parse(text).ok()?.runner().whole(arena, &records).ok()?.rows.pop()
    });
}

pub fn regex(input: &[u8]) {
    let (pattern, text) = parts(input);
    if let Ok(regex) = Regex::parse(&pattern) {
        _ = (regex.matches(text), regex.first_match(text), regex.replace(text, b"<$0>", usize::MAX, &mut Vec::new()));
    }
}

pub fn date(input: &[u8]) {
    let ((pattern, text), zone) = (parts(input), weirline_java::time_zone("Europe/Berlin").unwrap());
    _ = weirline_java::time_zone(&pattern);
    if let Ok(pattern) = DatePattern::parse(&pattern) {
        let mut written = Vec::new();
        pattern.write_nanos(pattern.read_nanos(text, &zone).unwrap_or(1_798_882_200_123_456_789), &zone, &mut written);
        _ = pattern.read(&written, &zone);
    }
}
