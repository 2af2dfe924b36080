//! What the reference cases cannot ask NiFi 1.28: updates, the newer functions, exact numbers, typed values and limits.

use weirline_expression::{EvaluationError, RecordPath, Target};
use weirline_record::{Arena, MAX_DEPTH, TimeUnit, Value, json};

fn parse(path: &str) -> RecordPath {
    RecordPath::parse(path).unwrap_or_else(|error| panic!("{path:.80}: {error}"))
}

fn spell(arena: &Arena, outcome: Result<Value, EvaluationError>) -> String {
    outcome.map_or_else(|error| error.to_string(), |value| json::to_string(arena, value))
}

fn select_in(arena: &mut Arena, record: Value, path: &str) -> String {
    let selected = parse(path).selector().select(arena, record).map(|values| Value::Array(arena.array(values)));
    spell(arena, selected)
}

fn select(record: &str, path: &str) -> String {
    let mut arena = Arena::default();
    let record = json::parse_text(&mut arena, record).unwrap();
    select_in(&mut arena, record, path)
}

fn set(record: &str, path: &str, value: &str) -> String {
    let mut arena = Arena::default();
    let (record, value) = (json::parse_text(&mut arena, record).unwrap(), json::parse_text(&mut arena, value).unwrap());
    let updated = parse(path).updater().set(&mut arena, record, |_, _| Ok(value));
    spell(&arena, updated)
}

fn set_from(record: &str, path: &str, source: &str) -> String {
    let mut arena = Arena::default();
    let record = json::parse_text(&mut arena, record).unwrap();
    let updated = parse(path).updater().set_from(&mut arena, record, &mut parse(source).selector());
    spell(&arena, updated)
}

