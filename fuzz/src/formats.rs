//! A reader must not fail in any way but with an error, and must give the same items wherever its input is cut.

use std::sync::{Arc, LazyLock};

use weirline_record::avro::{Input, Origin, Schema};
use weirline_record::{Arena, Limits, Outcome, Reader, Sequel, Stream, Value, Writer, csv, json, syslog};

static SCHEMA: LazyLock<Arc<Schema>> =
    LazyLock::new(|| Schema::parse(include_str!("../seeds/record.avsc")).unwrap().into());

pub fn json(input: &[u8]) {
    for text in read(&Reader::Json, input) {
        let mut arena = Arena::default();
        let again = json::parse_bytes(&mut arena, &text).expect("what is written can be read");
        assert_eq!(written(&arena, again), text);
    }
    assert_cuts_change_nothing(&Reader::Json, input);
}

/// The first byte chooses the dialect.
pub fn csv(input: &[u8]) {
    let Some((choice, input)) = input.split_first() else { return };
    let (escape, schema) = ((choice & 1 == 1).then_some(b'\\'), (choice & 2 == 2).then(|| SCHEMA.clone()));
    let reader = Reader::Csv(csv::Dialect { escape, schema, ..csv::Dialect::default() }.into());
    read(&reader, input);
    assert_cuts_change_nothing(&reader, input);
}

/// The first byte chooses whether records are converted to the schema of bare datums.
pub fn avro(input: &[u8]) {
    let Some((choice, input)) = input.split_first() else { return };
    let origin = Origin::Flow { bare: Some(SCHEMA.clone()), known: vec![SCHEMA.clone()] };
    let reader = Reader::Avro(Input { origin, target: (choice & 1 == 1).then(|| SCHEMA.clone()) }.into());
    read(&reader, input);
    stream(&reader, input, input.len() / 3 + 1);
}

pub fn syslog(input: &[u8]) {
    read(&Reader::Syslog(syslog::Zone::named("Europe/Berlin").unwrap()), input);
}

fn written(arena: &Arena, record: Value) -> Vec<u8> {
    let mut text = Vec::new();
    Writer::JSON.start().write_message(arena, record, &mut text).unwrap();
    text
}

/// The message's first records, as JSON.
fn read(reader: &Reader, input: &[u8]) -> Vec<Vec<u8>> {
    let mut arena = Arena::default();
    let (message, mut reading) = (arena.store(input), reader.start(&mut arena));
    let Ok(only) = reading.read(&mut arena, message, Default::default) else { return Vec::new() };
    let others =
        reading.items.iter().filter_map(|item| if let Outcome::Record(it) = item.outcome { Some(it) } else { None });
    only.into_iter().chain(others).take(100).map(|record| written(&arena, record)).collect()
}

/// Each item's line and bytes, and whether it is a record.
fn stream(reader: &Reader, input: &[u8], piece_bytes: usize) -> Vec<(u64, Vec<u8>, bool)> {
    let mut stream = Stream::new(Some(reader), Limits { record_bytes: 1 << 16, items: 5 });
    let (mut pending, mut found) = (Vec::new(), Vec::new());
    for (piece, sequel) in input.chunks(piece_bytes).map(|it| (it, Sequel::More)).chain([(&[][..], Sequel::End)]) {
        pending.extend_from_slice(piece);
        loop {
            let (mut arena, mut items) = (Arena::default(), Vec::new());
            let span = arena.store(&pending);
            let used = stream.read(&mut arena, span, sequel, &mut items);
            let items = items.iter().take(100);
            found.extend(
                items.map(|it| (it.line, arena.bytes(it.bytes).into(), matches!(it.outcome, Outcome::Record(_)))),
            );
            if pending.drain(..used).len() == 0 {
                break;
            }
        }
    }
    assert!(pending.is_empty(), "the end of the input is lost");
    found
}

fn assert_cuts_change_nothing(reader: &Reader, input: &[u8]) {
    let piece_bytes = 1 + input.len() / 16;
    assert_eq!(stream(reader, input, piece_bytes), stream(reader, input, usize::MAX));
}
