use weirline_record::{Arena, TimeUnit, Value, json};
use weirline_script::Script;

use crate::{LIMITS, check, check_values, run, run_all};

#[test]
fn fields_are_set_added_and_removed() {
    check(
        r#"{"z":1.10,"p":{"n":"a","k":1e2},"x":null}"#,
        &[
            (
                "record.b = true; record.a = 'é'; return record",
                r#"{"z":1.10,"p":{"n":"a","k":1e2},"x":null,"b":true,"a":"é"}"#,
            ),
            ("record.p.n = record.p.n:upper(); return record", r#"{"z":1.10,"p":{"n":"A","k":1e2},"x":null}"#),
            ("record.x = nil; record.p = null; record.y = nil; return record", r#"{"z":1.10,"p":null}"#),
            (
                "record.q = record.p; record.p = nil; record.q.k = nil; return record",
                r#"{"z":1.10,"x":null,"q":{"n":"a"}}"#,
            ),
            (
                "record.p = {}; record.x = {b = 1}; record.x.a = object(); return record",
                r#"{"z":1.10,"p":[],"x":{"a":{},"b":1}}"#,
            ),
            (
                "for key, value in record do if value ~= null then record[key] = nil end end return record",
                r#"{"x":null}"#,
            ),
            ("record.x.y = 1", "the script failed at line 1: attempt to index null with 'y'"),
            ("\nrecord[1] = 1", "the script failed at line 2: the key of a field must be a string"),
        ],
    );
}

#[test]
fn a_record_reads_like_a_table() {
    let keys =
        |walk| format!("(function() local s = ''; record.a = 1; for k in {walk} do s ..= k end; return s end)()");
    check_values(
        r#"{"z":[1,null,{"k":2}],"m":null,"o":{}}"#,
        &[
            (&keys("record"), r#""zmoa""#),
            (&keys("pairs(record)"), r#""zmoa""#),
            (&keys("next, record"), r#""zmoa""#),
            (&keys("ipairs(record.z)"), r#""123""#),
            ("{#record, #record.z, #record.o, record.z[3].k}", "[3,3,0,2]"),
            ("{record.m == null, record.m == nil, record.no == nil, record.z[2] == null}", "[true,false,true,true]"),
            ("{type(record), type(record.z), type(record.m), tostring(null)}", r#"["table","table","null","null"]"#),
            ("{record.o == record.o, next(record.o) == nil}", "[true,true]"),
            ("{attributes['kafka.topic'], attributes.other == nil}", r#"["payments",true]"#),
        ],
    );
}

#[test]
fn arrays_take_the_table_functions() {
    check(
        r#"{"a":[3.0,1.50,2]}"#,
        &[
            (
                "record.a[#record.a + 1] = 4; table.insert(record.a, 1, null); return record",
                r#"{"a":[null,3.0,1.50,2,4]}"#,
            ),
            ("table.remove(record.a, 1); return record", r#"{"a":[1.50,2]}"#),
            ("table.sort(record.a); return record", r#"{"a":[1.50,2,3.0]}"#),
            ("table.clear(record.a); return record", r#"{"a":[]}"#),
            ("record.a = table.concat(record.a, '+'); return record", r#"{"a":"3+1.5+2"}"#),
        ],
    );
    assert!(run("record.a[2] = nil; return record", r#"{"a":[1,2,3]}"#).contains("without a gap"));
}

#[test]
fn a_script_drops_or_multiplies_only_on_purpose() {
    let no_return =
        "the script ended without a `return`; end it with `return record`, or with `return nil` to drop the record";
    check(
        r#"{"id":1,"lines":[{"n":1},{"n":2}]}"#,
        &[
            ("return nil", ""),
            ("return {}", ""),
            (
                "for _, line in record.lines do line.id = record.id end return record.lines",
                r#"{"n":1,"id":1} {"n":2,"id":1}"#,
            ),
            ("return {{b = 1, a = 2}, record.lines[2]}", r#"{"a":2,"b":1} {"n":2}"#),
            ("local new = object(); new.b = 1; new.a = 2; return new", r#"{"b":1,"a":2}"#),
            ("record.id = 2", no_return),
            ("return", no_return),
            ("return false", "the script returned a boolean, where a record, a list of records or nil is needed"),
            ("return {record, 'x'}", "the script returned text, where a record, a list of records or nil is needed"),
            ("return nil, record", "the script returned several values; put them in a list, as in `return {a, b}`"),
            ("return {f = print}", "the script returned a function in `f`, which a record cannot hold"),
        ],
    );
}

#[test]
fn a_copy_is_independent() {
    let source = "record.p.n = 1; local _ = record.l[1]
        local twin = copy(record); twin.p.n = 2; twin.l[1].k = 2; twin.q.r = 2
        return {record, twin}";
    let expected = r#"{"p":{"n":1},"l":[{"k":1.0}],"q":{"r":0}} {"p":{"n":2},"l":[{"k":2}],"q":{"r":2}}"#;
    assert_eq!(run(source, r#"{"p":{"n":0},"l":[{"k":1.0}],"q":{"r":0}}"#), expected);
}

#[test]
fn what_is_not_changed_is_the_same_value() {
    let mut arena = Arena::default();
    let nested = json::parse_text(&mut arena, r#"{"l": [1.0, "x", [], {"k": 12345678901234567890}]}"#).unwrap();
    let keys = ["at", "amount", "raw", "float", "nested"].map(|key| arena.store(key.as_bytes()));
    let values = [
        Value::Timestamp(TimeUnit::Millis, 1_700_000_000_000),
        Value::Decimal { scale: 2, unscaled: 500 },
        arena.text(b"\xff"),
        Value::Float(1.1),
        nested,
    ];
    let record = Value::Object(arena.object(&keys, &values));
    let mut run = |source: &str| {
        let (script, mut out) = (Script::compile(source, LIMITS).unwrap(), vec![Value::Null]);
        script.runner().run(&mut arena, record, &|_, _| None, &mut out).unwrap();
        (out.clone(), arena.values(out[0].as_object().unwrap()).to_vec())
    };
    let rewrite = "local function walk(t) for k, v in t do t[k] = v; if type(v) == 'table' then walk(v) end end end";
    assert_eq!(run(&format!("{rewrite} walk(record) return record")).0, [record]);
    assert_eq!(
        run("record.day = record.at:sub(1, 4) == '2023'; return record").1,
        [&values[..], &[Value::Bool(true)]].concat()
    );
    let rebuilt = run("local new = {}; for k, v in record do new[k] = v end; return new").1;
    assert_eq!(rebuilt[..4], [values[1], values[0], values[3], nested]);
}

#[test]
fn records_of_many_shapes_get_their_own_keys() {
    let script = Script::compile("record[record.k] = 1; record.gone = nil; return record", LIMITS).unwrap();
    let outcomes = run_all(&script, &[r#"{"k":"a"}"#, r#"{"k":"b"}"#, r#"{"gone":0,"k":"a"}"#, r#"{"k":"k"}"#]);
    assert_eq!(outcomes, [r#"{"k":"a","a":1}"#, r#"{"k":"b","b":1}"#, r#"{"k":"a","a":1}"#, r#"{"k":1}"#]);
}

#[test]
fn a_wide_record_is_walked_in_linear_time() {
    let fields: Vec<String> = (0..100_000).map(|number| format!(r#""k{number}":1"#)).collect();
    let source = "local sum = 0; for _, value in record do sum += value end; return {sum = sum}";
    assert_eq!(run(source, &format!("{{{}}}", fields.join(","))), r#"{"sum":100000}"#);
}

#[test]
fn the_example_of_the_manual_runs() {
    let source = include_str!("../../../../docs/scripts.md").split("```").nth(1).unwrap().strip_prefix("lua").unwrap();
    let record = r#"{"payer":{"name":"ana"},"cardNumber":"4","tags":[]}"#;
    assert_eq!(run(source, record), r#"{"payer":{"name":"ANA"},"tags":["checked"],"topic":"payments"}"#);
    assert_eq!(run(source, r#"{"status":"TEST"}"#), "");
}
