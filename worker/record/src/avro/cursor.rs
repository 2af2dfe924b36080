//! Reads the primitives of the binary encoding.

use super::DatumError;
use super::schema::Size;
use crate::Span;

/// Items such as null take no bytes, so a datum's length alone does not bound its count of them.
const MAX_EMPTY_ITEMS: usize = 65_536;

pub(super) struct Cursor<'a> {
    span: Span,
    bytes: &'a [u8],
    pub at: usize,
    items_left: usize,
}

impl<'a> Cursor<'a> {
    /// `bytes` is the content of `span`.
    #[inline]
    pub fn within(span: Span, bytes: &'a [u8]) -> Cursor<'a> {
        Cursor { span, ..Cursor::new(bytes) }
    }

    #[inline]
    pub fn new(bytes: &'a [u8]) -> Cursor<'a> {
        Cursor { span: Span::default(), bytes, at: 0, items_left: bytes.len() + MAX_EMPTY_ITEMS }
    }

    #[inline(always)]
    pub fn long(&mut self) -> Result<i64, DatumError> {
        let (mut zigzag, mut shift) = (0u64, 0);
        loop {
            let byte = *self.bytes.get(self.at).ok_or_else(DatumError::truncation)?;
            self.at += 1;
            zigzag |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64));
            }
            shift += 7;
            if shift > 63 {
                return Err(DatumError::new("a number is longer than 64 bits"));
            }
        }
    }

    #[inline]
    pub fn int(&mut self) -> Result<i32, DatumError> {
        i32::try_from(self.long()?).map_err(|_| DatumError::new("an int is longer than 32 bits"))
    }

    #[inline]
    pub fn boolean(&mut self) -> Result<bool, DatumError> {
        match self.array()? {
            [0] => Ok(false),
            [1] => Ok(true),
            _ => Err(DatumError::new("a boolean is neither 0 nor 1")),
        }
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], DatumError> {
        let array = *self.bytes[self.at..].first_chunk().ok_or_else(DatumError::truncation)?;
        self.at += N;
        Ok(array)
    }

    #[inline(always)]
    pub fn sized(&mut self, size: Size) -> Result<(Span, &'a [u8]), DatumError> {
        let bytes = match size {
            Size::Fixed(length) => self.take(length)?,
            Size::Prefixed => self.prefixed()?,
        };
        Ok((self.span.slice(self.at - bytes.len()..self.at), bytes))
    }

    #[inline(always)]
    pub fn prefixed(&mut self) -> Result<&'a [u8], DatumError> {
        // A negative length becomes one that no datum has.
        let length = self.long()? as usize;
        self.take(length)
    }

    #[inline(always)]
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], DatumError> {
        let bytes = self.bytes[self.at..].get(..length).ok_or_else(DatumError::truncation)?;
        self.at += length;
        Ok(bytes)
    }

    #[inline]
    pub fn choose<'c, T>(&mut self, choices: &'c [T]) -> Result<&'c T, DatumError> {
        let index = self.long()?;
        choices.get(index as usize).ok_or_else(|| DatumError::new(format!("the type has no choice number {index}")))
    }

    /// The count of items in the next block of an array or map.
    pub fn block(&mut self) -> Result<usize, DatumError> {
        let signed_count = self.long()?;
        if signed_count < 0 {
            let _block_bytes = self.long()?;
        }
        let count = signed_count.unsigned_abs() as usize;
        self.items_left = self.items_left.checked_sub(count).ok_or_else(DatumError::truncation)?;
        Ok(count)
    }
}
