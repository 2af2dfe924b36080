//! `LIKE` and `SIMILAR TO`. Neither backtracks.

use bstr::ByteSlice;
use regex::{Regex, RegexBuilder};

use crate::error::{Error, Result, excerpt, fail};

const MAX_REGEX_BYTES: usize = 1 << 20;
/// At worst, an automaton visits each of its states for each byte of text.
const MAX_STEPS: usize = 1 << 28;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PatternSyntax {
    pub is_similar: bool,
    pub escape: Option<char>,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    /// What lies before, between and after the `%` signs of a pattern that has no other wildcard.
    Pieces(Vec<Vec<u8>>),
    /// With an estimate of its number of states.
    Automaton(Regex, usize),
}

impl Pattern {
    pub fn new(pattern: &[u8], syntax: PatternSyntax) -> Result<Pattern> {
        let invalid = |why: &str| Error::new(format!("the pattern `{}` {why}", excerpt(pattern)));
        let (mut pieces, mut regex) = (vec![Vec::new()], String::from("^(?s:"));
        let (mut needs_automaton, mut bracket_depth) = (syntax.is_similar, 0usize);
        let mut characters = pattern.char_indices().map(|(start, end, character)| (&pattern[start..end], character));
        while let Some((mut bytes, mut character)) = characters.next() {
            match character {
                _ if Some(character) == syntax.escape => {
                    let specials = if syntax.is_similar { "%_[]()|^-+*?{}$" } else { "%_" };
                    (bytes, character) = (characters.next())
                        .filter(|&(_, next)| next == character || specials.contains(next))
                        .ok_or_else(|| invalid("has an invalid escape sequence"))?;
                }
                '%' if bracket_depth == 0 => {
                    pieces.push(Vec::new());
                    regex.push_str("(?:.*)");
                    continue;
                }
                '_' if bracket_depth == 0 => {
                    needs_automaton = true;
                    regex.push('.');
                    continue;
                }
                '[' | ']' | '(' | ')' | '|' | '+' | '*' | '?' | '{' | '}' | '-' | '^'
                    if syntax.is_similar && (character != '^' || bracket_depth > 0) =>
                {
                    match character {
                        '[' => bracket_depth += 1,
                        ']' => bracket_depth = bracket_depth.saturating_sub(1),
                        _ => {}
                    }
                    regex.push(character);
                    continue;
                }
                _ => {}
            }
            pieces.last_mut().into_iter().for_each(|piece| piece.extend_from_slice(bytes));
            regex.push_str(&regex::escape(character.encode_utf8(&mut [0; 4])));
            if regex.len() > MAX_REGEX_BYTES {
                return Err(invalid("is too large"));
            }
        }
        if !needs_automaton {
            return Ok(Pattern::Pieces(pieces));
        }
        if syntax.is_similar {
            regex = regex.replace("[:WHITESPACE:]", "[:space:]").replace("[:SPACE:]", " ");
            for class in ["[:ALPHA:]", "[:UPPER:]", "[:LOWER:]", "[:DIGIT:]", "[:ALNUM:]"] {
                regex = regex.replace(class, &class.to_lowercase());
            }
        }
        match RegexBuilder::new(&(regex + ")$")).size_limit(MAX_REGEX_BYTES).build() {
            Ok(regex) => Ok(Pattern::Automaton(regex, estimate_states(pattern, syntax))),
            Err(regex::Error::CompiledTooBig(_)) => Err(invalid("is too large")),
            Err(_) => Err(invalid("is not valid")),
        }
    }

    pub fn matches(&self, text: &[u8]) -> Result<bool> {
        match self {
            Pattern::Pieces(pieces) => Ok(match pieces.as_slice() {
                [first, middle @ .., last] => (text.strip_prefix(first.as_slice()))
                    .and_then(|rest| rest.strip_suffix(last.as_slice()))
                    .and_then(|rest| {
                        middle.iter().try_fold(rest, |rest, piece| Some(&rest[rest.find(piece)? + piece.len()..]))
                    })
                    .is_some(),
                whole => whole.iter().all(|piece| piece == text),
            }),
            Pattern::Automaton(_, states) if states.saturating_mul(text.len()) > MAX_STEPS => {
                fail!("a text of {} bytes is too long for so large a pattern", text.len())
            }
            Pattern::Automaton(regex, _) => Ok(regex.is_match(&text.to_str_lossy())),
        }
    }
}

/// `{9}` repeats its states. The size limit leaves room for no more than the cap here.
fn estimate_states(pattern: &[u8], syntax: PatternSyntax) -> usize {
    let repeats = pattern.split_str("{").skip(1).filter(|_| syntax.is_similar).map(|rest| {
        let counts = rest.split_str("}").take(1).flat_map(|counts| counts.split_str(","));
        counts.filter_map(|count| count.to_str().ok()?.trim().parse().ok()).max().unwrap_or(1usize).max(1)
    });
    repeats.fold(pattern.len(), usize::saturating_mul).min(MAX_REGEX_BYTES / 16)
}
