//! Makes paths from text that senders control.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// Temporary files start with this, and no other name may.
pub(super) const HIDDEN_PREFIX: &str = ".weirline-";
/// Leaves room, within the usual 255, for what is added to a name.
const MAX_NAME_BYTES: usize = 210;
const MAX_DEPTH: usize = 16;

/// A file's path below the root. In `directory`, a `/` starts a subdirectory. All else is a plain part of a name: what
/// has a meaning in paths is written as `%XX`.
pub(super) fn confine(directory: &[u8], filename: &[u8]) -> Result<PathBuf, &'static str> {
    let parts: Vec<&[u8]> = directory.split(|&byte| byte == b'/').filter(|part| !matches!(*part, b"" | b".")).collect();
    if parts.len() > MAX_DEPTH {
        return Err("the directory is more than 16 levels deep");
    }
    parts.into_iter().chain([filename]).try_fold(PathBuf::new(), |path, part| match escape(part) {
        name if name.is_empty() => Err("the file's name is empty"),
        name if name.len() > MAX_NAME_BYTES => Err("a name in the path is longer than 210 bytes"),
        name => Ok(path.join(OsStr::from_bytes(&name))),
    })
}

fn escape(name: &[u8]) -> Vec<u8> {
    let is_special = matches!(name, b"." | b"..") || name.starts_with(HIDDEN_PREFIX.as_bytes());
    let mut escaped = Vec::with_capacity(name.len());
    for &byte in name {
        if byte == b'/' || byte.is_ascii_control() || (byte == b'.' && is_special) {
            escaped.extend(format!("%{byte:02X}").bytes());
        } else {
            escaped.push(byte);
        }
    }
    escaped
}

/// Puts `mark` between the file's stem and its extension.
pub(crate) fn marked(path: &Path, mark: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{mark}"));
    let marked = path.with_file_name(name);
    path.extension().map_or(marked.clone(), |extension| marked.with_added_extension(extension))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_leads_outside_the_root() {
        let cases = [
            ("web-01.example", "a.log", "web-01.example/a.log"),
            ("../../etc", "passwd", "%2E%2E/%2E%2E/etc/passwd"),
            ("/etc/./cron.d//", "..", "etc/cron.d/%2E%2E"),
            ("", "../x\0\n", "..%2Fx%00%0A"),
            (".weirline-1", ".hidden", "%2Eweirline-1/.hidden"),
        ];
        for (directory, filename, expected) in cases {
            assert_eq!(confine(directory.as_bytes(), filename.as_bytes()), Ok(expected.into()));
        }
        assert!(confine(&[b'x'; 300], b"a").is_err() && confine(&b"a/".repeat(99), b"a").is_err());
    }
}
