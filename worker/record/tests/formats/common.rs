use weirline_record::{Arena, Item, Limits, Outcome, Reader, Sequel, Stream, Writer, json};

/// `LINE record`, or `LINE !bytes`.
fn describe(arena: &Arena, item: &Item) -> String {
    match item.outcome {
        Outcome::Record(record) => format!("{} {}", item.line, json::to_string(arena, record)),
        _ => format!("{} !{}", item.line, String::from_utf8_lossy(arena.bytes(item.bytes))),
    }
}

pub fn read_stream(reader: &Reader, bytes: &[u8], piece_bytes: usize, record_bytes: usize) -> Vec<String> {
    let mut stream = Stream::new(Some(reader), Limits { record_bytes, items: 3 });
    let (mut pending, mut described) = (Vec::new(), Vec::new());
    for (piece, sequel) in bytes.chunks(piece_bytes).map(|piece| (piece, Sequel::More)).chain([(&[][..], Sequel::End)])
    {
        pending.extend_from_slice(piece);
        loop {
            let (mut arena, mut items) = (Arena::default(), Vec::new());
            let span = arena.store(&pending);
            let used = stream.read(&mut arena, span, sequel, &mut items);
            described.extend(items.iter().map(|item| describe(&arena, item)));
            if pending.drain(..used).len() == 0 {
                break;
            }
        }
    }
    assert!(pending.is_empty());
    described
}

/// Each record as JSON, and each failure as `!` and its reason.
pub fn read_message(reader: &Reader, bytes: &[u8]) -> Vec<String> {
    let mut arena = Arena::default();
    let (span, mut reading) = (arena.store(bytes), reader.start(&mut arena));
    match reading.read(&mut arena, span, Default::default) {
        Ok(Some(record)) => vec![json::to_string(&arena, record)],
        Err(error) => vec![format!("!{error}")],
        Ok(None) => (reading.items.iter())
            .map(|item| match &item.outcome {
                Outcome::Record(record) => json::to_string(&arena, *record),
                Outcome::Bytes => String::from_utf8_lossy(arena.bytes(item.bytes)).into(),
                Outcome::Failed(error) => format!("!{error}"),
            })
            .collect(),
    }
}

/// Each record is JSON. Returns the document, and the reasons of those that it lacks.
pub fn write_document(writer: &Writer, records: &[impl AsRef<[u8]>]) -> (Vec<u8>, Vec<String>) {
    let (mut arena, mut out) = (Arena::default(), Vec::new());
    let records: Vec<_> = records.iter().map(|text| json::parse_bytes(&mut arena, text.as_ref()).unwrap()).collect();
    let left_out = writer.start().write_document(&arena, &records, &mut out);
    (out, left_out.into_iter().map(|(_, error)| error.to_string()).collect())
}
