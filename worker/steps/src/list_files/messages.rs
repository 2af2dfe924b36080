//! The message that stands for a file.

use jiff::Timestamp;
use weirline_engine::{Column, Intake};
use weirline_files::join;
use weirline_listing::Claim;
use weirline_record::{Arena, Value};

/// The attribute by which a `fetchFile` knows the file.
pub(crate) const FILE_PATH: &str = "file.path";

/// The directory, which may be empty, and the name.
pub(super) fn split_path(path: &[u8]) -> (&[u8], &[u8]) {
    memchr::memrchr(b'/', path).map_or((&[], path), |slash| (&path[..slash], &path[slash + 1..]))
}

pub(super) fn to_intake(directory: &[u8], claims: &[Claim]) -> Intake {
    let mut intake = Intake::with_capacity(claims.len());
    for claim in claims {
        let path = intake.arena.store(&claim.path);
        intake.push(Some(path));
    }
    let mut set = |name: &str, value: &dyn Fn(&mut Arena, &Claim) -> Value| {
        let column: Column = claims.iter().map(|claim| value(&mut intake.arena, claim)).collect();
        intake.set(name, column);
    };
    set(FILE_PATH, &|arena, claim| arena.text(&claim.path));
    set("filename", &|arena, claim| arena.text(split_path(&claim.path).1));
    set("path", &|arena, claim| match split_path(&claim.path).0 {
        b"" => arena.text("."),
        parent => arena.text(parent),
    });
    set("absolute.path", &|arena, claim| arena.text(join(directory, split_path(&claim.path).0)));
    set("file.size", &|_, claim| Value::Long(claim.metadata.size as i64));
    set("file.lastModifiedTime", &|arena, claim| {
        let time = Timestamp::from_millisecond(claim.metadata.modified_millis).unwrap_or_default();
        arena.text(time.strftime("%Y-%m-%dT%H:%M:%S+0000").to_string())
    });
    intake
}
