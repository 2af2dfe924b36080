use std::sync::Arc;

use weirline_record::avro::{Catalog, Container, Framing, Input, Origin, Output, Schema};
use weirline_record::{Codec, Reader, UnknownFields, Writer};

use crate::common::{read_message, read_stream, write_document};

const OLD: &str = r#"{"type":"record","name":"r","fields":[{"name":"id","type":"int"},{"name":"gone","type":"string"},
    {"name":"who","type":"string"},{"name":"kind","type":{"type":"enum","name":"k","symbols":["A","B"]}}]}"#;
const RECORD: &str = r#"{"id":7,"gone":"x","who":"Ann","kind":"B"}"#;

fn schema(text: &str) -> Arc<Schema> {
    Schema::parse(text).unwrap().into()
}

pub fn writer(framing: Framing) -> Writer {
    Writer::Avro(Output { framing, unknown_fields: UnknownFields::Fail }.into())
}

pub fn reader(bare: Option<Arc<Schema>>, target: Option<Arc<Schema>>) -> Reader {
    Reader::Avro(Input { origin: Origin::Flow { known: bare.iter().cloned().collect(), bare }, target }.into())
}

fn file(schema_text: &str, codec: Option<Codec>, records: &[&str]) -> Vec<u8> {
    write_document(&writer(Framing::Container(Container::new(schema(schema_text), codec))), records).0
}

/// A file whose one block has this count and these bytes.
fn file_with_block(schema_text: &str, codec: Option<Codec>, count: usize, datums: &[u8]) -> Vec<u8> {
    let writer = writer(Framing::Container(Container::new(schema(schema_text), codec)));
    [&writer.head(), &*writer.body(datums, count, true)].concat()
}

