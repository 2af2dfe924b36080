//! Reads a pattern character by character, under the flags in force.

/// What is wrong with a pattern.
pub(super) type Parsed<T> = Result<T, String>;

/// Translating recurses, and so does the engine.
const MAX_NESTING: usize = 28;

#[derive(Clone, Copy, Default)]
pub(super) struct Flags {
    pub ignore_case: bool,
    pub unix_lines: bool,
    pub multiline: bool,
    pub dot_all: bool,
    pub unicode_case: bool,
    pub comments: bool,
    pub unicode_classes: bool,
}

pub(super) struct Cursor<'a> {
    pub rest: &'a str,
    pub flags: Flags,
    pub depth: usize,
}

impl<'a> Cursor<'a> {
    /// Skips what `(?x)` ignores.
    pub fn peek(&mut self) -> Option<char> {
        while self.flags.comments {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\n', '\x0B', '\x0C', '\r']);
            if !self.rest.starts_with('#') {
                break;
            }
            self.take_while(usize::MAX, |next| next != '\n' && next != '\r');
        }
        self.rest.chars().next()
    }

    pub fn take(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    pub fn take_while(&mut self, most: usize, holds: impl Fn(char) -> bool) -> &'a str {
        let length = self.rest.chars().take(most).take_while(|&next| holds(next)).map(char::len_utf8).sum();
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    /// Takes `end` too.
    pub fn take_until(&mut self, end: char) -> Parsed<&'a str> {
        let taken;
        (taken, self.rest) = self.rest.split_once(end).ok_or_else(|| format!("a `{end}` is missing"))?;
        Ok(taken)
    }

    pub fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING { Err(format!("it nests deeper than {MAX_NESTING} levels")) } else { Ok(()) }
    }

    /// Letters such as `i-s`.
    pub fn read_flags(&mut self) -> Parsed<()> {
        let mut is_on = true;
        for letter in self.take_while(usize::MAX, |next| next != ')' && next != ':').chars() {
            match letter {
                '-' if is_on => is_on = false,
                'i' => self.flags.ignore_case = is_on,
                'd' => self.flags.unix_lines = is_on,
                'm' => self.flags.multiline = is_on,
                's' => self.flags.dot_all = is_on,
                'u' => self.flags.unicode_case = is_on,
                'x' => self.flags.comments = is_on,
                'U' => (self.flags.unicode_classes, self.flags.unicode_case) = (is_on, is_on),
                _ => return Err(format!("`{letter}` is not a flag")),
            }
        }
        Ok(())
    }

    /// The code point that a backslash, `letter` and what follows stand for. It may be a lone surrogate.
    pub fn escaped_code(&mut self, letter: char) -> Parsed<u32> {
        let code = match letter {
            't' => Some(9),
            'n' => Some(10),
            'f' => Some(12),
            'r' => Some(13),
            'a' => Some(7),
            'e' => Some(27),
            'c' => self.take().map(|control| u32::from(control) ^ 64),
            '0' => {
                let most = if self.rest.starts_with(['0', '1', '2', '3']) { 3 } else { 2 };
                u32::from_str_radix(self.take_while(most, |next| next.is_digit(8)), 8).ok()
            }
            'x' if self.eat("{") => u32::from_str_radix(self.take_until('}')?, 16).ok(),
            'x' => self.hex(2),
            'u' => self.hex(4).map(|unit| self.with_low_surrogate(unit)),
            _ => (!letter.is_ascii_alphanumeric()).then_some(letter.into()),
        };
        code.filter(|&code| code <= char::MAX.into()).ok_or_else(|| format!("`\\{letter}` is faulty or not supported"))
    }

    fn hex(&mut self, count: usize) -> Option<u32> {
        let digits = self.take_while(count, |next| next.is_ascii_hexdigit());
        u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == count)
    }

    fn with_low_surrogate(&mut self, unit: u32) -> u32 {
        let start = self.rest;
        if (0xD800..0xDC00).contains(&unit)
            && self.eat("\\u")
            && let Some(low @ 0xDC00..0xE000) = self.hex(4)
        {
            return 0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00);
        }
        self.rest = start;
        unit
    }
}

/// Spells out each `\Q...\E` as escapes.
pub(super) fn unquote(mut pattern: &str) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = pattern.split_once('\\') {
        plain += before;
        if let Some(after) = after.strip_prefix('Q') {
            let quoted;
            (quoted, pattern) = after.split_once("\\E").unwrap_or((after, ""));
            plain.extend(quoted.chars().map(|character| format!("\\x{{{:x}}}", u32::from(character))));
        } else {
            let escaped;
            (escaped, pattern) = after.split_at(after.ceil_char_boundary(1));
            plain.extend(["\\", escaped]);
        }
    }
    plain + pattern
}
