use std::time::{Duration, Instant};

use weirline_jolt::Chain;
use weirline_record::{Arena, MAX_DEPTH, TimeUnit, Value, json};

fn chain(operations: &[(&str, &str)]) -> String {
    let entries = operations.iter().map(|(name, spec)| format!(r#"{{"operation": "{name}", "spec": {spec}}}"#));
    format!("[{}]", entries.collect::<Vec<_>>().join(","))
}

fn shift(spec: &str) -> String {
    chain(&[("shift", spec)])
}

fn modify(spec: &str) -> String {
    chain(&[("modify-overwrite", spec)])
}

fn outcome(chain: &str, record: &str) -> String {
    transform(&Chain::parse(chain).unwrap(), &[record.into()]).remove(0)
}

fn listed(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

/// One transformer takes all the records, so later ones meet the templates of earlier ones.
fn transform(chain: &Chain, records: &[String]) -> Vec<String> {
    let (mut arena, mut transformer) = (Arena::default(), chain.transformer());
    let outcomes = records.iter().map(|record| {
        let record = json::parse_text(&mut arena, record).unwrap();
        transformer.apply(&mut arena, record).map_or_else(|error| error.to_string(), |out| json::to_string(&arena, out))
    });
    outcomes.collect()
}

#[test]
fn order_and_spelling_survive() {
    let record = r#"{"z":1.10,"payer":{"id":9007199254740993,"none":null},"a":[1, 2]}"#;
    let cases = [
        (r#"{"payer":{"*":"p_&"},"*":"&"}"#, r#"{"z":1.10,"p_id":9007199254740993,"p_none":null,"a":[1, 2]}"#),
        (r#"{"a":"a","z":"z"}"#, r#"{"a":[1, 2],"z":1.10}"#),
        (r#"{"payer":{"none":"@(1,id)"}}"#, r#"{"9007199254740993":null}"#),
        (r#"{"z":"out[@(1,payer.id)]"}"#, "the Jolt spec would pad arrays with more than 1048576 nulls"),
        (r#"{"absent":"x"}"#, "null"),
    ];
    for (spec, expected) in cases {
        assert_eq!(transform(&Chain::parse(&shift(spec)).unwrap(), &[record.into()]), [expected]);
    }
}

#[test]
fn a_reused_template_gives_what_a_fresh_one_gives() {
    let values = ["null", "1", "1.5", r#""1.5""#, r#""x""#, "true", "[]", "[1]", r#"[null,{"a":2}]"#, r#"{"a":"x"}"#];
    let mut random = fastrand::Rng::with_seed(7);
    let mut value = || random.choice(values).unwrap();
    let records: Vec<String> =
        (0..2_000).map(|_| format!(r#"{{"a":{},"b":{{"a":{},"c":{}}}}}"#, value(), value(), value())).collect();
    let chains = [
        shift(r#"{"a":"same","b":{"*":"same"}}"#),
        shift(r##"{"a":{"x":{"#is":"x"},"*":{"$":"keys[]","@":"values[#2]"}},"b":{"c":"by.@(1,a)"}}"##),
        shift(r#"{"a":"out","b":{"@(1,a[1].a)":"out.deep","c":{"*":{"*":"&1.&"}}}}"#),
        r#"[{"operation":"shift","spec":{"b":{"*":"b_&"},"*":"&"}},
            {"operation":"default","spec":{"a[]":{"1":{"z":0}},"b_a":{"a":1},"*":"filled"}}]"#
            .into(),
        shift(r#"{"b":{"@(1,a[1].a)":"x","@(0,a.a)":"y","@(0,c[0])":"z"}}"#),
        chain(&[
            ("remove", r#"{"*":{"a":"","0":"","c":{"*":{"a":""}}}}"#),
            ("sort", "{}"),
            ("shift", r#"{"*":{"*":"&"}}"#),
        ]),
        chain(&[("cardinality", r#"{"a":"MANY","b":{"a":"ONE","*":{"@":"MANY","*":{"a":"MANY"}}}}"#)]),
        modify(
            r#"{"a":{"n":"=size(@(2,b.c))"},"b":{"t":"=concat(@(1,a),'-',@(2,a))","*":["=toInteger","=split('x',@0)"]}}"#,
        ),
        chain(&[
            ("shift", r#"{"b":{"*":"b_&"},"*":"&"}"#),
            ("modify-default", r#"{"a":{"[1]":{"z":[[0]]}},"b_*":"=doubleSum(@(1,a),1)","new":"@(1,b_a.a)"}"#),
            ("modify-define", r#"{"new":"=toUpper(@(1,b_c))","b_c?":{"k":{}}}"#),
            ("default", r#"{"new":0}"#),
            ("remove", r#"{"b_a":""}"#),
        ]),
    ];
    for chain in chains {
        let chain = Chain::parse(&chain).unwrap();
        let fresh: Vec<String> = records.chunks(1).flat_map(|record| transform(&chain, record)).collect();
        assert_eq!(transform(&chain, &records), fresh);
    }
}

#[test]
fn a_faulty_spec_is_refused_with_its_place() {
    let cases = [
        (r#"{"a":{"b":"x.*"}}"#, r#"operation 1: "a": "b": the output path `x.*` is not valid from `.*` on"#),
        (r#"{"a":"&5"}"#, r#"operation 1: "a": a reference goes 5 levels up, which is above the root"#),
        (r#"{"a-*":"&(0,2)"}"#, r#"operation 1: "a-*": a reference asks for `*` number 2 of a key that has 1"#),
    ];
    for (spec, expected) in cases {
        assert_eq!(Chain::parse(&shift(spec)).unwrap_err().to_string(), expected);
    }
}

#[test]
fn the_other_operations_name_their_faults_too() {
    let nested_choices = format!(r#"{}""{}"#, r#"{"a|b":"#.repeat(40), "}".repeat(40));
    let cases = [
        (modify(r#"{"a":{"b":"=upper(@0)"}}"#), r#""a": "b": unknown function `upper`"#),
        (modify(r#"{"a":"=concat(1,2"}"#), r#""a": the call `=concat(1,2` does not end in `)`"#),
        (modify(r#"{"[9999999]":1}"#), r#""[9999999]": an index must be a number below 1048576"#),
        (chain(&[("remove", r#"{"a":{"b":1}}"#)]), r#""a": "b": expected "" or an object"#),
        (chain(&[("cardinality", r#"{"a":"TWO"}"#)]), r#""a": expected "ONE" or "MANY""#),
        (shift(&nested_choices), "with each `|` written out, the spec is larger than 4 MiB"),
    ];
    for (chain, expected) in cases {
        assert_eq!(Chain::parse(&chain).unwrap_err().to_string(), format!("operation 1: {expected}"));
    }
}

#[test]
fn comments_are_passed_over() {
    let chain = r#"// naïve "quote
        [{"operation": /* a * b */ "default", "spec": {"url": "http://a/*b*/\"//"}}] // the end"#;
    assert_eq!(outcome(chain, "{}"), r#"{"url":"http://a/*b*/\"//"}"#);
    assert!(Chain::parse(r#"[{"operation": "sort"}] /* open"#).is_err());
}

#[test]
fn typed_values_pass_through_and_serve_as_arguments() {
    let mut arena = Arena::default();
    let keys = ["amount", "at", "id", "raw"].map(|key| arena.store(key.as_bytes()));
    let typed = [
        Value::Decimal { scale: 2, unscaled: -110 },
        Value::Timestamp(TimeUnit::Millis, 1_700_000_000_000),
        Value::Long(9_007_199_254_740_993),
        arena.text(b"a\xff"),
    ];
    let record = Value::Object(arena.object(&keys, &typed));
    let calls = r#"{"~*":0,"v":"=toUpper(@(1,raw))","w":"=abs(@(1,amount))","x":"=longSum(@(1,id),@(1,amount))",
        "y":"=substring(@(1,at),0,10)","z":"=concat(@(1,amount),' ',@(1,id))"}"#;
    let operations =
        [("modify-overwrite", calls), ("remove", r#"{"b":""}"#), ("cardinality", r#"{"*":"ONE"}"#), ("sort", "{}")];
    let output = Chain::parse(&chain(&operations)).unwrap().transformer().apply(&mut arena, record).unwrap();
    let (kept, made) = arena.values(output.as_object().unwrap()).split_at(typed.len());
    assert_eq!(kept, typed);
    let made: Vec<_> = made.iter().map(|&value| arena.to_text(value)).collect();
    assert_eq!(made, [&b"A\xff"[..], b"1.10", b"9007199254740992", b"2023-11-14", b"-1.10 9007199254740993"]);
}

#[test]
fn long_numbers_keep_their_digits() {
    let chain = modify(r#"{"a":"=toString","b":"=toLong","c":"=abs"}"#);
    let record = r#"{"a":0.12345678901234567890,"b":"9007199254740993.5","c":-1.10}"#;
    assert_eq!(outcome(&chain, record), r#"{"a":"0.12345678901234567890","b":9007199254740993,"c":1.10}"#);
}

#[test]
fn an_operation_that_changes_nothing_returns_the_same_value() {
    let operations = [
        ("remove", r#"{"a":{"x":""}}"#),
        ("modify-default", r#"{"a":{"b":2}}"#),
        ("cardinality", r#"{"a":{"b":"MANY"}}"#),
        ("sort", "{}"),
    ];
    assert_eq!(outcome(&chain(&operations), r#"{"a": {"b": [1, 2]}}"#), r#"{"a": {"b": [1, 2]}}"#);
}

#[test]
fn records_that_all_differ_add_only_their_own_values() {
    let calls = r#"{"k":"=concat(@(1,s),@(1,n))","s":"=toUpper","n":"=intSum(@0,1)"}"#;
    let chain =
        Chain::parse(&chain(&[("modify-overwrite", calls), ("shift", r#"{"*":"a_rather_long_prefix_&"}"#)])).unwrap();
    let (mut arena, mut transformer) = (Arena::default(), chain.transformer());
    for number in 0..100 {
        let record = json::parse_text(&mut arena, &format!(r#"{{"s":"s{number}","n":{number}}}"#)).unwrap();
        let before = arena.value_count();
        let output = transformer.apply(&mut arena, record).unwrap();
        assert_eq!(arena.value_count() - before, 6);
        assert!(json::to_string(&arena, output).ends_with(&format!(r#"_k":"s{number}{number}"}}"#)));
    }
}

#[test]
fn time_is_linear_where_no_template_is_reused() {
    const COUNT: usize = 50_000;
    let started = Instant::now();
    let records: Vec<String> = (0..COUNT).map(|number| format!(r#"{{"id":"k{number}","v":{number}}}"#)).collect();
    let outcomes = transform(&Chain::parse(&shift(r#"{"v":"@(1,id)"}"#)).unwrap(), &records);
    assert_eq!(outcomes[COUNT - 1], r#"{"k49999":49999}"#);

    let (names, codes) = (listed(COUNT, |n| format!(r#""k{n}":{n}"#)), listed(COUNT, |n| format!(r#""k{n}""#)));
    let record = format!(r#"{{"names":{{{names}}},"codes":[{codes}]}}"#);
    let numbers = format!("[{}]", listed(COUNT, |number| number.to_string()));
    assert_eq!(outcome(&shift(r#"{"codes":{"*":{"*":{"@(3,names.&)":"[]"}}}}"#), &record), numbers);
    let operations =
        [("modify-overwrite", r#"{"names":{"*":"=toInteger(@(2,names.&))"}}"#), ("shift", r#"{"names":{"*":"[]"}}"#)];
    assert_eq!(outcome(&chain(&operations), &record), numbers);
    assert!(started.elapsed() < Duration::from_secs(20));
}

#[test]
fn a_record_cannot_grow_without_bound() {
    let wide = format!("{{{}}}", listed(100, |number| format!(r#""k{number}":"text""#)));
    let chains = [
        modify(r#"{"*":"@1"}"#),
        chain(&[("modify-overwrite", r#"{"k0":"=concat(@0,@0)"}"#); 40]),
        chain(&[("shift", r#"{"@":["a","b"]}"#); 40]),
        chain(&[("shift", r#"{"@":["a","b"]}"#), ("remove", "{}")].repeat(40)),
    ];
    for chain in chains {
        assert_eq!(outcome(&chain, &wide), "the Jolt spec would read or make more than 64 MiB for this record");
    }
}

#[test]
fn a_record_cannot_nest_too_deeply() {
    let nested = |depth: usize, leaf: &str| format!("{}{leaf}{}", r#"{"a":"#.repeat(depth), "}".repeat(depth));
    let deepest = nested(MAX_DEPTH, "1");
    let chains = [
        shift(r#"{"a":"x.y"}"#),
        shift(&format!(r##"{{"#1":"{}a"}}"##, "a.".repeat(100_000))),
        modify(r#"{"a":"=toList"}"#),
        chain(&[("cardinality", r#"{"a":"MANY"}"#)]),
    ];
    for chain in chains {
        assert_eq!(outcome(&chain, &deepest), "the Jolt spec would nest this record deeper than 512 levels");
    }
    let (keep, copy) = (nested(127, r#"{"b":""}"#), nested(127, r#"{"a":"=recursivelySquashNulls"}"#));
    let operations = [("sort", "{}"), ("remove", &keep), ("modify-overwrite", &copy), ("shift", r#"{"*":"&"}"#)];
    assert_eq!(outcome(&chain(&operations), &deepest), deepest);
}
