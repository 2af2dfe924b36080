//! The object container file: a header with the schema, and then blocks of datums, each ended by a sync marker.

use std::sync::Arc;

use super::cursor::Cursor;
use super::scalar::{write_long, write_prefixed};
use super::{DatumError, Schema};
use crate::{Codec, Compressor, Decompressor, ReadError};

pub(super) const MAGIC: &[u8] = b"Obj\x01";
/// Of one block, decompressed. Writers close a block at about 64 KiB.
pub(super) const MAX_BLOCK_BYTES: usize = 32 << 20;
const CODECS: [(&str, Option<Codec>); 6] = [
    ("null", None),
    ("deflate", Some(Codec::RawDeflate)),
    ("snappy", Some(Codec::RawSnappy)),
    ("zstandard", Some(Codec::Zstd)),
    ("bzip2", Some(Codec::Bzip2)),
    ("xz", Some(Codec::Xz)),
];

#[derive(Debug)]
pub struct Container {
    pub(super) schema: Arc<Schema>,
    codec: Option<Codec>,
    pub(super) sync: [u8; 16],
}

pub(super) struct Block<'a> {
    pub count: usize,
    data: &'a [u8],
    /// With its marker.
    pub length: usize,
}

impl Container {
    /// The codec must be one that Avro has.
    pub fn new(schema: Arc<Schema>, codec: Option<Codec>) -> Container {
        // It need only be unlikely in data, and this way the same records make the same file.
        let sync =
            u128::from(u64::from_le_bytes(schema.fingerprint)).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
        Container { schema, codec, sync: sync.to_le_bytes() }
    }

    pub(crate) fn head(&self) -> Vec<u8> {
        let (codec, _) = CODECS.iter().find(|(_, codec)| *codec == self.codec).expect("Avro has the codec");
        let mut head = MAGIC.to_vec();
        write_long(2, &mut head);
        for text in ["avro.schema", self.schema.text(), "avro.codec", codec] {
            write_prefixed(text.as_bytes(), &mut head);
        }
        write_long(0, &mut head);
        head.extend(self.sync);
        head
    }

    pub(crate) fn block(&self, datums: &[u8], count: usize) -> Vec<u8> {
        let (mut block, mut compressed) = (Vec::new(), Vec::new());
        if let Some(codec) = self.codec {
            Compressor::new(codec, None).compress(datums, &mut compressed);
        }
        if self.codec == Some(Codec::RawSnappy) {
            compressed.extend(crc32fast::hash(datums).to_be_bytes());
        }
        write_long(count as i64, &mut block);
        write_prefixed(if self.codec.is_some() { &compressed } else { datums }, &mut block);
        block.extend(self.sync);
        block
    }

    /// Also returns the header's length. `known` saves parsing a schema again.
    pub(super) fn read_head(bytes: &[u8], known: Option<&Arc<Schema>>) -> Result<(Container, usize), DatumError> {
        let mut cursor = Cursor::new(bytes);
        if cursor.array::<4>()? != MAGIC {
            return Err(DatumError::new("this is no container file; a bare datum needs the reader's `schema`"));
        }
        let (mut schema, mut codec_name) = (None, &b"null"[..]);
        while let count @ 1.. = cursor.block()? {
            for _ in 0..count {
                match (cursor.prefixed()?, cursor.prefixed()?) {
                    (b"avro.schema", text) => schema = Some(text),
                    (b"avro.codec", name) => codec_name = name,
                    _ => {}
                }
            }
        }
        let sync = cursor.array()?;
        let unknown =
            || DatumError::new(format!("the codec `{:.40}` is not known", codec_name.escape_ascii().to_string()));
        let (_, codec) = CODECS.iter().find(|(name, _)| name.as_bytes() == codec_name).ok_or_else(unknown)?;
        let schema = Schema::of_data(schema.ok_or_else(|| DatumError::new("the container has no schema"))?, known)?;
        Ok((Container { schema, codec: *codec, sync }, cursor.at))
    }

    /// The block at the start of `bytes`.
    pub(super) fn find_block<'a>(&self, bytes: &'a [u8]) -> Result<Block<'a>, DatumError> {
        let mut cursor = Cursor::new(bytes);
        let (count, size) = (cursor.long()? as usize, cursor.long()? as usize);
        if size > MAX_BLOCK_BYTES {
            return Err(DatumError::new(format!("a block claims {size} bytes, and the limit is {MAX_BLOCK_BYTES}")));
        }
        let data = cursor.take(size)?;
        if cursor.array()? != self.sync {
            return Err(DatumError::new("a block does not end with the file's marker"));
        }
        Ok(Block { count, data, length: cursor.at })
    }

    pub(super) fn datums(&self, block: &Block, max_bytes: usize) -> Result<Vec<u8>, ReadError> {
        let mut decompressor = Decompressor::default();
        match self.codec {
            None => Ok(block.data.into()),
            Some(codec @ Codec::RawSnappy) => {
                let (data, checksum) = block.data.split_last_chunk().unwrap_or((&[], &[0; 4]));
                let datums = decompressor.decompress(codec, data, max_bytes)?;
                let is_intact = crc32fast::hash(&datums) == u32::from_be_bytes(*checksum);
                if is_intact { Ok(datums) } else { Err(DatumError::new("a block fails its checksum"))? }
            }
            Some(codec) => Ok(decompressor.decompress(codec, block.data, max_bytes)?),
        }
    }
}
