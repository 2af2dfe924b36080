//! Compressed content, with a bound on what comes out of it.

use std::io::{self, BufRead, Read, Write};

use flate2::{Compress, FlushCompress, Status};

/// What a decompressor may ask for to hold its window.
const MAX_WINDOW_BYTES: u64 = 128 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Gzip,
    /// With zlib's header, as Java's `Deflater` and HTTP have it.
    Deflate,
    RawDeflate,
    Zstd,
    Bzip2,
    Xz,
    Lz4,
    Snappy,
    RawSnappy,
}

#[derive(Debug, thiserror::Error)]
pub enum DecompressError {
    #[error("the content is larger than {0} bytes when it is decompressed")]
    TooLarge(usize),
    #[error("the content is not valid {0:?}: {1}")]
    Invalid(Codec, io::Error),
}

impl Codec {
    /// By the first bytes. The raw forms and `Deflate` have none that would tell them from text.
    pub fn of(content: &[u8]) -> Option<Codec> {
        match content {
            [0x1f, 0x8b, 8, ..] => Some(Codec::Gzip),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(Codec::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Some(Codec::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Codec::Xz),
            [0x04, 0x22, 0x4d, 0x18, ..] => Some(Codec::Lz4),
            _ => content.starts_with(b"\xff\x06\0\0sNaPpY").then_some(Codec::Snappy),
        }
    }

    pub fn levels(self) -> Option<std::ops::RangeInclusive<u32>> {
        match self {
            Codec::Gzip | Codec::Deflate | Codec::RawDeflate | Codec::Xz => Some(0..=9),
            Codec::Bzip2 => Some(1..=9),
            Codec::Zstd => Some(1..=19),
            Codec::Lz4 | Codec::Snappy | Codec::RawSnappy => None,
        }
    }

    /// Decompresses as it is read, through all the frames or members of `input`.
    pub fn decoder<'a>(self, input: impl BufRead + Send + 'a) -> io::Result<Box<dyn Read + Send + 'a>> {
        Ok(match self {
            Codec::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(input)),
            Codec::Deflate => Box::new(flate2::bufread::ZlibDecoder::new(input)),
            Codec::RawDeflate => Box::new(flate2::bufread::DeflateDecoder::new(input)),
            Codec::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(input)),
            Codec::Snappy => Box::new(snap::read::FrameDecoder::new(input)),
            Codec::Xz => {
                let stream =
                    liblzma::stream::Stream::new_auto_decoder(MAX_WINDOW_BYTES, liblzma::stream::CONCATENATED)?;
                Box::new(liblzma::bufread::XzDecoder::new_stream(input, stream))
            }
            Codec::Zstd => Box::new(zstd::Decoder::with_buffer(input)?),
            Codec::Lz4 => Box::new(Lz4Frames(lz4_flex::frame::FrameDecoder::new(input))),
            Codec::RawSnappy => return Err(io::Error::other("raw Snappy cannot be read in parts")),
        })
    }
}

/// The library's decoder ends with each frame.
struct Lz4Frames<R: Read>(lz4_flex::frame::FrameDecoder<R>);

impl<R: BufRead> Read for Lz4Frames<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.0.read(out)?;
            if count > 0 || out.is_empty() || self.0.get_mut().fill_buf()?.is_empty() {
                return Ok(count);
            }
        }
    }
}

/// Keeps the libraries' contexts from one message to the next, as making one costs more than a small message does.
#[derive(Default)]
pub struct Decompressor {
    zstd: Option<zstd::zstd_safe::DCtx<'static>>,
}

impl Decompressor {
    pub fn decompress(&mut self, codec: Codec, content: &[u8], max_bytes: usize) -> Result<Vec<u8>, DecompressError> {
        let mut out = Vec::with_capacity(max_bytes.min(4 * content.len()));
        match self.read(codec, content, max_bytes, &mut out) {
            Ok(length) if length <= max_bytes => Ok(out),
            Ok(_) => Err(DecompressError::TooLarge(max_bytes)),
            Err(error) => Err(DecompressError::Invalid(codec, error)),
        }
    }

