use weirline_record::{Arena, MAX_DEPTH, Outcome, Reader, Value, json};

use crate::common;

/// A copy that has no source text, so that the writer has to spell every part.
pub fn rebuilt(arena: &mut Arena, value: Value) -> Value {
    match value {
        Value::Object(object) => {
            let values: Vec<Value> = arena.values(object).to_vec().into_iter().map(|v| rebuilt(arena, v)).collect();
            Value::Object(arena.object_of_shape(object.shape(), &values))
        }
        Value::Array(array) => {
            let items: Vec<Value> = arena.items(array).to_vec().into_iter().map(|v| rebuilt(arena, v)).collect();
            Value::Array(arena.array(&items))
        }
        scalar => scalar,
    }
}

fn read_message(message: &[u8]) -> Result<Vec<Vec<u8>>, String> {
    let mut arena = Arena::default();
    let span = arena.store(message);
    let mut reading = Reader::Json.start(&mut arena);
    let only = reading.read(&mut arena, span, Default::default).map_err(|error| error.to_string())?;
    let written = reading.items.iter().map(|item| match item.outcome {
        Outcome::Record(record) => {
            let (record, mut out) = (rebuilt(&mut arena, only.unwrap_or(record)), Vec::new());
            json::write(&arena, record, &mut out);
            out
        }
        _ => [b"!", arena.bytes(item.bytes)].concat(),
    });
    Ok(written.collect())
}

fn read_stream(text: &str, piece_bytes: usize, record_bytes: usize) -> Vec<String> {
    common::read_stream(&Reader::Json, text.as_bytes(), piece_bytes, record_bytes)
}

#[test]
fn values_survive() {
    let text: &[u8] = b"{\"z\":12345678901234567890123,\"a\":1.10,\"e\":-1E+400,\"zip\":\"007\",\"none\":null,\
        \"raw\":\"caf\xE9\",\"mixed\":\"\xFF\\n\\\"\\u0001\",\"k\\\\\":[true,{},[]]}";
    assert_eq!(read_message(text).unwrap(), [text]);
}

#[test]
fn a_printer_spells_repeated_shapes_and_long_texts_as_serde_json_does() {
    let (mut random, mut arena, mut printer) =
        (fastrand::Rng::with_seed(2), Arena::default(), json::Printer::default());
    let keys = ["a", "with \"quotes\"", "a key of twenty-nine letters.", "a key that has thirty letters."];
    for _ in 0..2_000 {
        let length = *random.choice(&[0, 1, 15, 16, 17, 32, 1_000, 3_000]).unwrap();
        let text: String = (0..length)
            .map(|_| {
                if random.u8(..20) > 0 {
                    'x'
                } else {
                    random.choice("é\"\\\n\x01".chars().collect::<Vec<_>>()).unwrap()
                }
            })
            .collect();
        let (key, number) = (*random.choice(&keys).unwrap(), random.i32(-5..1_100));
        let (name, items) = (arena.store(key.as_bytes()), [arena.text(&text), Value::Int(number), Value::Bool(true)]);
        let items = Value::Array(arena.array(&items));
        let (record, mut out) = (Value::Object(arena.object(&[name], &[items])), Vec::new());
        printer.print(&arena, record, &mut out);
        assert_eq!(String::from_utf8(out).unwrap(), serde_json::json!({key: [text, number, true]}).to_string());
    }
}

