use std::fs;

use serde_json::Value as Json;
use weirline_record::avro::{Input, Origin, Schema};
use weirline_record::{Arena, Outcome, Reader, Value, json};

use crate::cases::public_set;

#[test]
fn the_public_set_passes() {
    let Some(directory) = public_set("avro") else { return };
    let cases = fs::read_to_string(directory.join("cases.jsonl")).unwrap();
    assert!(!cases.is_empty());
    for case in cases.lines().map(|line| serde_json::from_str::<Json>(line).unwrap()) {
        let read = |field: &str| fs::read(directory.join(case[field].as_str().unwrap())).unwrap();
        let known = vec![Schema::parse(str::from_utf8(&read("schema")).unwrap()).unwrap().into()];
        let reader = Reader::Avro(Input { origin: Origin::Flow { bare: None, known }, target: None }.into());
        let mut arena = Arena::default();
        let (file, mut reading) = (arena.store(&read("file")), reader.start(&mut arena));
        let records = match reading.read(&mut arena, file, Default::default).unwrap() {
            Some(only) => vec![only],
            None => (reading.items.iter())
                .map(|item| if let Outcome::Record(record) = item.outcome { record } else { panic!("{item:?}") })
                .collect(),
        };
        let expected = String::from_utf8(read("expected")).unwrap();
        let expected: Vec<Json> = expected.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let found: Vec<Json> = records.into_iter().map(|record| as_the_set_spells(&arena, record)).collect();
        assert_eq!(found, expected, "{}", case["name"]);
    }
}

fn as_the_set_spells(arena: &Arena, value: Value) -> Json {
    let text = |bytes: &[u8]| String::from_utf8(bytes.into()).unwrap();
    match value {
        Value::Bytes(bytes) => arena.bytes(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<String>().into(),
        Value::Float(number) => f64::from(number).into(),
        Value::Decimal { .. } | Value::Number(_) => text(&arena.to_text(value)).into(),
        Value::Timestamp(_, ticks) | Value::LocalTimestamp(_, ticks) => ticks.into(),
        Value::Array(array) => arena.items(array).iter().map(|&item| as_the_set_spells(arena, item)).collect(),
        Value::Object(object) => {
            arena.fields(object).map(|(key, it)| (text(key), as_the_set_spells(arena, it))).collect()
        }
        other => serde_json::from_str(&json::to_string(arena, other)).unwrap(),
    }
}
