//! Finds the parts of a line.

use super::Error;
use super::timestamp::{self, Stamp};
use crate::scan;

/// Each part is a slice of the line.
#[derive(Default)]
pub(super) struct Header<'a> {
    pub priority: Option<u8>,
    /// Set for RFC 5424, where a part that is absent was left out on purpose.
    pub version: Option<&'a [u8]>,
    pub timestamp: Option<(&'a [u8], Stamp)>,
    pub hostname: Option<&'a [u8]>,
    /// All that follows the host's name.
    pub body: &'a [u8],
    pub app_name: Option<&'a [u8]>,
    pub proc_id: Option<&'a [u8]>,
    pub msg_id: Option<&'a [u8]>,
    /// The message, after the structured data if there is a version.
    pub rest: &'a [u8],
}

#[inline(always)]
pub(super) fn parse(mut line: &[u8]) -> Result<Header<'_>, Error> {
    while let [start @ .., b'\n' | b'\r' | 0] = line {
        line = start;
    }
    let (priority, rest) = match line.strip_prefix(b"<") {
        Some(rest) => priority(rest).map(|(priority, rest)| (Some(priority), rest)).ok_or(Error::BadPriority)?,
        None => (None, line),
    };
    if let Some(header) = rfc5424(priority, rest) {
        return Ok(header);
    }
    match rfc3164(rest) {
        Some(header) => Ok(Header { priority, ..header }),
        None if priority.is_some() => Ok(Header { priority, body: rest, rest, ..Header::default() }),
        None => Err(Error::NotSyslog),
    }
}

#[inline]
fn priority(text: &[u8]) -> Option<(u8, &[u8])> {
    let end = text.iter().take(4).position(|&byte| byte == b'>')?;
    let priority = timestamp::number(&text[..end]).filter(|&priority| priority < 192)?;
    Some((priority as u8, &text[end + 1..]))
}

/// Takes the text up to the next space, and that space.
#[inline(always)]
fn word<'a>(text: &mut &'a [u8]) -> Option<&'a [u8]> {
    let end = scan::until(text, *b" ");
    let word = &text[..end];
    *text = &text[text.len().min(end + 1)..];
    (end > 0).then_some(word)
}

#[inline(always)]
fn rfc5424(priority: Option<u8>, text: &[u8]) -> Option<Header<'_>> {
    let mut rest = text.strip_prefix(b"1 ")?;
    let timestamp = match field(&mut rest)? {
        Some(written) => Some((written, timestamp::iso(written)?)),
        None => None,
    };
    let (hostname, body) = (field(&mut rest)?, rest);
    let (app_name, proc_id, msg_id, rest) = match (field(&mut rest), field(&mut rest), field(&mut rest)) {
        (Some(app_name), Some(proc_id), Some(msg_id)) => (app_name, proc_id, msg_id, rest),
        _ => (None, None, None, body),
    };
    Some(Header { priority, version: Some(&text[..1]), timestamp, hostname, body, app_name, proc_id, msg_id, rest })
}

/// A word, of which `-` stands for nothing.
#[inline(always)]
fn field<'a>(text: &mut &'a [u8]) -> Option<Option<&'a [u8]>> {
    word(text).map(|word| (word != b"-").then_some(word))
}

/// `None` if there is no timestamp, as then nothing shows where the header ends.
fn rfc3164(text: &[u8]) -> Option<Header<'_>> {
    let (mut rest, mut hostname) = (text.trim_ascii_start(), None);
    // Cisco puts counters and its name before the time, each with a colon, and a mark if its clock is not set.
    let timestamp = (0..4).find_map(|_| {
        if let Some(timestamp) = timestamp::take(&mut rest) {
            return Some(Some(timestamp));
        }
        match word(&mut rest).and_then(|word| word.strip_suffix(b":")) {
            Some(label) => hostname = hostname.or(Some(label).filter(|label| !label.iter().all(u8::is_ascii_digit))),
            None => return Some(None),
        }
        None
    })??;

    let is_host = |word: &&[u8]| {
        !word.ends_with(b":") && !word.starts_with(b"%") && !word.contains(&b'[') && !word.contains(&b'=')
    };
    let mut after_host = rest;
    if let (None, Some(host)) = (hostname, word(&mut after_host).filter(is_host)) {
        (hostname, rest) = (Some(host), after_host);
    }
    let body = rest.strip_prefix(b": ").unwrap_or(rest);
    let (app_name, proc_id, rest) = tag(body).map_or((None, None, body), |(name, id, rest)| (Some(name), id, rest));
    Some(Header { timestamp: Some(timestamp), hostname, body, app_name, proc_id, rest, ..Header::default() })
}

type Tagged<'a> = (&'a [u8], Option<&'a [u8]>, &'a [u8]);

/// `name: message`, `name[id]: message` or `name[id] message`.
fn tag(body: &[u8]) -> Option<Tagged<'_>> {
    let end = body.iter().position(|byte| b" :[=\"".contains(byte)).filter(|&end| end > 0)?;
    let (name, rest) = body.split_at(end);
    let (id, rest) = match rest {
        [b'[', rest @ ..] => {
            let end = rest.iter().position(|byte| b"] ".contains(byte)).filter(|&end| rest[end] == b']')?;
            (Some(&rest[..end]), rest[end + 1..].strip_prefix(b":").unwrap_or(&rest[end + 1..]))
        }
        // These colons are inside the message: `CEF:0|...`, `http://...`.
        [b':', b'0'..=b'9' | b'/', ..] => return None,
        [b':', rest @ ..] => (None, rest),
        _ => return None,
    };
    Some((name, id, rest.strip_prefix(b" ").unwrap_or(rest)))
}
