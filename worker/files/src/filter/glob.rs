//! From a glob to a regular expression.

use std::iter::Peekable;
use std::str::Chars;

use regex_syntax::escape_into;

pub fn to_regex(glob: &str) -> Result<String, String> {
    let is_anchored = glob.trim_end_matches('/').contains('/');
    let glob = glob.strip_prefix("./").or(glob.strip_prefix('/')).unwrap_or(glob);
    if glob.is_empty() {
        return Err("it is empty".into());
    }
    let mut regex = String::from(if is_anchored { "" } else { "(?:.*/)?" });
    let (mut rest, mut open_braces, mut starts_name) = (glob.chars().peekable(), Vec::new(), true);
    while let Some(next) = rest.next() {
        let started_name = std::mem::replace(&mut starts_name, next == '/');
        match next {
            '*' if rest.next_if_eq(&'*').is_none() => regex.push_str("[^/]*"),
            '*' => {
                starts_name = started_name && rest.next_if_eq(&'/').is_some();
                regex.push_str(if starts_name { "(?:.*/)?" } else { ".*" });
            }
            '?' => regex.push_str("[^/]"),
            '[' => push_class(&mut rest, &mut regex).ok_or("a `[` is not closed")?,
            '{' => {
                open_braces.push(started_name);
                starts_name = started_name;
                regex.push_str("(?:");
            }
            ',' if !open_braces.is_empty() => {
                starts_name = open_braces.ends_with(&[true]);
                regex.push('|');
            }
            '}' => {
                open_braces.pop().ok_or("a `}` closes nothing")?;
                regex.push(')');
            }
            '\\' => push_literal(rest.next().ok_or("it ends in a backslash")?, &mut regex),
            _ => push_literal(next, &mut regex),
        }
    }
    // A directory stands for all that it holds.
    if glob.ends_with('/') {
        regex.push_str(".*");
    }
    if open_braces.is_empty() { Ok(regex) } else { Err("a `{` is not closed".into()) }
}

/// What follows a `[`. A `]` that comes first, and a `-` that comes first or last, stand for themselves.
fn push_class(rest: &mut Peekable<Chars>, regex: &mut String) -> Option<()> {
    regex.push_str(if rest.next_if(|&next| next == '!' || next == '^').is_some() { "[[^" } else { "[[" });
    let mut is_first = true;
    loop {
        match rest.next()? {
            ']' if !is_first => break,
            '-' if !is_first && rest.peek() != Some(&']') => regex.push('-'),
            '\\' => push_literal(rest.next()?, regex),
            member => push_literal(member, regex),
        }
        is_first = false;
    }
    regex.push_str("]&&[^/]]");
    Some(())
}

fn push_literal(literal: char, regex: &mut String) {
    escape_into(literal.encode_utf8(&mut [0; 4]), regex);
}
