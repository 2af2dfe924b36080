use apache_avro::types::Value as Reference;
use weirline_record::avro::{Conversion, Decoder, Encoder, Schema};
use weirline_record::{Arena, UnknownFields, json};

const DECIMAL: &str = r#"{"type":"bytes","logicalType":"decimal","precision":16,"scale":2}"#;
const MILLIS: &str = r#"{"type":"long","logicalType":"timestamp-millis"}"#;
const LIST: &str = r#"{"type":"record","name":"n.Node","fields":[{"name":"next","type":["null","Node"]}]}"#;

fn encode_with(schema: &str, text: &str, unknown_fields: UnknownFields) -> Result<Vec<u8>, String> {
    let (schema, mut arena, mut out) = (Schema::parse(schema).unwrap(), Arena::default(), Vec::new());
    let value = json::parse_text(&mut arena, text).unwrap();
    Encoder::new(&schema, unknown_fields, Conversion::Lenient)
        .encode(&arena, value, &mut out)
        .map_err(|error| error.to_string())?;
    Ok(out)
}

fn encode(schema: &str, text: &str) -> Result<Vec<u8>, String> {
    encode_with(schema, text, UnknownFields::Fail)
}

fn decode(schema: &str, datum: &[u8]) -> Result<String, String> {
    let (schema, mut arena) = (Schema::parse(schema).unwrap(), Arena::default());
    let span = arena.store(datum);
    let value = Decoder::new(&schema, &mut arena).decode(&mut arena, span, datum).map_err(|error| error.to_string())?;
    Ok(json::to_string(&arena, value))
}

fn read_by_reference(schema: &str, mut datum: &[u8]) -> Reference {
    let schema = apache_avro::Schema::parse_str(schema).unwrap();
    let reader = apache_avro::reader::datum::GenericDatumReader::builder(&schema).build().unwrap();
    let value = reader.read_value(&mut datum).unwrap();
    assert!(datum.is_empty());
    value
}

