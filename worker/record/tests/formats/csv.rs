use std::sync::Arc;

use weirline_java::DatePattern;
use weirline_record::avro::Schema;
use weirline_record::csv::{Charset, Dialect, Output, Style};
use weirline_record::{Reader, UnknownFields, Writer};

use crate::common::{read_message, read_stream, write_document};

fn read_with(dialect: Dialect, text: impl AsRef<[u8]>) -> Vec<String> {
    read_message(&Reader::Csv(dialect.into()), text.as_ref())
}

fn read(text: impl AsRef<[u8]>) -> Vec<String> {
    read_with(Dialect::default(), text)
}

fn written(style: Style, records: &[&str]) -> String {
    String::from_utf8(write_document(&Writer::Csv(Output::new(style, None).into()), records).0).unwrap()
}

#[test]
fn without_a_schema_every_digit_is_kept() {
    assert_eq!(read("zip,amt\n01234,1234567.89"), [r#"{"zip":"01234","amt":"1234567.89"}"#]);
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_result() {
    let utf16: Vec<u8> =
        "\u{feff}id\tname\r\n1\tAnn\r\n2\tB, C\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 12] = [
        b"id,name\n1,Ann\n2,\"B, C\"\n",
        b"\xEF\xBB\xBFid,name\r\n1,Ann\r\n2,\"B, C\"",
        b"id,name\r1,Ann\r2,\"B, C\"\r",
        b"id;name\n1;Ann\n2;B, C\n",
        b"sep=|\nid|name\n1|Ann\n2|B, C\n",
        b"id, name\n1, Ann\n2, \"B, C\"\n",
        b"\"id\",\"name\",,\n\"1\",\"Ann\",,\n,,,\n\n\"2\",\"B, C\",,\n",
        b"Customers\nid,name\n1,Ann\n2,\"B, C\"\n",
        b"Customers;\n;\nid;name\n1;Ann\n2;B, C\n",
        b"# exported today\n\n\nid,name\n1,Ann\n2,\"B, C\"\n",
        b"id,name\n1,Ann\n  \nid,name\n2,\"B, C\"\n",
        &utf16,
    ];
    for file in files {
        assert_eq!(
            read(file),
            [r#"{"id":"1","name":"Ann"}"#, r#"{"id":"2","name":"B, C"}"#],
            "{}",
            file.escape_ascii()
        );
    }
    let charset = Charset::for_label(b"windows-1252");
    assert_eq!(read_with(Dialect { charset, ..Dialect::default() }, b"a\ncaf\xE9"), [r#"{"a":"café"}"#]);
}

#[test]
fn what_is_ambiguous_is_named() {
    let cases = [
        ("a,b;c\n1,2;3", "could be separated by `,` or by `;`"),
        ("a,a\n1,2", "names the column `a` twice"),
        ("1,2", "a header and no rows"),
        ("amount\n1,5\n2,5", "has 2 fields, not the 1"),
        ("a,b\n1", "has 1 fields, not the 2"),
        ("name\nSmith, John\nDoe, Jane", "has 2 fields, not the 1"),
        ("a\0,\0b\0\n\x001\0,\x002\0", "is not text"),
    ];
    for (text, expected) in cases {
        assert!(read(text).iter().all(|item| item.contains(expected)), "{:?}", read(text));
    }
}

#[test]
fn a_broken_row_fails_alone_wherever_the_pieces_end() {
    let text = b"Title\r\na,b\r\n1,\"x\r\ny\"\r\n2,\"open\r\n3,fine\r\n4,\"q\"\"q\"\r\n5\r\n6,\"never closed\r\n7,last";
    let expected = [
        r#"3 {"a":"1","b":"x\r\ny"}"#,
        r#"5 !2,"open"#,
        r#"6 {"a":"3","b":"fine"}"#,
        r#"7 {"a":"4","b":"q\"q"}"#,
        "8 !5",
        r#"9 !6,"never closed"#,
        r#"10 {"a":"7","b":"last"}"#,
    ];
    for piece_bytes in 1..=text.len() {
        assert_eq!(read_stream(&Reader::Csv(Arc::default()), text, piece_bytes, 1000), expected, "{piece_bytes}");
    }
}

#[test]
fn a_schema_types_the_columns_that_it_knows() {
    let schema = r#"{"type":"record","name":"r","fields":[{"name":"order_id","type":"long"},
        {"name":"amount","type":{"type":"bytes","logicalType":"decimal","precision":9,"scale":2}},
        {"name":"day","type":{"type":"int","logicalType":"date"}},{"name":"note","type":["null","string"]},
        {"name":"paid","type":"boolean","default":false}]}"#;
    let (schema, date_pattern) = (Schema::parse(schema).ok().map(Arc::new), DatePattern::parse("dd.MM.yyyy").ok());
    let text = "Order ID,AMOUNT,day,note,extra\n9007199254740993, 1.1 ,02.01.2027,,007\n2,1,02.01.2027,\"\",\n3,\"1,5\",02.01.2027,,";
    let expected = [
        r#"{"order_id":9007199254740993,"amount":1.10,"day":"2027-01-02","note":null,"extra":"007","paid":false}"#,
        r#"{"order_id":2,"amount":1.00,"day":"2027-01-02","note":"","extra":"","paid":false}"#,
        "!the CSV column `amount` holds `1,5`: the text is not a number",
    ];
    assert_eq!(read_with(Dialect { schema, date_pattern, ..Dialect::default() }, text), expected);
}

#[test]
fn an_escape_character_takes_the_next_one_as_it_is() {
    let dialect = Dialect { escape: Some(b'\\'), ..Dialect::default() };
    assert_eq!(read_with(dialect, "a,b\nx\\,y,\"q\\\"q\""), [r#"{"a":"x,y","b":"q\"q"}"#]);
}

#[test]
fn the_writer_keeps_text_from_becoming_a_formula() {
    let record = r#"{"=h":"=1+1","b":"-1.5","c":-2,"d":"+49 30","e":"@x","f":" =2","g":"-inf","h":[1,2]}"#;
    let guarded = "\"'=h\",b,c,d,e,f,g,h\n\"'=1+1\",-1.5,-2,\"'+49 30\",\"'@x\",\"' =2\",\"'-inf\",\"[1,2]\"";
    assert_eq!(written(Style::default(), &[record]), guarded);
    assert_eq!(written(Style { guards_formulas: false, ..Style::default() }, &[r#"{"a":"=1"}"#]), "a\n=1");
}

#[test]
fn a_document_has_the_columns_of_all_its_records_unless_they_are_given() {
    let records = [r#"{"a":1}"#, r#"{"b":2,"a":null}"#];
    assert_eq!(written(Style::default(), &records), "a,b\n1,\n,2");
    let given = |unknown_fields| {
        Writer::Csv(Output::new(Style { unknown_fields, ..Style::default() }, Some(vec!["a".into()])).into())
    };
    assert!(write_document(&given(UnknownFields::Fail), &records).1[0].contains("no column for the field `b`"));
    assert_eq!(write_document(&given(UnknownFields::Drop), &records).0, b"a\n1\n\"\"");
}

#[test]
fn a_header_with_an_unnamed_column_is_no_title() {
    assert_eq!(read(",name\nx,Ann\ny,Bob"), [r#"{"column1":"x","name":"Ann"}"#, r#"{"column1":"y","name":"Bob"}"#]);
}

#[test]
fn a_schema_takes_no_row_for_a_header_and_guesses_no_date() {
    let schema =
        r#"{"type":"record","name":"r","fields":[{"name":"day","type":["null",{"type":"int","logicalType":"date"}]}]}"#;
    let cases = [
        ("x\ny", "names no field"),
        ("day\n20240131", "`dateFormat`"),
        ("day\n01/02/2024", "`dateFormat`"),
        ("day\n31.01.24", "`dateFormat`"),
        ("day\n31.01.2024", "2024-01-31"),
        ("day\n2024/1/31", "2024-01-31"),
        ("day\n31 Jan 2024", "2024-01-31"),
    ];
    for (text, expected) in cases {
        let dialect = Dialect { schema: Schema::parse(schema).ok().map(Arc::new), ..Dialect::default() };
        assert!(read_with(dialect, text)[0].contains(expected));
    }
}
