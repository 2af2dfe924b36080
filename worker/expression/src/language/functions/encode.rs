//! URLs, base64 and hashes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use bstr::ByteSlice;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode, utf8_percent_encode};

use super::escape::escape;
use super::{Arguments, EvaluationError, Fallible, Function, Outcome, Value, function, map_text};
use crate::text::{Hash, uuid3, uuid5};

const LENIENT_BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) static FUNCTIONS: &[Function] = &[
    function("urlEncode", 0..=0, |subject, _| {
        map_text(subject, |text| Ok(String::from_iter(form_urlencoded::byte_serialize(text)).into()))
    }),
    function("urlDecode", 0..=0, |subject, _| map_text(subject, url_decode)),
    function("base64Encode", 0..=0, |subject, _| map_text(subject, |text| Ok(STANDARD.encode(text).into()))),
    function("base64Decode", 0..=0, |subject, _| {
        map_text(subject, |text| {
            LENIENT_BASE64.decode(text).map_err(|_| EvaluationError::new("the text is not base64"))
        })
    }),
    function("hash", 1..=1, |subject, arguments| {
        map_text(subject, |text| Ok(arguments.compiled::<Hash>(0)?.hex(text)))
    })
    .compiling::<Hash>(0),
    function("UUID3", 1..=1, |subject, arguments| {
        map_text(subject, |name| uuid3(name, arguments.get(0)?.into_optional_text().as_deref()))
    }),
    function("UUID5", 1..=1, |subject, arguments| {
        map_text(subject, |name| uuid5(name, arguments.get(0)?.into_optional_text().as_deref()))
    }),
    function("getUri", 7..=7, uri).without_subject(),
];

fn url_decode(text: &[u8]) -> Fallible<Vec<u8>> {
    let has_digits =
        |at: usize| text.get(at + 1..at + 3).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
    if !text.find_iter("%").all(has_digits) {
        return Err(EvaluationError::new("a `%` lacks its two digits"));
    }
    Ok(percent_decode(&text.replace("+", " ")).collect())
}

/// As `java.net.URI` builds it: a part that is null is left out, and letters beyond ASCII stay.
fn uri<'a>(_: Value<'a>, arguments: Arguments<'a, '_>) -> Outcome<'a> {
    let part = |index, before: &str, also_plain: &str, after: &str| {
        let is_plain = |next: char| match next.is_ascii() {
            true => next.is_ascii_alphanumeric() || "_-!.~'()*,;:$&+=".contains(next) || also_plain.contains(next),
            false => !next.is_control() && !next.is_whitespace(),
        };
        let encode = |next: char| utf8_percent_encode(next.encode_utf8(&mut [0; 4]), NON_ALPHANUMERIC).to_string();
        let value = arguments.get(index)?;
        if value.is_null() {
            return Fallible::Ok(Vec::new());
        }
        let escaped = escape(value, |next| (!is_plain(next)).then(|| encode(next)))?;
        Ok([before.as_bytes(), &escaped.text(), after.as_bytes()].concat())
    };
    let (scheme, host, path) = (arguments.text(0)?, arguments.text(2)?, part(4, "", "/@", "")?);
    let is_name = |text: &[u8], marks: &[u8]| {
        !text.is_empty() && text.iter().all(|byte| byte.is_ascii_alphanumeric() || marks.contains(byte))
    };
    if !is_name(&scheme, b"+-.") {
        return Err(arguments.fault(0, "is not a scheme"));
    }
    let host = match host.trim_with(|next| next == '[' || next == ']').to_str_lossy().parse::<std::net::Ipv6Addr>() {
        Ok(_) if host.starts_with(b"[") => host,
        Ok(_) => [b"[", &*host, b"]"].concat().into(),
        Err(_) if is_name(&host, b"-._") => host,
        Err(_) => return Err(arguments.fault(2, "is not a host")),
    };
    let port = match arguments.whole(3)? {
        -1 => String::new(),
        port @ 0.. => format!(":{port}"),
        _ => return Err(arguments.fault(3, "is not a port")),
    };
    if path.first().is_some_and(|&first| first != b'/') {
        return Err(arguments.fault(4, "does not start with `/`"));
    }
    let (user, query, fragment) = (part(1, "", "", "@")?, part(5, "?", "/@?[]", "")?, part(6, "#", "/@?[]", "")?);
    Ok([&*scheme, b"://", &user, &host, port.as_bytes(), &path, &query, &fragment].concat().into())
}
