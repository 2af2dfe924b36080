//! Bytes, base64, hashes and JSON text.

use base64::Engine;
use base64::engine::DecodePaddingMode;
use base64::engine::general_purpose::{GeneralPurpose, GeneralPurposeConfig, STANDARD};
use weirline_record::Value;

use super::Call;
use super::charset::Charset;
use super::function::{Function, Setting, function, setting};
use crate::fields::{Outcome, fail};
use crate::path::convert::{compact_json, whole_of};
use crate::path::evaluate::Fields;
use crate::text::{self, Hash};

pub(super) static FUNCTIONS: &[Function] = &[
    function("toString", 1..=2, to_string).with(&[setting::<Charset, 1>]),
    function("toBytes", 1..=2, to_bytes).with(&[setting::<Charset, 1>]),
    function("base64Encode", 1..=1, |call| recode(call, |bytes| Ok(STANDARD.encode(bytes).into_bytes()))),
    function("base64Decode", 1..=1, |call| {
        recode(call, |text| LENIENT.decode(text).or_else(|_| fail("invalid base64")))
    }),
    function("hash", 2..=2, hash).with(&[setting::<Hash, 1>]),
    function("uuid5", 1..=2, uuid5),
    function("escapeJson", 1..=1, escape_json),
    // The other arguments choose between maps and records, which are one kind here.
    function("unescapeJson", 1..=3, unescape_json),
];

/// As Java's decoder.
const LENIENT: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

impl Setting for Hash {
    fn compile(name: &str) -> Outcome<Option<Hash>> {
        (!name.is_empty()).then(|| Hash::named(name.as_bytes())).transpose()
    }
}

fn charset(call: &mut Call) -> Outcome<Charset> {
    Ok(call.setting::<Charset>(1)?.as_deref().copied().unwrap_or_default())
}

/// An array of small numbers counts as bytes, which is how NiFi writes them in JSON.
fn to_string(call: &mut Call) -> Outcome<Fields> {
    let charset = charset(call)?;
    call.map_present(|call, value| {
        call.run.budget.read_whole(call.run.arena, value, 0)?;
        let arena = &*call.run.arena;
        let byte_of =
            |&item: &Value| whole_of(arena, item).filter(|byte| item.is_number() && (-128..256).contains(byte));
        let text = match value {
            Value::Bytes(bytes) => charset.decode(arena.bytes(bytes)),
            Value::Array(array) => {
                let bytes: Option<Vec<u8>> = arena.items(array).iter().map(|item| Some(byte_of(item)? as u8)).collect();
                charset.decode(&bytes.map_or_else(|| fail("`toString` needs bytes, not this array"), Ok)?)
            }
            Value::Object(_) => compact_json(arena, value),
            Value::Text(text) | Value::Number(text) => return Ok(Value::Text(text)),
            _ => arena.to_text(value).into_owned(),
        };
        call.make_text(&text)
    })
}

fn to_bytes(call: &mut Call) -> Outcome<Fields> {
    let charset = charset(call)?;
    call.map_present(|call, value| match value {
        Value::Text(text) => call.store(&charset.encode(call.bytes(text))).map(Value::Bytes),
        _ => fail(format!("`toBytes` needs text, not {}", value.kind())),
    })
}

/// Text gives text, and bytes give bytes.
fn recode(call: &mut Call, recode: fn(&[u8]) -> Outcome<Vec<u8>>) -> Outcome<Fields> {
    call.map_present(|call, value| match value {
        Value::Text(text) => call.make_text(&recode(call.bytes(text))?),
        Value::Bytes(bytes) => call.store(&recode(call.bytes(bytes))?).map(Value::Bytes),
        _ => fail(format!("base64 needs text or bytes, not {}", value.kind())),
    })
}

fn hash(call: &mut Call) -> Outcome<Fields> {
    let hash = call.setting::<Hash>(1)?;
    call.map_present(|call, value| {
        let Some(hash) = &hash else { return Ok(value) };
        let text = call.span(value)?;
        call.make_text(&hash.hex(call.bytes(text)))
    })
}

/// A null gives the UUID of empty text in no namespace.
fn uuid5(call: &mut Call) -> Outcome<Fields> {
    let namespace = call.first(1)?.and_then(|value| if let Value::Text(text) = value { Some(text) } else { None });
    call.map(|call, value| {
        if value.is_null() {
            return call.make_text(&text::uuid5(b"", None)?);
        }
        let name = call.span(value)?;
        call.make_text(&text::uuid5(call.bytes(name), namespace.map(|namespace| call.bytes(namespace)))?)
    })
}

fn escape_json(call: &mut Call) -> Outcome<Fields> {
    call.map_present(|call, value| {
        call.run.budget.read_whole(call.run.arena, value, 0)?;
        call.make_text(&compact_json(call.run.arena, value))
    })
}

fn unescape_json(call: &mut Call) -> Outcome<Fields> {
    call.map_present(|call, value| {
        let Value::Text(text) = value else { return fail(format!("`unescapeJson` needs text, not {}", value.kind())) };
        let text = call.run.arena.share(text);
        call.run.budget.parse_json(call.run.arena, &text)
    })
}
