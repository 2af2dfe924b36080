//! Cell blocks as `KeyValueCodec` writes them. Each cell is, with big-endian numbers:
//!
//! ```text
//! length of the rest: 4 | key length: 4 | value length: 4 | key | value
//! key = row length: 2 | row | family length: 1 | family | qualifier | timestamp: 8 | type: 1
//! ```

use bytes::{Buf, BufMut};

const LENGTHS_BYTES: usize = 12;
const TIMESTAMP_AND_TYPE_BYTES: usize = 9;

#[derive(Clone, Copy)]
pub(crate) enum CellType {
    Put = 4,
    /// Hides every version up to the cell's timestamp.
    DeleteColumn = 12,
}

/// The start of each cell of a row, with room for the lengths.
pub(crate) fn write_head(row: &[u8], head: &mut Vec<u8>) {
    head.clear();
    head.put_bytes(0, LENGTHS_BYTES);
    head.put_u16(row.len() as u16);
    head.put_slice(row);
}

/// The part of a key that follows the row.
pub(crate) fn key_tail(family: &[u8], qualifier: &[u8], timestamp: i64, cell_type: CellType) -> Vec<u8> {
    [&[family.len() as u8], family, qualifier, &timestamp.to_be_bytes(), &[cell_type as u8]].concat()
}

/// Returns the cell's size.
#[inline]
pub(crate) fn write(head: &[u8], key_tail: &[u8], write_value: impl FnOnce(&mut Vec<u8>), out: &mut Vec<u8>) -> usize {
    let start = out.len();
    out.extend_from_slice(head);
    out.extend_from_slice(key_tail);
    write_value(out);
    let (size, key_length) = (out.len() - start, head.len() - LENGTHS_BYTES + key_tail.len());
    let lengths = &mut out[start..start + LENGTHS_BYTES];
    lengths[..4].copy_from_slice(&(size as u32 - 4).to_be_bytes());
    lengths[4..8].copy_from_slice(&(key_length as u32).to_be_bytes());
    lengths[8..].copy_from_slice(&((size - LENGTHS_BYTES - key_length) as u32).to_be_bytes());
    size
}

pub(crate) struct Cell<'a> {
    pub encoded: &'a [u8],
    pub row: &'a [u8],
    /// The family and the qualifier, as encoded.
    pub column: &'a [u8],
    pub qualifier: &'a [u8],
    pub value: &'a [u8],
}

/// Ends early at a cell that is cut short.
pub(crate) fn read(mut block: &[u8]) -> impl Iterator<Item = Cell<'_>> {
    std::iter::from_fn(move || {
        let mut rest = block;
        let encoded = block.split_off(..4 + rest.try_get_u32().ok()? as usize)?;
        let (key_length, value_length) = (rest.try_get_u32().ok()? as usize, rest.try_get_u32().ok()? as usize);
        let mut key = rest.split_off(..key_length)?;
        let row_length = key.try_get_u16().ok()?;
        let row = key.split_off(..usize::from(row_length))?;
        let column = key.get(..key.len().checked_sub(TIMESTAMP_AND_TYPE_BYTES)?)?;
        let qualifier = column.get(1 + usize::from(*column.first()?)..)?;
        Some(Cell { encoded, row, column, qualifier, value: rest.get(..value_length)? })
    })
}
