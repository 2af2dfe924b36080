//! Character sets by their Java names.

use bstr::ByteSlice;
use encoding_rs::{EncoderResult, Encoding, UTF_16BE, UTF_16LE};

use super::function::Setting;
use crate::fields::{Outcome, fail};

/// encoding_rs follows the web, where ASCII and ISO-8859-1 mean windows-1252, and nothing is written in UTF-16.
#[derive(Clone, Copy, Default)]
pub(super) enum Charset {
    #[default]
    Utf8,
    /// Each byte up to this one is the character of that number.
    UpTo(u8),
    /// Big-endian, behind a byte order mark.
    Utf16,
    Other(&'static Encoding),
}

impl Setting for Charset {
    fn compile(name: &str) -> Outcome<Option<Charset>> {
        Ok(Some(match name.to_ascii_uppercase().replace(['-', '_'], "").as_str() {
            "" | "UTF8" => Charset::Utf8,
            "ASCII" | "USASCII" => Charset::UpTo(0x7f),
            "ISO88591" | "LATIN1" => Charset::UpTo(0xff),
            "UTF16" => Charset::Utf16,
            _ => match Encoding::for_label_no_replacement(name.as_bytes()) {
                Some(encoding) => Charset::Other(encoding),
                None => return fail(format!("unknown character set `{name:.40}`")),
            },
        }))
    }
}

impl Charset {
    /// A character that the set lacks becomes `?`.
    pub fn encode(self, text: &[u8]) -> Vec<u8> {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.to_str_lossy().encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        match self {
            Charset::Utf8 => text.to_vec(),
            Charset::UpTo(last) => {
                text.chars().map(|next| u8::try_from(next).ok().filter(|&byte| byte <= last).unwrap_or(b'?')).collect()
            }
            Charset::Utf16 if text.is_empty() => Vec::new(),
            Charset::Utf16 => [vec![0xfe, 0xff], utf16(u16::to_be_bytes)].concat(),
            Charset::Other(encoding) if encoding == UTF_16BE => utf16(u16::to_be_bytes),
            Charset::Other(encoding) if encoding == UTF_16LE => utf16(u16::to_le_bytes),
            Charset::Other(encoding) => encode_with(encoding, &text.to_str_lossy()),
        }
    }

    /// UTF-8 stays as it is, even where it is faulty.
    pub fn decode(self, bytes: &[u8]) -> Vec<u8> {
        let text = match self {
            Charset::Utf8 => return bytes.to_vec(),
            Charset::UpTo(last) => {
                bytes.iter().map(|&byte| if byte <= last { byte.into() } else { char::REPLACEMENT_CHARACTER }).collect()
            }
            Charset::Utf16 => UTF_16BE.decode(bytes).0,
            Charset::Other(encoding) => encoding.decode_without_bom_handling(bytes).0,
        };
        text.into_owned().into_bytes()
    }
}

fn encode_with(encoding: &'static Encoding, mut text: &str) -> Vec<u8> {
    let (mut encoder, mut block, mut bytes) = (encoding.new_encoder(), [0; 1024], Vec::new());
    loop {
        let (result, read, written) = encoder.encode_from_utf8_without_replacement(text, &mut block, true);
        bytes.extend_from_slice(&block[..written]);
        text = &text[read..];
        match result {
            EncoderResult::InputEmpty => return bytes,
            EncoderResult::Unmappable(_) => bytes.push(b'?'),
            EncoderResult::OutputFull => {}
        }
    }
}
