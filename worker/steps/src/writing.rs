//! The `writer` setting.

use weirline_engine::Content;
use weirline_record::avro::DatumError;
use weirline_record::{Arena, Writer, Writing};

/// Without a writer, records leave as JSON.
pub(crate) fn start(writer: Option<&Writer>) -> Writing<'_> {
    writer.unwrap_or(&Writer::Json).start()
}

/// Appends the content, or leaves `out` as it was. A tombstone has none.
#[inline]
pub(crate) fn write(
    writing: &mut Writing,
    arena: &Arena,
    content: Content,
    out: &mut Vec<u8>,
) -> Result<(), DatumError> {
    match content {
        Content::Record(record) => writing.write(arena, record, out)?,
        Content::Bytes(bytes) => out.extend_from_slice(arena.bytes(bytes)),
        Content::Tombstone => {}
    }
    Ok(())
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
