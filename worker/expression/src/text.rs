//! Java's operations on text, for both languages. Lengths and positions count UTF-16 units.

use std::ops::Range;

use bstr::ByteSlice;
use uuid::{Builder, Uuid};

use crate::{EvaluationError, did_you_mean};

/// The longest text that a function may make.
pub(crate) const MAX_TEXT_BYTES: usize = 16 << 20;

pub(crate) fn check_length(bytes: usize) -> Result<(), EvaluationError> {
    match bytes {
        ..=MAX_TEXT_BYTES => Ok(()),
        _ => Err(EvaluationError(format!("the result is longer than {} MiB", MAX_TEXT_BYTES >> 20))),
    }
}

pub(crate) fn utf16_length(text: &[u8]) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(char::len_utf16).sum() }
}

/// The byte at which the unit `position` starts. A position within a surrogate pair moves to its end.
pub(crate) fn byte_offset(text: &[u8], position: usize) -> Option<usize> {
    let mut left = position;
    for (start, _, character) in text.char_indices() {
        if left == 0 {
            return Some(start);
        }
        left = left.saturating_sub(character.len_utf16());
    }
    (left == 0).then_some(text.len())
}

/// The bytes of the units `start..end`. `None` if they are out of range or reversed.
pub(crate) fn substring(text: &[u8], start: usize, end: usize) -> Option<Range<usize>> {
    (start <= end).then_some(byte_offset(text, start)?..byte_offset(text, end)?)
}

/// Without the spaces and control characters at both ends.
pub(crate) fn trim(text: &[u8]) -> Range<usize> {
    let end = text.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1);
    text.iter().position(|&byte| byte > b' ').unwrap_or(0)..end
}

/// What `substringBefore` and its kin keep.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cut {
    Before,
    BeforeLast,
    After,
    AfterLast,
}

impl Cut {
    /// Where the mark is empty or absent, the whole text is kept.
    pub fn range(self, text: &[u8], mark: &[u8]) -> Range<usize> {
        let found = if matches!(self, Cut::Before | Cut::After) { text.find(mark) } else { text.rfind(mark) };
        match (self, found.filter(|_| !mark.is_empty())) {
            (_, None) => 0..text.len(),
            (Cut::Before | Cut::BeforeLast, Some(start)) => 0..start,
            (Cut::After | Cut::AfterLast, Some(start)) => start + mark.len()..text.len(),
        }
    }
}

/// Replaces each `from`. An empty one stands between all characters and at both ends.
pub(crate) fn replace(text: &[u8], from: &[u8], to: &[u8]) -> Result<Vec<u8>, EvaluationError> {
    let (mut replaced, mut copied) = (Vec::with_capacity(text.len()), 0);
    let mut replace_at = |start: usize| {
        replaced.extend_from_slice(&text[copied..start]);
        replaced.extend_from_slice(to);
        copied = start + from.len();
        check_length(replaced.len())
    };
    if from.is_empty() {
        text.char_indices().map(|(start, ..)| start).chain([text.len()]).try_for_each(&mut replace_at)?;
    } else {
        text.find_iter(from).try_for_each(&mut replace_at)?;
    }
    replaced.extend_from_slice(&text[copied..]);
    Ok(replaced)
}

/// What `text` lacks to be `length` units long, made of `filler` repeated and cut.
pub(crate) fn padding(text: &[u8], length: usize, filler: &[u8]) -> Result<Vec<u8>, EvaluationError> {
    let (missing, filler_length) = (length.saturating_sub(utf16_length(text)), utf16_length(filler));
    let Some(whole_fillers) = missing.checked_div(filler_length) else { return Ok(Vec::new()) };
    check_length(whole_fillers.saturating_mul(filler.len()))?;
    let mut padding = filler.repeat(whole_fillers);
    padding.extend_from_slice(&filler[..byte_offset(filler, missing % filler_length).unwrap_or(0)]);
    Ok(padding)
}

/// A `MessageDigest` algorithm.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hash(fn(&[u8]) -> Vec<u8>);

const HASHES: &[(&str, Hash)] = &[
    ("MD5", Hash(md5)),
    ("SHA", Hash(sha1)),
    ("SHA-1", Hash(sha1)),
    ("SHA-224", Hash(sha2::<sha2::Sha224>)),
    ("SHA-256", Hash(sha2::<sha2::Sha256>)),
    ("SHA-384", Hash(sha2::<sha2::Sha384>)),
    ("SHA-512", Hash(sha2::<sha2::Sha512>)),
    ("SHA-512/224", Hash(sha2::<sha2::Sha512_224>)),
    ("SHA-512/256", Hash(sha2::<sha2::Sha512_256>)),
    ("SHA3-224", Hash(sha3::<sha3::Sha3_224>)),
    ("SHA3-256", Hash(sha3::<sha3::Sha3_256>)),
    ("SHA3-384", Hash(sha3::<sha3::Sha3_384>)),
    ("SHA3-512", Hash(sha3::<sha3::Sha3_512>)),
];

fn md5(bytes: &[u8]) -> Vec<u8> {
    <md5::Md5 as md5::Digest>::digest(bytes).to_vec()
}

fn sha1(bytes: &[u8]) -> Vec<u8> {
    <sha1::Sha1 as sha1::Digest>::digest(bytes).to_vec()
}

fn sha2<D: sha2::Digest>(bytes: &[u8]) -> Vec<u8> {
    D::digest(bytes).to_vec()
}

fn sha3<D: sha3::Digest>(bytes: &[u8]) -> Vec<u8> {
    D::digest(bytes).to_vec()
}

impl Hash {
    /// Case does not matter, and neither does the hyphen of `SHA-256`.
    pub fn named(name: &[u8]) -> Result<Hash, EvaluationError> {
        let is_named = |known: &str| {
            name.eq_ignore_ascii_case(known.as_bytes())
                || known
                    .strip_prefix("SHA-")
                    .is_some_and(|size| name.eq_ignore_ascii_case(format!("SHA{size}").as_bytes()))
        };
        HASHES.iter().find(|(known, _)| is_named(known)).map(|&(_, hash)| hash).ok_or_else(|| {
            let name = format!("{:.40}", name.to_str_lossy());
            let hint = did_you_mean(&name, HASHES.iter().map(|&(known, _)| known));
            EvaluationError(format!("unknown hash algorithm `{name}`{hint}"))
        })
    }

    /// In lower case.
    pub fn hex(self, bytes: &[u8]) -> Vec<u8> {
        let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
        self.0(bytes).into_iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
    }
}

pub(crate) fn uuid3(name: &[u8], namespace: Option<&[u8]>) -> Result<Vec<u8>, EvaluationError> {
    name_based_uuid(name, namespace, md5, Builder::from_md5_bytes)
}

/// No namespace means the nil UUID.
pub(crate) fn uuid5(name: &[u8], namespace: Option<&[u8]>) -> Result<Vec<u8>, EvaluationError> {
    name_based_uuid(name, namespace, sha1, Builder::from_sha1_bytes)
}

fn name_based_uuid(
    name: &[u8],
    namespace: Option<&[u8]>,
    hash: fn(&[u8]) -> Vec<u8>,
    build: fn([u8; 16]) -> Builder,
) -> Result<Vec<u8>, EvaluationError> {
    let namespace = namespace.map_or(Ok(Uuid::nil()), Uuid::try_parse_ascii);
    let namespace = namespace.map_err(|_| EvaluationError::new("the namespace is not a UUID"))?;
    let digest = hash(&[namespace.as_bytes(), name].concat());
    Ok(build(std::array::from_fn(|index| digest[index])).into_uuid().to_string().into_bytes())
}