fn nested(depth: usize) -> String {
    format!("{}1{}", r#"{"a":"#.repeat(depth), "}".repeat(depth))
}

#[test]
fn the_functions_of_nifi_2_work() {
    let record = r#"{"id":7,"p":{"id":8},"l":[{"id":9},3,{"id":null}],"g":[[1,2],[3]],"e":[],"b":[72,105,-61,-87]}"#;
    let cases = [
        ("anchored(/p, concat(/id, '!'))", r#"["8!"]"#),
        ("anchored(/l, /id)", "[9,null]"),
        ("concat(anchored(/p, /id), /id)", r#"["87"]"#),
        ("anchored(/id, /id)", "[]"),
        ("anchored(unescapeJson('{\"a\":{\"b\":1}}', 'true', 'true'), /a/b)", "[1]"),
        ("join('-', /g, /id, /absent)", r#"["1-2-3-7-null"]"#),
        ("join('-', /e)", r#"[""]"#),
        ("join(/absent, 'a', 'b')", r#"["ab"]"#),
        ("arrayOf(/id, /g[*][0], 'x', true, 1.50)", r#"[[7,1,3,"x",true,1.50]]"#),
        ("arrayOf(/e[*])", "[]"),
        ("recordOf('z', /p, 'a', /id)", r#"[{"z":{"id":8},"a":7}]"#),
        ("mapOf('z', /p, 'a', /id)", r#"[{"z":"{\"id\":8}","a":"7"}]"#),
        ("recordOf('a', /e[0])", "a key or a value selects nothing"),
        ("toString(/b, 'UTF-8')", r#"["Hié"]"#),
        ("toString(toBytes('5 € ✓', 'windows-1252'), 'windows-1252')", r#"["5 € ?"]"#),
        ("toString(/l)", "`toString` needs bytes, not this array"),
    ];
    for (path, expected) in cases {
        assert_eq!(select(record, path), expected, "{path}");
    }
}

#[test]
fn numbers_are_not_rounded() {
    let record = r#"{"a":1.10,"b":2.20,"id":9007199254740993,"big":12345678901234567890123,"ok":true,"far":1e9999}"#;
    let cases = [
        ("add(/a, /b)", "[3.30]"),
        ("subtract(/a, /a)", "[0.00]"),
        ("multiply(/a, 1)", "[1.10]"),
        ("multiply(/a, -0.5)", "[-0.550]"),
        ("divide(/b, 2)", "[1.10]"),
        ("divide(/b, /a)", "[2.0]"),
        ("divide(100, 0.1)", "[1000.0]"),
        ("divide(2, 3.0)", "[0.6666666666666666666666666666666667]"),
        ("divide(-2, 3.0)", "[-0.6666666666666666666666666666666667]"),
        ("divide(-7, 2)", "[-3]"),
        ("divide(-9223372036854775808, -1)", "[-9223372036854775808]"),
        ("divide(/a, 0.0)", "division by zero"),
        ("add(/id, 1)", "[9007199254740994]"),
        ("add(/id, 0.5)", "[9007199254740993.5]"),
        ("add(/big, 1)", "[12345678901234567890124]"),
        ("divide(/big, 10)", "[1234567890123456789012]"),
        ("add('1e3', 1)", "[1001.0]"),
        ("add(/far, 1)", "`1e9999` has more than 1000 digits"),
        ("add('1e-9223372036854775807', 1)", "`1e-9223372036854775807` has more than 1000 digits"),
        ("add(/ok, 1)", "`true` is not a number"),
        ("toNumber('007')", "[7]"),
        ("toNumber('+01.10')", "[1.10]"),
        ("toNumber('.5')", "[0.5]"),
        ("concat(/a, ' ', 00.10)", r#"["1.10 0.10"]"#),
        ("/a = 1.1", "[true]"),
        ("/a = '1.1'", "[true]"),
        ("/a < 1.1000000000000000001", "[true]"),
        ("/id > 9007199254740992.5", "[true]"),
        ("/big = 12345678901234567890124", "[false]"),
        ("/far > /big", "[true]"),
        ("/ok = true", "[true]"),
        ("/ok != false", "[true]"),
    ];
    for (path, expected) in cases {
        assert_eq!(select(record, path), expected, "{path}");
    }
}

#[test]
fn typed_values_keep_their_meaning() {
    let mut arena = Arena::default();
    let fields = [
        ("double", Value::Double(0.1)),
        ("decimal", Value::Decimal { scale: 2, unscaled: 110 }),
        ("day", Value::Date(19_782)),
        ("at", Value::Timestamp(TimeUnit::Micros, 1_709_164_800_000_001)),
        ("last", Value::Timestamp(TimeUnit::Millis, i64::MAX)),
        ("raw", arena.text(b" a\xff-b ")),
    ];
    let keys = fields.map(|(name, _)| arena.store(name.as_bytes()));
    let record = Value::Object(arena.object(&keys, &fields.map(|(_, value)| value)));
    let cases = [
        ("add(/double, 0.2)", "[0.30000000000000004]"),
        ("/double = 0.1", "[true]"),
        ("multiply(/decimal, 3)", "[3.30]"),
        ("format(/day, 'd MMM yyyy')", r#"["29 Feb 2024"]"#),
        ("format(/last, 'yyyy')", r#"["292278994"]"#),
        ("/at > /day", "[true]"),
        ("/day = '2024-02-29'", "[true]"),
        ("toNumber(/at)", "[1709164800000]"),
        ("base64Encode(substringBefore(trim(toUpperCase(/raw)), '-'))", r#"["Qf8="]"#),
    ];
    for (path, expected) in cases {
        assert_eq!(select_in(&mut arena, record, path), expected, "{path}");
    }
}

#[test]
fn an_update_changes_only_what_is_selected() {
    let record = r#"{"a":1.10,"n":null,"l":[{"x":1},{"x":2},7]}"#;
    let cases = [
        ("/a", r#"{"a":0,"n":null,"l":[{"x":1},{"x":2},7]}"#),
        ("/new", r#"{"a":1.10,"n":null,"l":[{"x":1},{"x":2},7],"new":0}"#),
        ("/n/b/c", r#"{"a":1.10,"n":{"b":{"c":0}},"l":[{"x":1},{"x":2},7]}"#),
        ("/p/q", r#"{"a":1.10,"n":null,"l":[{"x":1},{"x":2},7],"p":{"q":0}}"#),
        ("/*", r#"{"a":0,"n":null,"l":0}"#),
        ("//x", r#"{"a":1.10,"n":null,"l":[{"x":0},{"x":0},7]}"#),
        ("/l[-1, 0]", r#"{"a":1.10,"n":null,"l":[0,{"x":2},0]}"#),
        ("/l[*][./x > 1]/y", r#"{"a":1.10,"n":null,"l":[{"x":1},{"x":2,"y":0},7]}"#),
        ("/l[*]/y", r#"{"a":1.10,"n":null,"l":[{"x":1,"y":0},{"x":2,"y":0},7]}"#),
        ("/l[0]['y', 'x', 'y']", r#"{"a":1.10,"n":null,"l":[{"x":0,"y":0},{"x":2},7]}"#),
        ("/l[*]/x[. = 2]/..", r#"{"a":1.10,"n":null,"l":[{"x":1},0,7]}"#),
        ("/new[isEmpty(.)]", r#"{"a":1.10,"n":null,"l":[{"x":1},{"x":2},7],"new":0}"#),
        ("/l[9]", record),
        ("/l[*]/y/z", record),
        ("/a[. > 5]", record),
        ("/a/b", "cannot set `b` in a number"),
        ("/", "a record must be an object, not a number"),
        ("trim(/a)", "a function or a comparison cannot be updated"),
    ];
    for (path, expected) in cases {
        assert_eq!(set(record, path, "0"), expected, "{path}");
    }
    assert_eq!(
        ["/a[0]", "./a", "trim(/a)", "/a = 1"].map(|path| parse(path).is_updatable()),
        [true, true, false, false]
    );
}

#[test]
fn a_value_can_come_from_a_path() {
    let record = r#"{"a":"x","p":{"b":1,"c":2},"l":[{"q":2,"r":1.5},{"q":3,"r":2}]}"#;
    let cases = [
        ("/a", "/p/b", r#"{"a":1,"#),
        ("/a", "/absent", r#"{"a":null,"#),
        ("/a", "/l[9]", r#"{"a":null,"#),
        ("/a", "/p/*", r#"{"a":{"b":1,"c":2},"#),
        ("/a", "toUpperCase(.)", r#"{"a":"X","#),
        ("/p/d/e", "fieldName(..)", r#""p":{"b":1,"c":2,"d":{"e":"d"}}"#),
        ("/l[*]/q", "/a", r#"[{"q":"x","r":1.5},{"q":"x","r":2}]"#),
        ("/l[*]/sum", "multiply(../q, ../r)", r#"[{"q":2,"r":1.5,"sum":3.0},{"q":3,"r":2,"sum":6}]"#),
        ("/l[*]", "./q", r#""l":[2,3]}"#),
        ("/a", "/l[*]/q", "/l[*]/q selects several fields of one name"),
    ];
    for (path, source, expected) in cases {
        let updated = set_from(record, path, source);
        assert!(updated.contains(expected), "{path} from {source}: {updated}");
    }
    let roots = [("/p", r#"{"b":1,"c":2}"#), ("./p/*", r#"{"b":1,"c":2}"#), ("/a", r#"{"a":"x"}"#), ("/l[9]", record)];
    for (source, expected) in roots {
        assert_eq!(set_from(record, "/", source), expected, "{source}");
    }
}

#[test]
fn one_updater_serves_records_of_many_shapes() {
    let describe = |arena: &mut Arena, target: Target| {
        Ok(arena.text([arena.bytes(target.name.unwrap()), b"=", &arena.to_text(target.value)].concat()))
    };
    let cases = [
        (r#"{"k":1}"#, r#"{"k":"k=1"}"#),
        (r#"{"j":0,"k":2}"#, r#"{"j":0,"k":"k=2"}"#),
        (r#"{"j":0}"#, r#"{"j":0,"k":"k="}"#),
        ("{}", r#"{"k":"k="}"#),
    ];
    for path in ["/k", "./k"].map(parse) {
        let (mut arena, mut updater) = (Arena::default(), path.updater());
        for (text, expected) in cases.repeat(2) {
            let record = json::parse_text(&mut arena, text).unwrap();
            let updated = updater.set(&mut arena, record, describe);
            assert_eq!(spell(&arena, updated), expected, "{path}");
            assert_eq!(json::to_string(&arena, record), text);
        }
    }
}

#[test]
fn updating_every_item_copies_the_array_once() {
    let (mut arena, count) = (Arena::default(), 100_000);
    let text = format!(r#"{{"other":[1,2,3],"l":[{}]}}"#, vec![r#"{"n":1}"#; count].join(","));
    let record = json::parse_text(&mut arena, &text).unwrap();
    let before = arena.value_count();
    let updated = parse("/l[*]/n").updater().set_from(&mut arena, record, &mut parse("add(., 1)").selector()).unwrap();
    assert_eq!(arena.value_count() - before, 2 * count + 2);
    assert_eq!(select_in(&mut arena, updated, "count(/l[*][./n = 2])"), format!("[{count}]"));
}

#[test]
fn no_result_nests_too_deeply() {
    let (deepest, too_deep) = (nested(MAX_DEPTH), "the result nests deeper than 512 levels");
    assert_eq!(select(&deepest, "count(//a)"), "[512]");
    assert_eq!(select(&deepest, "/ = /"), "[true]");
    assert_eq!(set(&deepest, "//a[. = 1]", "2"), deepest.replace('1', "2"));
    assert_eq!(set("{}", &"/a".repeat(MAX_DEPTH), "1"), deepest);
    assert_eq!(set("{}", &"/a".repeat(MAX_DEPTH + 1), "1"), too_deep);
    assert_eq!(set(&deepest, "//a[. = 1]", "[]"), too_deep);
    assert_eq!(set_from(&deepest, "/b", "/"), too_deep);
    assert_eq!(select(&deepest, "arrayOf(/)"), too_deep);
    assert_eq!(select(&deepest, &format!("{}count(//a){}", "trim(".repeat(60), ")".repeat(60))), r#"["512"]"#);
    assert!(RecordPath::parse(&"trim(".repeat(100_000)).unwrap_err().to_string().contains("nested deeper"));
}

#[test]
fn a_path_cannot_ask_for_too_much() {
    let too_long = "the result is longer than 16 MiB";
    assert_eq!(select("{}", "padLeft('a', 9223372036854775807)"), too_long);
    assert_eq!(select("{}", "replace(padLeft('', 9000), '_', padLeft('', 9000))"), too_long);
    assert_eq!(select(r#"{"l":[1,2,3]}"#, "padLeft(/l[*], 6000000)"), too_long);
    assert_eq!(select(&nested(400), "//*//*//*"), "the path gives more than 4000000 values");
    let wide = format!(r#"{{"l":[{}]}}"#, vec!["1"; 10_000].join(","));
    assert_eq!(set_from(&wide, "/l[*]", "/l"), "the path takes more than 50000000 steps");
    assert_eq!(select(&wide, "count(/l[-9223372036854775808..9223372036854775807])"), "[10000]");
}

#[test]
fn a_faulty_constant_is_refused_with_the_path() {
    let error = |path| RecordPath::parse(path).unwrap_err().to_string();
    assert!(error("hash(/a, 'SHA-265')").starts_with("unknown hash algorithm `SHA-265`"));
    assert_eq!(error("toBytes(/a, 'x')"), "unknown character set `x`, in `toBytes` at character 1");
    assert_eq!(error("mapOf('a', 1, 'b')"), "the last key has no value, in `mapOf` at character 1");
    assert!(error("/a[matchesRegex(., '[')]").ends_with("in `matchesRegex` at character 4"));
}