#[test]
fn a_repeated_key_keeps_its_last_value() {
    assert_eq!(read_message(br#"{"a":1,"b":2,"a":3}"#).unwrap(), [br#"{"a":3,"b":2}"#]);
}

#[test]
fn a_message_may_hold_several_records() {
    let records = read_message(b"{\"a\":1}\n[{\"a\":2}, {\"a\":3}]\r\n").unwrap();
    assert_eq!(records, [br#"{"a":1}"#, br#"{"a":2}"#, br#"{"a":3}"#]);
}

#[test]
fn a_broken_record_of_a_message_fails_alone_and_no_inner_object_becomes_a_record() {
    let cases: [(&str, &[&str]); 4] = [
        ("{\"a\":1}\n{\"a\":\n{\"a\":3}", &[r#"{"a":1}"#, r#"!{"a":"#, r#"{"a":3}"#]),
        (r#"[{"a":1}, 5, {"a":3}]"#, &[r#"{"a":1}"#, "!5", r#"{"a":3}"#]),
        (r#"{"a":1} {"a":"#, &[r#"{"a":1}"#, r#"!{"a":"#]),
        (
            "[\n {\n  \"a\": oops, \"b\": [\n  {\"inner\":1}\n  ]\n },\n {\"a\":2}\n]",
            &["!{\n  \"a\": oops, \"b\": [\n  {\"inner\":1}\n  ]\n },", r#"{"a":2}"#],
        ),
    ];
    for (message, expected) in cases {
        let items = read_message(message.as_bytes()).unwrap();
        assert_eq!(items.iter().map(|item| str::from_utf8(item).unwrap()).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_bad_message_names_its_fault() {
    let deep = format!("{{\"a\":{}", "[".repeat(MAX_DEPTH * 100));
    let cases = [
        ("", "ends before"),
        (r#"{"a":"#, "ends before"),
        (r#"{"a":tru}"#, "at byte 8"),
        (r#"{"a":NaN}"#, "at byte 5"),
        ("[1]", "not a number"),
        (&deep, "deeper than 512"),
    ];
    for (message, expected) in cases {
        let error = read_message(message.as_bytes()).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_stream_fails_the_broken_line_alone_wherever_its_pieces_end() {
    let text = "\u{feff}{\"a\":1}\r\n\n{\"cut\":\"sh\n{\"a\":2}{\"a\":3}\n{\"cut\":\n{\"a\":4}\n{\n \"a\": [\n5]\n}\n\
        [INFO] hello\n{\"a\":6}x\n[\n {\"a\":7},\n {\"a\":},\n {\"a\":8}\n]\n12\n{\"cut";
    let expected = [
        r#"1 {"a":1}"#,
        r#"3 !{"cut":"sh"#,
        r#"4 {"a":2}"#,
        r#"4 {"a":3}"#,
        r#"5 !{"cut":"#,
        r#"6 {"a":4}"#,
        r#"7 {"a":[5]}"#,
        "11 ![INFO] hello",
        r#"12 !{"a":6}x"#,
        r#"14 {"a":7}"#,
        r#"15 !{"a":}"#,
        r#"16 {"a":8}"#,
        "18 !12",
        r#"19 !{"cut"#,
    ];
    for piece_bytes in 1..=text.len() {
        assert_eq!(read_stream(text, piece_bytes, 1000), expected, "pieces of {piece_bytes}");
    }
}

#[test]
fn an_oversized_line_fails_in_parts_and_none_of_it_becomes_a_record() {
    let expected = [r#"1 !{"a":"6789"#, r#"1 !{"b":1}   "#, r#"1 !"}"#, r#"2 {"a":1}"#];
    for piece_bytes in [1, 7, 100] {
        assert_eq!(read_stream("{\"a\":\"6789{\"b\":1}   \"}\n{\"a\":1}", piece_bytes, 10), expected);
    }
}

#[test]
fn mutated_text_is_judged_as_serde_json_judges_it() {
    let mut random = fastrand::Rng::with_seed(1);
    let original = r#"{"id":"a\"b\u00e9","n":[-1.5,0,null,true],"o":{"é":{},"s":"x\ny"}}"#;
    for _ in 0..20_000 {
        let mut text: Vec<char> = original.chars().collect();
        for _ in 0..random.usize(1..3) {
            let at = random.usize(..text.len());
            text[at] = random.choice("{}[]\",:\\ \n019.-tnu".chars().collect::<Vec<_>>()).unwrap();
        }
        let text: String = text.into_iter().collect();
        let mut arena = Arena::default();
        let ours = json::parse_text(&mut arena, &text).ok().map(|value| {
            let copy = rebuilt(&mut arena, value);
            assert!(!json::to_string(&arena, value).contains('\n'), "{text}");
            serde_json::from_str::<serde_json::Value>(&json::to_string(&arena, copy)).unwrap()
        });
        assert_eq!(ours, serde_json::from_str(&text).ok(), "{text}");
    }
}

#[test]
fn a_broken_array_line_leaves_later_arrays_whole() {
    let items = read_stream("[{\"a\":1},{bad}]\n[{\"a\":2}]\n[{\"a\":3}]\n", 100, 100);
    let records = items.iter().filter(|item| item.contains("{\"a\":") && !item.contains('['));
    assert_eq!((items.len(), records.count()), (4, 3), "{items:?}");
}

#[test]
fn a_message_that_would_grow_out_of_proportion_is_refused() {
    assert!(read_message(&b"{}".repeat(500_001)).unwrap_err().contains("more than 500000 records"));
    let numbers = format!("{{\"a\":[{}1]}}", "1,".repeat(2_000_000));
    assert!(read_message(numbers.as_bytes()).unwrap_err().contains("more than 2000000 values"));
}

#[test]
fn a_stream_loses_only_the_broken_item_of_an_array_and_tells_when_that_is_cut_short() {
    let text = "[{\"a\":1},{\"a\":NaN},{\"a\":3}]\n[\n {\n  \"a\": oops, \"b\": [\n  {\"inner\":1}\n  ]\n },\n {\"a\":4}\n]\n[{\"a\":5},";
    for piece_bytes in 1..=text.len() {
        let items = read_stream(text, piece_bytes, 1000);
        let records: Vec<&String> = items.iter().filter(|item| !item.contains(" !")).collect();
        assert_eq!(records, [r#"1 {"a":1}"#, r#"1 {"a":3}"#, r#"8 {"a":4}"#, r#"10 {"a":5}"#]);
        assert_eq!((items.len(), &*items[6]), (7, "10 !"));
    }
}