#[test]
fn data_of_an_older_schema_is_converted_in_every_framing() {
    let new = schema(
        r#"{"type":"record","name":"r","fields":[{"name":"name","aliases":["who"],"type":"bytes"},
        {"name":"id","type":["null","double"]},{"name":"added","type":"string","default":"none"},
        {"name":"kind","type":{"type":"enum","name":"k","symbols":["A","OTHER"],"default":"OTHER"}}]}"#,
    );
    let expected = [r#"{"name":"QW5u","id":7.0,"added":"none","kind":"OTHER"}"#];
    let framings = [
        Framing::Bare(schema(OLD)),
        Framing::SingleObject(schema(OLD)),
        Framing::Container(Container::new(schema(OLD), None)),
    ];
    for framing in framings {
        let message = write_document(&writer(framing), &[RECORD]).0;
        assert_eq!(read_message(&reader(Some(schema(OLD)), Some(new.clone())), &message), expected);
    }

    let catalog = Arc::<Catalog>::default();
    catalog.add(258, Ok(Schema::parse(OLD).unwrap()));
    catalog.choose(Ok(258));
    let message = write_document(&writer(Framing::Confluent(catalog.clone())), &[RECORD]).0;
    assert_eq!(message[..5], [0, 0, 0, 1, 2]);
    let reader = Reader::Avro(Input { origin: Origin::Registry(catalog), target: Some(new) }.into());
    assert_eq!(read_message(&reader, &message), expected);
    assert!(read_message(&reader, br#"{"a":1}"#)[0].contains("lacks Confluent's header"));
}

#[test]
fn the_reference_library_reads_our_container() {
    let bytes = file(OLD, Some(Codec::RawDeflate), &[RECORD, RECORD]);
    assert_eq!(apache_avro::Reader::new(&bytes[..]).unwrap().map(Result::unwrap).count(), 2);
}

#[test]
fn a_damaged_block_fails_alone_wherever_the_pieces_end() {
    let one = file(OLD, Some(Codec::RawSnappy), &[RECORD]);
    let block = &one[writer(Framing::Container(Container::new(schema(OLD), Some(Codec::RawSnappy)))).head().len()..];
    let (mut flipped, mut lying) = (block.to_vec(), block.to_vec());
    (flipped[6], lying[1]) = (!flipped[6], lying[1] + 4);
    let bytes = [&one, &flipped, block, &lying, block, &one].concat();
    for piece_bytes in [1, 7, bytes.len()] {
        let items = read_stream(&reader(None, None), &bytes, piece_bytes, 1000);
        let are_records: Vec<bool> = items.iter().map(|item| item.ends_with(RECORD)).collect();
        assert_eq!(are_records, [true, false, true, false, true, true], "{items:?}");
    }
}

#[test]
fn a_container_that_lies_or_explodes_is_refused() {
    let empty = r#"{"type":"record","name":"r0","fields":[{"name":"a","type":"null"}]}"#.to_string();
    let doubling = (0..30).fold(empty, |inner, level| {
        let fields = format!(r#"[{{"name":"a","type":{inner}}},{{"name":"b","type":"r{level}"}}]"#);
        format!(r#"{{"type":"record","name":"r{}","fields":{fields}}}"#, level + 1)
    });
    let cases = [
        (file_with_block(r#""null""#, None, 1 << 40, b""), "claims 1099511627776 records"),
        (file_with_block(r#""string""#, None, 1, b"\xfe\xff\xff\xff\x0f"), "ends too early"),
        (file_with_block(r#""bytes""#, Some(Codec::Zstd), 1, &vec![0; 40 << 20]), "when it is decompressed"),
        (file_with_block(&doubling, None, 1, b""), "too much memory"),
    ];
    for (bytes, expected) in cases {
        let items = read_message(&reader(None, None), &bytes);
        assert!(matches!(&items[..], [only] if only.contains(expected)), "{items:?}");
    }
}

/// Java's `SchemaNormalization.parsingFingerprint64` gives this for `"long"`, and a logical type makes no difference.
#[test]
fn a_single_object_has_javas_fingerprint() {
    let timestamp = schema(r#"{"type":"long","logicalType":"timestamp-millis"}"#);
    let message = write_document(&writer(Framing::SingleObject(timestamp)), &["1"]).0;
    assert_eq!(message[2..10], (-3_434_872_931_120_570_953_i64).to_le_bytes());
}

#[test]
fn a_union_keeps_its_branch_through_a_conversion() {
    let events = |id: &str| {
        let event = |name| {
            format!(
                r#"{{"type":"record","name":"{name}","fields":[{{"name":"id","type":"{id}"}},{{"name":"{name}","type":"null","default":null}}]}}"#
            )
        };
        format!("[{},{}]", event("Created"), event("Deleted"))
    };
    let old = r#"[{"type":"record","name":"Created","fields":[{"name":"id","type":"int"}]},{"type":"record","name":"Deleted","fields":[{"name":"id","type":"int"}]}]"#;
    assert_eq!(
        read_message(&reader(Some(schema(old)), Some(schema(&events("long")))), &[2, 14]),
        [r#"{"id":7,"Deleted":null}"#]
    );
}

#[test]
fn a_container_is_read_although_its_names_and_defaults_are_not_valid() {
    let odd = r#"{"type":"record","name":"r","namespace":"my-server.a","fields":[{"name":"größe","type":"string","default":"xx"}]}"#;
    let mut bytes = file(odd, None, &[r#"{"größe":"L"}"#]);
    let default = bytes.windows(4).position(|part| part == br#""xx""#).unwrap();
    bytes[default..][..4].copy_from_slice(b"null");
    assert_eq!(read_message(&reader(None, None), &bytes.repeat(2)), [r#"{"größe":"L"}"#; 2]);
}

#[test]
fn an_unknown_single_object_is_not_taken_for_bare_datums() {
    let object = write_document(&writer(Framing::SingleObject(schema(r#""long""#))), &["1"]).0;
    let reader = reader(Some(schema(r#""int""#)), None);
    assert!(read_message(&reader, &object)[0].contains("fingerprint"));
    assert!(matches!(&read_stream(&reader, &object, 3, 100)[..], [only] if only.starts_with("1 !")));
}
