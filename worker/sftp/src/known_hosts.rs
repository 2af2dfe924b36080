//! OpenSSH's known_hosts. libssh2's own reader knows neither wildcards nor `@revoked`.

use std::io;

use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use sha1::Sha1;
use sha2::{Digest, Sha256};

/// Each type of key with the algorithms that use it. Certificates are left out, as they would hide the plain key.
const ALGORITHMS: [(&str, &str); 5] = [
    ("ssh-ed25519", "ssh-ed25519"),
    ("ecdsa-sha2-nistp256", "ecdsa-sha2-nistp256"),
    ("ecdsa-sha2-nistp384", "ecdsa-sha2-nistp384"),
    ("ecdsa-sha2-nistp521", "ecdsa-sha2-nistp521"),
    ("ssh-rsa", "rsa-sha2-512,rsa-sha2-256,ssh-rsa"),
];

/// What the file says of one host.
pub struct KnownHost {
    name: String,
    trusted: Vec<Vec<u8>>,
    revoked: Vec<Vec<u8>>,
}

impl KnownHost {
    /// Like ssh, it passes over the lines that it cannot read.
    pub fn find(name: String, file: &str) -> KnownHost {
        let (mut trusted, mut revoked) = (Vec::new(), Vec::new());
        for line in file.lines() {
            let (keys, hosts, key) = match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["@revoked", hosts, _, key, ..] => (&mut revoked, hosts, key),
                [hosts, _, key, ..] if !hosts.starts_with(['#', '@']) => (&mut trusted, hosts, key),
                _ => continue,
            };
            if is_among(&name, hosts) {
                keys.extend(BASE64_STANDARD.decode(key));
            }
        }
        KnownHost { name, trusted, revoked }
    }

    /// Those of the known keys come first. The others let an unknown host show its key.
    pub fn algorithms(&self) -> String {
        let mut algorithms = ALGORITHMS;
        algorithms.sort_by_key(|&(kind, _)| !self.trusted.iter().any(|key| type_of(key) == Some(kind)));
        algorithms.map(|(_, names)| names).join(",")
    }

    pub fn check(&self, key: &[u8]) -> io::Result<()> {
        let is_in = |keys: &[Vec<u8>]| keys.iter().any(|known| known == key);
        let fingerprint = format!("SHA256:{}", BASE64_STANDARD_NO_PAD.encode(Sha256::digest(key)));
        let line = format!("{} {} {}", self.name, type_of(key).unwrap_or("unknown"), BASE64_STANDARD.encode(key));
        Err(io::Error::other(if is_in(&self.revoked) {
            format!("its host key {fingerprint} is revoked")
        } else if is_in(&self.trusted) {
            return Ok(());
        } else if self.trusted.is_empty() {
            format!("its host key is unknown; if {fingerprint} is right, add this line to the known hosts: {line}")
        } else {
            format!(
                "its host key has changed, so this may be another server; if its owner confirms {fingerprint}, \
                 replace its line in the known hosts with: {line}"
            )
        }))
    }
}

/// A key starts with the name of its type.
fn type_of(key: &[u8]) -> Option<&'static str> {
    let (length, rest) = key.split_first_chunk()?;
    let name = rest.get(..u32::from_be_bytes(*length) as usize)?;
    ALGORITHMS.into_iter().map(|(kind, _)| kind).find(|kind| kind.as_bytes() == name)
}

fn is_among(name: &str, hosts: &str) -> bool {
    if let Some(hashed) = hosts.strip_prefix("|1|") {
        return has_hash(name, hashed).is_some();
    }
    let fits = |pattern: &str| fits(name.as_bytes(), pattern.to_ascii_lowercase().as_bytes());
    hosts.split(',').any(fits) && !hosts.split(',').filter_map(|pattern| pattern.strip_prefix('!')).any(fits)
}

fn has_hash(name: &str, hashed: &str) -> Option<()> {
    let (salt, hash) = hashed.split_once('|')?;
    let mac = Hmac::<Sha1>::new_from_slice(&BASE64_STANDARD.decode(salt).ok()?).ok()?;
    mac.chain_update(name).verify_slice(&BASE64_STANDARD.decode(hash).ok()?).ok()
}

/// With the wildcards `*` and `?`.
fn fits(name: &[u8], pattern: &[u8]) -> bool {
    let (mut at, mut pattern_at, mut last_star) = (0, 0, None);
    while let Some(byte) = name.get(at) {
        match (pattern.get(pattern_at), last_star) {
            (Some(b'*'), _) => (pattern_at, last_star) = (pattern_at + 1, Some((at, pattern_at))),
            (Some(next), _) if next == byte || *next == b'?' => (at, pattern_at) = (at + 1, pattern_at + 1),
            (_, Some((covered, star))) => (at, pattern_at) = (covered + 1, star),
            (_, None) => return false,
        }
    }
    pattern[pattern_at..].iter().all(|&next| next == b'*')
}

#[test]
fn hosts_may_be_lists_with_wildcards_and_exceptions() {
    for hosts in ["a.b.test", "x,A.B.test", "*.test", "*", "?.*.t*t*", "*.test,!b.*"] {
        assert!(is_among("a.b.test", hosts), "{hosts}");
    }
    for hosts in ["a.b", "b.test", "?.test", "*.tes", "*.test,!a.*", "!x", "[a.b.test]:23", "|1|", "|1||"] {
        assert!(!is_among("a.b.test", hosts), "{hosts}");
    }
}
