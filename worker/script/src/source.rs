//! From a script's text to bytecode.

use mlua::chunk::Compiler;

use crate::Error;
use crate::scalar::FIRST_UNSAFE_INTEGER;

const MAX_SOURCE_BYTES: usize = 1 << 20;
/// The compiler recurses, up to a limit of its own that a worker's thread has no room for.
const COMPILER_STACK_BYTES: usize = 64 << 20;
/// On the script's first line, which keeps the numbers of all.
const PARAMETERS: &str = "local record, attributes = ...; ";
/// The prelude replaces these, and the compiler would go straight to the originals.
const REPLACED_BUILTINS: [&str; 2] = ["type", "tonumber"];

pub(crate) fn compile(source: &str) -> Result<Vec<u8>, Error> {
    let refusal = |message| Error::Syntax { line: None, message };
    if source.len() > MAX_SOURCE_BYTES {
        return Err(refusal(format!("it is longer than {MAX_SOURCE_BYTES} bytes")));
    }
    let text = PARAMETERS.to_owned() + &with_exact_literals(source);
    let compile = move || {
        Compiler::new()
            .set_disabled_builtins(REPLACED_BUILTINS)
            .compile(text)
            .map_err(|error| Error::from_compiler(&error))
    };
    let thread = std::thread::Builder::new().stack_size(COMPILER_STACK_BYTES).spawn(compile);
    thread
        .map_err(|error| refusal(format!("cannot start the compiler: {error}")))?
        .join()
        .expect("the compiler does not panic")
}

/// Luau would round a long whole number in the text, so it becomes a call.
fn with_exact_literals(source: &str) -> String {
    let (mut text, mut rest) = (String::new(), source);
    // For each open brace, whether it lies in an interpolated string.
    let mut braces = Vec::new();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => quoted_length(rest, &[first]),
            '`' | '}' if first == '`' || braces.pop() == Some(true) => {
                let length = quoted_length(rest, &['`', '{']);
                braces.extend(rest[..length].ends_with('{').then_some(true));
                length
            }
            '{' => {
                braces.push(false);
                1
            }
            '[' => bracketed_length(rest).unwrap_or(1),
            '-' if rest.starts_with("--") => {
                bracketed_length(&rest[2..]).map_or_else(|| rest.find('\n').unwrap_or(rest.len()), |length| 2 + length)
            }
            '.' if rest.starts_with("..") => 2,
            '.' if !rest[1..].starts_with(|next: char| next.is_ascii_digit()) => 1,
            '0'..='9' | '.' => word_length(rest, &['_', '.']),
            _ => word_length(rest, &['_']).max(first.len_utf8()),
        };
        let (token, after) = rest.split_at(length);
        match long_integer(token) {
            Some(digits) => text.push_str(&format!("__exact(\"{digits}\")")),
            None => text.push_str(token),
        }
        rest = after;
    }
    text
}

fn long_integer(token: &str) -> Option<String> {
    let digits = token.starts_with(|first: char| first.is_ascii_digit()).then(|| token.replace('_', ""))?;
    let digits = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hexadecimal) => u128::from_str_radix(hexadecimal, 16).ok()?.to_string(),
        None => digits,
    };
    (digits.bytes().all(|byte| byte.is_ascii_digit()) && digits.parse::<f64>().ok()? >= FIRST_UNSAFE_INTEGER)
        .then_some(digits)
}

fn word_length(text: &str, marks: &[char]) -> usize {
    text.find(|character: char| !character.is_ascii_alphanumeric() && !marks.contains(&character)).unwrap_or(text.len())
}

/// From the opening character to one of `ends`, with both.
fn quoted_length(text: &str, ends: &[char]) -> usize {
    let mut is_escaped = false;
    let is_end = |character: char| {
        let is_end = !is_escaped && ends.contains(&character);
        is_escaped = !is_escaped && character == '\\';
        is_end
    };
    text[1..].find(is_end).map_or(text.len(), |end| end + 2)
}

/// Of `[[...]]` or `[==[...]==]`.
fn bracketed_length(text: &str) -> Option<usize> {
    let opened = text.strip_prefix('[')?;
    let level = opened.len() - opened.trim_start_matches('=').len();
    let body = opened[level..].strip_prefix('[')?;
    Some(body.find(&format!("]{}]", &opened[..level])).map_or(text.len(), |end| end + 2 * (level + 2)))
}