    /// Returns the length, but stops early once that is beyond `max_bytes`.
    fn read(&mut self, codec: Codec, content: &[u8], max_bytes: usize, out: &mut Vec<u8>) -> io::Result<usize> {
        let mut take = |reader: &mut dyn Read| {
            let room = (max_bytes + 1).saturating_sub(out.len());
            reader.take(room as u64).read_to_end(out).map(|_| out.len())
        };
        match codec {
            Codec::Zstd => {
                let mut context = self.zstd.take().unwrap_or_default();
                let length = take(&mut zstd::Decoder::with_context(content, &mut context))?;
                // One that stopped inside a frame is of no further use.
                self.zstd = (length <= max_bytes).then_some(context);
                Ok(length)
            }
            Codec::RawSnappy => {
                let length = snap::raw::decompress_len(content)?;
                if length <= max_bytes {
                    *out = snap::raw::Decoder::new().decompress_vec(content)?;
                }
                Ok(length)
            }
            _ => take(&mut codec.decoder(content)?),
        }
    }
}

/// Keeps its context too.
pub struct Compressor(Context);

enum Context {
    Flate(Compress),
    Zstd(zstd::bulk::Compressor<'static>),
    RawSnappy(Box<snap::raw::Encoder>),
    Bzip2(u32),
    Xz(u32),
    Lz4,
    Snappy,
}

impl Compressor {
    /// The level must be among [`Codec::levels`]. Without one it is the library's default, but 1 for xz, whose default
    /// takes 94 MiB.
    pub fn new(codec: Codec, level: Option<u32>) -> Compressor {
        let flate_level = level.map_or_else(Default::default, flate2::Compression::new);
        Compressor(match codec {
            Codec::Gzip => Context::Flate(Compress::new_gzip(flate_level, 15)),
            Codec::Deflate | Codec::RawDeflate => Context::Flate(Compress::new(flate_level, codec == Codec::Deflate)),
            Codec::Zstd => {
                Context::Zstd(zstd::bulk::Compressor::new(level.unwrap_or(0) as i32).expect("the level is valid"))
            }
            Codec::RawSnappy => Context::RawSnappy(Box::new(snap::raw::Encoder::new())),
            Codec::Bzip2 => Context::Bzip2(level.unwrap_or(6)),
            Codec::Xz => Context::Xz(level.unwrap_or(1)),
            Codec::Lz4 => Context::Lz4,
            Codec::Snappy => Context::Snappy,
        })
    }

    /// Appends to `out`.
    pub fn compress(&mut self, content: &[u8], out: &mut Vec<u8>) {
        self.write(content, out).expect("any content can be compressed into memory");
    }

    fn write(&mut self, content: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        match &mut self.0 {
            Context::Flate(flate) => {
                flate.reset();
                loop {
                    out.reserve(content.len() / 2 + 64);
                    let rest = &content[flate.total_in() as usize..];
                    if flate.compress_vec(rest, out, FlushCompress::Finish)? == Status::StreamEnd {
                        break;
                    }
                }
            }
            Context::Zstd(zstd) => out.extend(zstd.compress(content)?),
            Context::RawSnappy(snappy) => out.extend(snappy.compress_vec(content)?),
            Context::Bzip2(level) => {
                bzip2::bufread::BzEncoder::new(content, bzip2::Compression::new(*level)).read_to_end(out)?;
            }
            Context::Xz(level) => _ = liblzma::bufread::XzEncoder::new(content, *level).read_to_end(out)?,
            Context::Lz4 => {
                let mut encoder = lz4_flex::frame::FrameEncoder::new(out);
                encoder.write_all(content)?;
                encoder.finish()?;
            }
            Context::Snappy => _ = snap::read::FrameEncoder::new(content).read_to_end(out)?,
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Codec::*;
    use super::*;

    #[test]
    fn each_codec_round_trips_and_refuses_what_is_too_large_or_cut_short() {
        let text: Vec<u8> = (0..30_000).flat_map(|number| format!("{number},").into_bytes()).collect();
        for codec in [Gzip, Deflate, RawDeflate, Zstd, Bzip2, Xz, Lz4, Snappy, RawSnappy] {
            let (mut compressor, mut decompressor) = (Compressor::new(codec, None), Decompressor::default());
            for _ in 0..2 {
                let mut packed = Vec::new();
                compressor.compress(&text, &mut packed);
                assert!(Codec::of(&packed).is_none_or(|found| found == codec));
                let too_large = decompressor.decompress(codec, &packed, text.len() - 1);
                assert!(matches!(too_large, Err(DecompressError::TooLarge(_))), "{codec:?}");
                assert!(decompressor.decompress(codec, &packed[..packed.len() / 2], text.len()).is_err(), "{codec:?}");
                assert!(decompressor.decompress(codec, &packed, text.len()).unwrap() == text, "{codec:?}");
            }
        }
    }
}
