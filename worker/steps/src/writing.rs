//! The `writer` setting.

use weirline_engine::Content;
use weirline_record::avro::DatumError;
use weirline_record::{Arena, Writer, Writing};

/// Without a writer, records leave as JSON.
pub(crate) fn start(writer: Option<&Writer>) -> Writing<'_> {
    writer.map_or(Writing::Json, Writer::start)
}

/// Appends the content, or leaves `out` as it was. A tombstone has none.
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
