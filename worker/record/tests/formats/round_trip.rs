//! Values survive each format.

use std::sync::Arc;

use fastrand::Rng;
use weirline_record::avro::{Container, Framing, Schema};
use weirline_record::csv::{Dialect, Output, Style};
use weirline_record::{Arena, Codec, Lines, Outcome, Reader, Value, Writer, json};

use crate::avro_framing::{reader, writer};
use crate::common::write_document;

const SCHEMA: &str = r#"{"type":"record","name":"r","fields":[{"name":"z","type":"string"},{"name":"id","type":"long"},
    {"name":"amount","type":{"type":"bytes","logicalType":"decimal","precision":40,"scale":2}},
    {"name":"at","type":{"type":"long","logicalType":"timestamp-micros"}},{"name":"note","type":["null","string"]},
    {"name":"raw","type":["null","bytes"]},{"name":"ok","type":"boolean"},{"name":"list","type":{"type":"array","items":"long"}}]}"#;

/// As JSON spells it.
fn text(random: &mut Rng) -> Vec<u8> {
    let parts: [&[u8]; 14] = [
        b"007",
        b"1.10",
        b",",
        b";",
        b"\\\"",
        b"\\n",
        b"\\r",
        b"\\t",
        b" ",
        b"=1",
        b"\\\\",
        "é🙂".as_bytes(),
        b"\xff",
        b"null",
    ];
    let parts = (0..random.usize(..4)).flat_map(|_| *random.choice(&parts).unwrap()).copied().collect::<Vec<_>>();
    [b"\"", &*parts, b"\""].concat()
}

fn object(fields: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let fields: Vec<Vec<u8>> =
        fields.iter().map(|(name, value)| [format!("\"{name}\":").as_bytes(), value].concat()).collect();
    [b"{", &*fields.join(&b','), b"}"].concat()
}

fn typed(random: &mut Rng) -> Vec<u8> {
    let at = format!("\"2027-01-02T09:30:00.{:05}1Z\"", random.u32(..100_000));
    object(&[
        ("z", text(random)),
        ("id", random.i64(..).to_string().into()),
        ("amount", format!("{}.{}0", random.i128(1..1 << 100) >> random.u32(..100) | 1, random.u8(..10)).into()),
        ("at", at.into()),
        ("note", if random.bool() { text(random) } else { "null".into() }),
        ("raw", if random.bool() { "\"/wE=\"" } else { "null" }.into()),
        ("ok", random.bool().to_string().into()),
        ("list", format!("[{}]", vec!["9007199254740993"; random.usize(..3)].join(",")).into()),
    ])
}

fn untyped(random: &mut Rng) -> Vec<u8> {
    let mut fields = vec![("z", text(random)), ("big", "12345678901234567890123.10".into()), ("none", "null".into())];
    fields.push(("inner", if random.u8(..3) == 0 { untyped(random) } else { typed(random) }));
    random.shuffle(&mut fields);
    object(&fields[..random.usize(..=4)])
}

/// Compact, and spelt out from each value rather than copied.
fn spelt(arena: &mut Arena, value: Value) -> Vec<u8> {
    let (copy, mut out) = (crate::json::rebuilt(arena, value), Vec::new());
    json::write(arena, copy, &mut out);
    out
}

fn check(writer: &Writer, reader: &Reader, most: usize, make: fn(&mut Rng) -> Vec<u8>) {
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let records: Vec<Vec<u8>> = (0..random.usize(1..=most)).map(|_| make(&mut random)).collect();
        let ((document, left_out), mut arena) = (write_document(writer, &records), Arena::default());
        assert_eq!(left_out, [""; 0]);
        let (span, mut reading) = (arena.store(&document), reader.start(&mut arena));
        let values = match reading.read(&mut arena, span, Default::default).unwrap() {
            Some(only) => vec![only],
            None => reading
                .items
                .iter()
                .map(|it| if let Outcome::Record(it) = it.outcome { it } else { Value::Null })
                .collect(),
        };
        let found: Vec<Vec<u8>> = values.into_iter().map(|value| spelt(&mut arena, value)).collect();
        assert!(
            found == records,
            "seed {seed}: {}\ngave {}",
            document.escape_ascii(),
            found.join(&b'\n').escape_ascii()
        );
    }
}

#[test]
fn through_json() {
    for (is_array, is_pretty) in [(false, false), (true, false), (false, true), (true, true)] {
        check(&Writer::Json { is_array, is_pretty }, &Reader::Json, 5, untyped);
    }
}

#[test]
fn through_avro() {
    let schema = Arc::new(Schema::parse(SCHEMA).unwrap());
    let reader = reader(Some(schema.clone()), None);
    check(&writer(Framing::Bare(schema.clone())), &reader, 1, typed);
    check(&writer(Framing::SingleObject(schema.clone())), &reader, 1, typed);
    for codec in
        [Codec::RawDeflate, Codec::RawSnappy, Codec::Zstd, Codec::Bzip2, Codec::Xz].map(Some).into_iter().chain([None])
    {
        check(&writer(Framing::Container(Container::new(schema.clone(), codec))), &reader, 5, typed);
    }
}

#[test]
fn through_csv() {
    for separator in *b",;\t|" {
        let writer = |quotes_empty_text| {
            let style = Style { separator, guards_formulas: false, quotes_empty_text, ..Style::default() };
            Writer::Csv(Output::new(style, None).into())
        };
        check(&writer(false), &Reader::Csv(Arc::default()), 5, |it| object(&[("z", text(it)), ("a", text(it))]));
        check(&writer(false), &Reader::Csv(Arc::default()), 5, |it| object(&[("only", text(it))]));
        let dialect = Dialect { schema: Some(Schema::parse(SCHEMA).unwrap().into()), ..Dialect::default() };
        check(&writer(true), &Reader::Csv(dialect.into()), 5, typed);
    }
}

#[test]
fn through_lines() {
    let lines = Lines { field: Some("line".into()) };
    check(&Writer::Lines(lines.clone()), &Reader::Lines(lines), 5, |random| {
        let text = std::iter::repeat_with(|| text(random)).find(|text| text.len() > 2 && !text.contains(&b'\\'));
        object(&[("line", text.unwrap())])
    });
}
