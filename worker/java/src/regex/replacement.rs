//! Replacements such as `$1-${name}-\$`.

use super::translate::group_number;
use crate::{Error, excerpt};

pub(super) enum Piece<'a> {
    Text(&'a [u8]),
    Group(usize),
}

pub(super) fn parse<'a>(replacement: &'a [u8], group_names: &[Option<String>]) -> Result<Vec<Piece<'a>>, Error> {
    let refuse = |cause: String| Error(format!("the replacement {} {cause}", excerpt(replacement)));
    let (mut pieces, mut rest) = (Vec::new(), replacement);
    while !rest.is_empty() {
        let (piece, length) = match rest {
            [b'\\'] => return Err(refuse("ends in a backslash".into())),
            [b'\\', ..] => (Piece::Text(&rest[1..2]), 2),
            [b'$', b'{', after @ ..] => {
                let end = after.iter().position(|&byte| byte == b'}').ok_or_else(|| refuse("lacks a `}`".into()))?;
                let name = &after[..end];
                let group = group_names.iter().position(|known| known.as_ref().is_some_and(|it| it.as_bytes() == name));
                let unknown = || refuse(format!("names the group {}, which does not exist", excerpt(name)));
                (Piece::Group(group.ok_or_else(unknown)?), end + 3)
            }
            [b'$', after @ ..] => match group_number(after, group_names.len()) {
                Some((group, digits)) if group < group_names.len() => (Piece::Group(group), digits + 1),
                Some((group, _)) => return Err(refuse(format!("names group {group}, which does not exist"))),
                None => return Err(refuse(r"has a `$` that names no group (write `\$` for the sign)".into())),
            },
            _ => {
                let length = rest.iter().position(|byte| b"\\$".contains(byte)).unwrap_or(rest.len());
                (Piece::Text(&rest[..length]), length)
            }
        };
        pieces.push(piece);
        rest = &rest[length..];
    }
    Ok(pieces)
}
