//! Makes batches of input that comes in pieces.

use bytes::Bytes;
use weirline_engine::{Column, Intake};
use weirline_record::{Item, Outcome, Reader, Sequel, Stream, Value};

/// Returns the whole messages at the start of `text`, up to a batch of them, and how many bytes they took. `choose` may
/// leave some out.
pub(crate) fn split(
    stream: &mut Stream,
    reader: Option<&Reader>,
    text: Bytes,
    sequel: Sequel,
    choose: impl FnOnce(&mut Vec<Item>),
) -> (Intake, usize) {
    let (mut intake, mut items) = (Intake::default(), Vec::new());
    let piece = intake.arena.adopt(text);
    let used = stream.read(&mut intake.arena, piece, sequel, &mut items);
    choose(&mut items);
    intake.is_read = !matches!(reader, Some(Reader::Syslog(_)));
    intake.set("line.number", items.iter().map(|item| Value::Long(item.line as i64)).collect());
    if let Some((name, header)) = reader.and_then(Reader::header_attribute).zip(stream.header()) {
        let header = intake.arena.text(header);
        intake.set(name, Column::Constant(header));
    }
    for Item { outcome, bytes, .. } in items {
        match outcome {
            Outcome::Record(record) => intake.push_record(record, bytes),
            Outcome::Bytes => intake.push(Some(bytes)),
            Outcome::Failed(error) => intake.push_failure(bytes, error),
        }
    }
    (intake, used)
}
