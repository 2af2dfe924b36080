//! What the reference cases cannot show: spelling, sharing and limits.

use weirline_expression::JsonPath;
use weirline_record::{Arena, MAX_DEPTH, Value, json};

fn select(document: &str, path: &str) -> String {
    let mut arena = Arena::default();
    let root = json::parse_text(&mut arena, document).unwrap();
    match JsonPath::parse(path).unwrap().select(&mut arena, root) {
        Ok(found) => json::to_string(&arena, found.unwrap()),
        Err(error) => error.to_string(),
    }
}

fn nested(depth: usize) -> String {
    format!("{}1{}", r#"{"a":"#.repeat(depth), "}".repeat(depth))
}

#[test]
fn values_keep_their_spelling_and_keys_their_order() {
    let document = r#"{"z":1.10,"big":12345678901234567890123,"a":[1e3,1.0]}"#;
    assert_eq!(select(document, "$.*"), "[1.10,12345678901234567890123,[1e3,1.0]]");
    assert_eq!(select(document, "$['a','z']"), r#"{"a":[1e3,1.0],"z":1.10}"#);

    let mut arena = Arena::default();
    let root = json::parse_text(&mut arena, document).unwrap();
    let deleted = JsonPath::parse("$.a[1]").unwrap().delete(&mut arena, root).unwrap();
    let put = JsonPath::parse("$").unwrap().put(&mut arena, deleted, "b", Value::Null).unwrap();
    assert_eq!(json::to_string(&arena, put), r#"{"z":1.10,"big":12345678901234567890123,"a":[1e3],"b":null}"#);
    assert_eq!(json::to_string(&arena, root), document);
}

#[test]
fn deleting_many_items_copies_the_array_once() {
    let (mut arena, count) = (Arena::default(), 100_000);
    let text = format!(r#"{{"limit":1,"l":[{}]}}"#, vec!["1,2"; count].join(","));
    let root = json::parse_text(&mut arena, &text).unwrap();
    let before = arena.value_count();
    JsonPath::parse("$.l[?(@ > $.l.avg())]").unwrap().delete(&mut arena, root).unwrap();
    assert_eq!(arena.value_count() - before, count + 2);
}

#[test]
fn a_path_cannot_ask_for_too_much() {
    let (deepest, too_deep) = (nested(MAX_DEPTH), "the result nests deeper than 512 levels");
    assert_eq!(select(&deepest, "$..[?(@.a == 1)]"), r#"[{"a":1}]"#);
    assert_eq!(select(&deepest, "$.a[?(@ == $.a)].a.keys()"), r#"[["a"]]"#);
    assert_eq!(select(&deepest, "$[?(@.a)]"), too_deep);
    assert_eq!(select(&nested(400), "$..*..*..*"), "the path gives more than 4000000 values");

    let mut arena = Arena::default();
    let root = json::parse_text(&mut arena, &deepest).unwrap();
    assert_eq!(JsonPath::parse("$.a").unwrap().set(&mut arena, root, root).unwrap_err().to_string(), too_deep);

    let filters = |depth| format!("${}{}", "[?(@".repeat(depth), ")]".repeat(depth));
    assert_eq!(select("{}", &filters(64)), "[{}]");
    for path in [filters(100_000), format!("$[?({}", "!".repeat(100_000)), format!("$.sum({}", "[".repeat(100_000))] {
        assert!(JsonPath::parse(&path).unwrap_err().to_string().contains("nested deeper"));
    }
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let error = |path| JsonPath::parse(path).unwrap_err().to_string();
    assert_eq!(error("$.a."), "expected a name at character 5");
    assert_eq!(error("$.a.lenght()"), "unknown function `lenght` (did you mean `length`?) at character 5");
    assert_eq!(error("$[?(@.a = 1)]"), "expected an operator or `)` at character 9");
}
