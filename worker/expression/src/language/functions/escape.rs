//! Escaping for JSON, XML, HTML and CSV, by the rules of Apache Commons Text. Null counts as empty.

use bstr::{ByteSlice, ByteVec};

use super::entities::HTML4;
use super::{EvaluationError, Fallible, Function, Outcome, Value, function};

type Entities = &'static [(&'static str, u32)];

const XML: Entities = &[("quot", 34), ("amp", 38), ("apos", 39), ("lt", 60), ("gt", 62)];
/// With its `&` and `;`.
const MAX_ENTITY_BYTES: usize = 16;
const JSON_LETTERS: [(u8, char); 5] = [(b'b', '\x08'), (b't', '\t'), (b'n', '\n'), (b'f', '\x0C'), (b'r', '\r')];

pub(super) static FUNCTIONS: &[Function] = &[
    function("escapeJson", 0..=0, |subject, _| escape(subject, json_escape)),
    function("escapeXml", 0..=0, |subject, _| escape(subject, xml_escape)),
    function("escapeHtml3", 0..=0, |subject, _| escape(subject, |next| entity(html3(), next))),
    function("escapeHtml4", 0..=0, |subject, _| escape(subject, |next| entity(HTML4, next))),
    function("escapeCsv", 0..=0, |subject, _| {
        let text = subject.into_text();
        let needs_quotes = text.find_byteset(b",\"\r\n").is_some();
        Ok(if needs_quotes { [b"\"", &*text.replace("\"", "\"\""), b"\""].concat().into() } else { Value::Text(text) })
    }),
    function("unescapeJson", 0..=0, |subject, _| unescape(subject, b'\\', read_json_escape)),
    function("unescapeXml", 0..=0, |subject, _| unescape(subject, b'&', |text| Ok(read_entity(XML, text)))),
    function("unescapeHtml3", 0..=0, |subject, _| unescape(subject, b'&', |text| Ok(read_entity(html3(), text)))),
    function("unescapeHtml4", 0..=0, |subject, _| unescape(subject, b'&', |text| Ok(read_entity(HTML4, text)))),
    function("unescapeCsv", 0..=0, |subject, _| {
        let text = subject.into_text();
        Ok(if let [b'"', inner @ .., b'"'] = &*text { inner.replace("\"\"", "\"").into() } else { Value::Text(text) })
    }),
];

fn html3() -> Entities {
    &HTML4[..HTML4.partition_point(|&(_, code)| code < 256)]
}

/// `spell` gives `None` for a character that stays.
pub(super) fn escape<'a>(subject: Value, spell: impl Fn(char) -> Option<String>) -> Outcome<'a> {
    let mut escaped = Vec::new();
    for chunk in subject.text().as_ref().utf8_chunks() {
        for next in chunk.valid().chars() {
            match spell(next) {
                Some(spelling) => escaped.push_str(spelling),
                None => escaped.push_char(next),
            }
        }
        escaped.push_str(chunk.invalid());
    }
    Ok(escaped.into())
}

fn json_escape(character: char) -> Option<String> {
    match character {
        '"' | '\\' | '/' => Some(format!("\\{character}")),
        ' '..='~' => None,
        _ => Some(match JSON_LETTERS.iter().find(|(_, meaning)| *meaning == character) {
            Some(&(letter, _)) => format!("\\{}", char::from(letter)),
            None => character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04X}")).collect(),
        }),
    }
}

/// What XML 1.0 cannot hold is dropped.
fn xml_escape(character: char) -> Option<String> {
    match character {
        '\t' | '\n' | '\r' | '\u{85}' => None,
        '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => Some(String::new()),
        '\x7F'..='\u{9F}' => Some(format!("&#{};", u32::from(character))),
        _ => entity(XML, character),
    }
}

fn entity(entities: Entities, character: char) -> Option<String> {
    let index = entities.binary_search_by_key(&character.into(), |&(_, code)| code).ok()?;
    Some(format!("&{};", entities[index].0))
}

/// What an escape stands for, and its length.
type Escape = (Option<char>, usize);

/// `read` is given the text from each `mark` on.
fn unescape<'a>(subject: Value, mark: u8, read: fn(&[u8]) -> Fallible<Escape>) -> Outcome<'a> {
    let (mut plain, mut rest) = (Vec::new(), &*subject.text());
    while let Some(start) = rest.find_byte(mark) {
        plain.push_str(&rest[..start]);
        let (character, length) = read(&rest[start..])?;
        character.into_iter().for_each(|character| plain.push_char(character));
        rest = &rest[start + length..];
    }
    plain.push_str(rest);
    Ok(plain.into())
}

fn parse_digits(digits: &[u8], radix: u32) -> Option<u32> {
    u32::from_str_radix(digits.to_str().ok().filter(|digits| !digits.starts_with('+'))?, radix).ok()
}

fn read_entity(entities: Entities, text: &[u8]) -> Escape {
    let known = text.iter().take(MAX_ENTITY_BYTES).position(|&byte| byte == b';').and_then(|end| {
        let code = match &text[1..end] {
            [b'#', b'x' | b'X', digits @ ..] => parse_digits(digits, 16)?,
            [b'#', digits @ ..] => parse_digits(digits, 10)?,
            name => entities.iter().find(|(known, _)| known.as_bytes() == name)?.1,
        };
        Some((Some(char::from_u32(code)?), end + 1))
    });
    known.unwrap_or((Some('&'), 1))
}

/// Java's escapes, which include JSON's. A backslash that starts none is dropped.
fn read_json_escape(text: &[u8]) -> Fallible<Escape> {
    Ok(match text.get(1) {
        Some(b'u') => {
            let (unit, length) =
                read_unit(text).ok_or_else(|| EvaluationError::new(r"a `\u` lacks its four digits"))?;
            let (next, next_length) = read_unit(&text[length..]).unwrap_or_default();
            match char::decode_utf16([unit, next]).next().and_then(Result::ok) {
                Some(pair @ '\u{10000}'..) => (Some(pair), length + next_length),
                single => (single.or(Some('?')), length),
            }
        }
        Some(first @ b'0'..=b'7') => {
            let most = if *first <= b'3' { 3 } else { 2 };
            let count = text[1..].iter().take(most).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
            (parse_digits(&text[1..=count], 8).and_then(char::from_u32), count + 1)
        }
        Some(b'\\') => (Some('\\'), 2),
        next => JSON_LETTERS.iter().find(|(letter, _)| Some(letter) == next).map_or((None, 1), |it| (Some(it.1), 2)),
    })
}

/// `\u0041`, with any number of `u`.
fn read_unit(text: &[u8]) -> Option<(u16, usize)> {
    let start = 2 + text.strip_prefix(br"\u")?.iter().take_while(|&&byte| byte == b'u').count();
    Some((parse_digits(text.get(start..start + 4)?, 16)? as u16, start + 4))
}
