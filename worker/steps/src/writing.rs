//! The `writer` setting.

use weirline_engine::Content;
use weirline_record::{Arena, WriteError, Writer, Writing};

/// Without a writer, records leave as JSON.
pub(crate) fn or_json(writer: Option<&Writer>) -> &Writer {
    writer.unwrap_or(&Writer::JSON)
}

/// Appends the content as a whole message, or leaves `out` as it was. A tombstone has none.
#[inline]
pub(crate) fn message(
    writing: &mut Writing,
    arena: &Arena,
    content: Content,
    out: &mut Vec<u8>,
) -> Result<(), WriteError> {
    match content {
        Content::Record(record) => writing.write_message(arena, record, out)?,
        Content::Bytes(bytes) => out.extend_from_slice(arena.bytes(bytes)),
        Content::Tombstone => {}
    }
    Ok(())
}

/// The same, as one item of a document. A tombstone is an empty line.
#[inline]
pub(crate) fn item(
    writing: &mut Writing,
    arena: &Arena,
    content: Content,
    out: &mut Vec<u8>,
) -> Result<(), WriteError> {
    match content {
        Content::Record(record) => writing.write_item(arena, record, out),
        Content::Bytes(bytes) => writing.write_line(arena.bytes(bytes), out),
        Content::Tombstone => writing.write_line(b"", out),
    }
}

/// Call it before each message. After the first few it makes room for the rest at once, as growing in steps copies all.
#[inline]
pub(crate) fn reserve(out: &mut Vec<u8>, written: usize, total: usize) {
    const SAMPLE_COUNT: usize = 16;
    if written == SAMPLE_COUNT {
        let expected = out.len() / SAMPLE_COUNT * (total - SAMPLE_COUNT);
        out.reserve_exact((expected + expected / 8).min(1 << 20));
    }
}
