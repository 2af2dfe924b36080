//! Searches short texts 16 bytes at a time. For them, a call into `memchr` costs more than the search.

pub(crate) use wide::u8x16 as Block;

pub(crate) const BLOCK_BYTES: usize = 16;

/// The place of the first of these bytes, or the length of the text.
#[inline(always)]
pub(crate) fn until<const N: usize>(text: &[u8], wanted: [u8; N]) -> usize {
    let mut at = 0;
    while let Some(bytes) = text[at..].first_chunk() {
        let block = Block::from_array(*bytes);
        let found = wanted.iter().fold(Block::splat(0), |found, &byte| found | block.simd_eq(Block::splat(byte)));
        match found.to_bitmask() {
            0 => at += BLOCK_BYTES,
            places => return at + places.trailing_zeros() as usize,
        }
    }
    text[at..].iter().position(|byte| wanted.contains(byte)).map_or(text.len(), |found| at + found)
}
