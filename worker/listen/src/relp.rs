//! RELP, version 0. A frame is `NUMBER COMMAND LENGTH[ DATA]` and a newline, and each gets a reply with its number.

use crate::frames::{Cut, count, counted};

const OFFERS: &str = "200 OK\nrelp_version=0\nrelp_software=weirline\ncommands=syslog";
const MAX_COMMAND_BYTES: usize = 32;
/// Tells the sender to reconnect, and to send again what has had no reply.
pub(crate) const SERVER_CLOSE: &[u8] = b"0 serverclose 0\n";

/// The replies must not be sent until the messages before them are synced.
#[derive(Default)]
pub(crate) struct Replies {
    pub bytes: Vec<u8>,
    pub is_closed: bool,
}

pub(crate) fn cut(text: &[u8], max_bytes: usize, replies: &mut Replies) -> Cut {
    let (number, command, body) = match header(text) {
        Ok(header) => header,
        Err(true) => return Cut::Incomplete,
        Err(false) => return Cut::Broken("this is not a RELP frame"),
    };
    let cut = counted(text, body, 1, max_bytes);
    let (reply, cut) = match (command, cut) {
        (_, Cut::Incomplete) => return Cut::Incomplete,
        (_, Cut::Message { end, .. } | Cut::Nothing { end }) if text[end - 1] != b'\n' => {
            return Cut::Broken("a RELP frame does not end where its length says");
        }
        // An oversized message is confirmed too, as a dead letter. Otherwise it would be sent for ever.
        (b"syslog", cut) => ("200 OK", cut),
        (b"open", Cut::Message { end, .. } | Cut::Nothing { end }) => (OFFERS, Cut::Nothing { end }),
        (b"close", Cut::Message { end, .. } | Cut::Nothing { end }) => {
            replies.is_closed = true;
            ("", Cut::Nothing { end })
        }
        _ => return Cut::Broken("this RELP command is not supported"),
    };
    replies.bytes.extend_from_slice(number);
    match reply {
        "200 OK" => replies.bytes.extend_from_slice(b" rsp 6 200 OK\n"),
        "" => replies.bytes.extend_from_slice(b" rsp 0\n"),
        _ => replies.bytes.extend_from_slice(format!(" rsp {} {reply}\n", reply.len()).as_bytes()),
    }
    cut
}

type Header<'a> = (&'a [u8], &'a [u8], std::ops::Range<usize>);

/// The number, the command and the place of the data. `Err` tells whether more input could still make a header.
fn header(text: &[u8]) -> Result<Header<'_>, bool> {
    let (number, rest) = text.split_at(count(text)?.1);
    let rest = rest.strip_prefix(b" ").ok_or(false)?;
    let length = rest.iter().take(MAX_COMMAND_BYTES + 1).position(|&byte| byte == b' ');
    let (command, rest) = rest.split_at(length.ok_or(rest.len() <= MAX_COMMAND_BYTES)?);
    let (bytes, digits) = count(&rest[1..])?;
    let after = text.len() - rest.len() + 1 + digits;
    match text[after] {
        b' ' => Ok((number, command, after + 1..after + 1 + bytes)),
        b'\n' if bytes == 0 => Ok((number, command, after..after)),
        _ => Err(false),
    }
}
