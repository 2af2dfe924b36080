use weirline_jolt::Chain;
use weirline_record::{Arena, json};

fn shift(spec: &str) -> String {
    format!(r#"[{{"operation": "shift", "spec": {spec}}}]"#)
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