#[test]
fn each_type_round_trips_and_means_the_same_to_the_reference_library() {
    let logical = |base: &str, name: &str| format!(r#"{{"type":"{base}","logicalType":"{name}"}}"#);
    let wide = r#"{"type":"fixed","name":"f","size":13,"logicalType":"decimal","precision":30,"scale":1}"#;
    let decimal = |unscaled: i128| Reference::Decimal(apache_avro::Decimal::new(unscaled.to_be_bytes()).unwrap());
    let branch = |index, value| Reference::Union(index, Box::new(value));
    let cases = [
        (r#""long""#, "9007199254740993", Reference::Long(9_007_199_254_740_993)),
        (r#""long""#, "-9223372036854775808", Reference::Long(i64::MIN)),
        (r#""float""#, "1.1", Reference::Float(1.1)),
        (r#""double""#, r#""Infinity""#, Reference::Double(f64::INFINITY)),
        (r#""boolean""#, "true", Reference::Boolean(true)),
        (r#""bytes""#, r#""/wE=""#, Reference::Bytes(vec![0xff, 1])),
        (DECIMAL, "1.10", decimal(110)),
        (DECIMAL, "1.28", decimal(128)),
        (DECIMAL, "-1.29", decimal(-129)),
        (DECIMAL, "0.00", decimal(0)),
        (wide, "-1234567890123456789012345.6", decimal(-12_345_678_901_234_567_890_123_456)),
        (wide, "-0.1", decimal(-1)),
        (&logical("int", "date"), r#""2000-02-29""#, Reference::Date(11_016)),
        (&logical("int", "time-millis"), r#""00:00:01.500""#, Reference::TimeMillis(1_500)),
        (
            &logical("long", "timestamp-micros"),
            r#""2023-11-14T22:13:20.123456Z""#,
            Reference::TimestampMicros(1_700_000_000_123_456),
        ),
        (MILLIS, r#""9223372036854775807""#, Reference::TimestampMillis(i64::MAX)),
        (r#"{"type":"enum","name":"e","symbols":["A","B"]}"#, r#""B""#, Reference::Enum(1, "B".into())),
        (r#"["double","long","string"]"#, "7", branch(1, Reference::Long(7))),
        (r#"["long","string"]"#, r#""007""#, branch(1, Reference::String("007".into()))),
        (r#"{"type":"array","items":"int"}"#, "[1,-2]", Reference::Array(vec![Reference::Int(1), Reference::Int(-2)])),
        (r#"{"type":"map","values":"null"}"#, r#"{"k":null}"#, Reference::Map([("k".into(), Reference::Null)].into())),
    ];
    for (schema, text, expected) in cases {
        let datum = encode(schema, text).unwrap();
        assert_eq!(read_by_reference(schema, &datum), expected, "{text}");
        assert_eq!(decode(schema, &datum).unwrap(), text);
    }
}

#[test]
fn a_nullable_decimal_keeps_its_scale() {
    assert_eq!(decode(&format!(r#"["null",{DECIMAL}]"#), &[2, 4, 0x04, 0xD2]).unwrap(), "12.34");
}

#[test]
fn a_timestamp_may_be_spelt_in_several_ways() {
    for text in ["86400000", r#""1970-01-02""#, r#""1970-01-02 00:00:00""#, r#""1970-01-02t01:00:00.000+01:00""#] {
        assert_eq!(encode(MILLIS, text).unwrap(), encode(r#""long""#, "86400000").unwrap(), "{text}");
    }
}

#[test]
fn missing_fields_take_their_defaults() {
    let schema = r#"{"type":"record","name":"r","fields":[{"name":"a","type":"int","default":7},
        {"name":"b","type":"bytes","default":"\u00ff"},{"name":"c","type":["string","null"]}]}"#;
    assert_eq!(decode(schema, &encode(schema, "{}").unwrap()).unwrap(), r#"{"a":7,"b":"/w==","c":null}"#);
}

#[test]
fn a_value_that_would_change_is_refused() {
    let required = r#"{"type":"record","name":"r","fields":[{"name":"id","type":"string"}]}"#;
    let cases = [
        (DECIMAL, "1.239", "more than 2 decimal places"),
        (DECIMAL, "1e14", "more than 16 digits"),
        (r#""int""#, "2147483648", "too large"),
        (r#""long""#, "1.9", "a fraction"),
        (r#""float""#, "1e39", "too large"),
        (r#""double""#, "9007199254740993", "more digits"),
        (MILLIS, r#""2026-01-01T00:00:00.0001Z""#, "more precise"),
        (MILLIS, r#""01/02/2026""#, "ISO 8601"),
        (required, "{}", "/id: missing"),
        (required, r#"{"id":null}"#, "/id: expected text, found null"),
        (LIST, r#"{"next":{"extra":1}}"#, "/next/extra: the schema has no such field"),
    ];
    for (schema, text, expected) in cases {
        let error = encode(schema, text).unwrap_err();
        assert!(error.contains(expected), "{text}: {error}");
    }
    assert_eq!(encode_with(LIST, r#"{"extra":1}"#, UnknownFields::Drop).unwrap(), [0]);
}

#[test]
fn a_datum_that_lies_is_refused() {
    let huge = encode(r#""long""#, "1000000000000").unwrap();
    let cases = [
        (r#""string""#, &huge[..], "ends too early"),
        (r#""string""#, &[1], "ends too early"),
        (r#"{"type":"array","items":"null"}"#, &huge, "ends too early"),
        (r#""long""#, &[0xff; 11], "longer than 64 bits"),
        (r#""long""#, &[2, 2], "1 bytes follow"),
        (LIST, &[4], "no choice number 2"),
        (LIST, &[2; 100_000], "deeper than 512"),
    ];
    for (schema, datum, expected) in cases {
        let error = decode(schema, datum).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_number_stays_a_number_in_a_union_that_has_a_string_first() {
    for (number_type, text) in [("double", "5"), ("float", "1.5"), ("long", "7.0")] {
        let schema =
            format!(r#"{{"type":"record","name":"r","fields":[{{"name":"v","type":["string","{number_type}"]}}]}}"#);
        let datum = encode(&schema, &format!(r#"{{"v":{text}}}"#)).unwrap();
        assert_eq!(datum[0], 2, "{text} should take the second branch, {number_type}");
    }
}
