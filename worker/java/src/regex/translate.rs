//! From Java's syntax to the engine's. The result has no flags in force and no named groups.

use super::class::{Member, write_set};
use super::cursor::{Cursor, Flags, Parsed, unquote};

const MAX_PATTERN_BYTES: usize = 64 << 10;
const MAX_TRANSLATION_BYTES: usize = 2 << 20;
/// Of the least counts of nested repetitions, multiplied.
const MAX_REPETITIONS: u64 = 100_000;
const STRIDE: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// With the engine's own `^` and `$`, which need no backtracking. Right where [`Translation::is_plain`] says so.
    Plain,
    Exact,
    /// Exact, and `.*` and the like go in strides. The engine keeps a million ways back, and this needs fewer of them.
    Striding,
}

#[derive(Debug, Default)]
pub(super) struct Translation {
    pub pattern: String,
    pub group_names: Vec<Option<String>>,
    /// It has `\G`.
    pub continues: bool,
    has_end_anchor: bool,
    has_line_anchor: bool,
}

impl Translation {
    pub fn is_plain(&self, text: &str) -> bool {
        let is_odd_terminator = |character| matches!(character, '\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
        let ends_line = text.chars().next_back().is_none_or(|last| last == '\n' || is_odd_terminator(last));
        if self.has_line_anchor {
            !ends_line && !text.contains(is_odd_terminator)
        } else {
            !(self.has_end_anchor && ends_line)
        }
    }
}

pub(super) fn translate(pattern: &str, form: Form) -> Parsed<Translation> {
    if pattern.len() > MAX_PATTERN_BYTES {
        return Err(format!("it is longer than {MAX_PATTERN_BYTES} bytes"));
    }
    let cursor = Cursor { rest: &unquote(pattern), flags: Flags::default(), depth: 0 };
    let mut translator =
        Translator { cursor, form, out: Translation { group_names: vec![None], ..Default::default() } };
    translator.alternatives()?;
    if translator.cursor.rest.is_empty() { Ok(translator.out) } else { Err("a `)` closes nothing".into()) }
}

/// How often the innermost part of a piece must repeat. Zero for a piece that never consumes text.
type Weight = u64;

struct Translator<'a> {
    cursor: Cursor<'a>,
    form: Form,
    out: Translation,
}

impl Translator<'_> {
    fn emit(&mut self, text: &str, weight: Weight) -> Parsed<Weight> {
        self.out.pattern += text;
        Ok(weight)
    }

    fn emit_member(&mut self, member: Member) -> Parsed<Weight> {
        write_set(&member.into_set(self.cursor.flags), &mut self.out.pattern);
        Ok(1)
    }

    fn alternatives(&mut self) -> Parsed<Weight> {
        let mut heaviest = 0;
        while let Some(next) = self.cursor.peek().filter(|&next| next != ')') {
            let start = self.out.pattern.len();
            if start > MAX_TRANSLATION_BYTES {
                return Err("it is too large".into());
            }
            // Java lets a count follow nothing, and it then repeats nothing.
            let weight = if next == '{' { 0 } else { self.atom(next)? };
            if next != '|' {
                heaviest = heaviest.max(self.repetition(start, weight)?);
            }
        }
        Ok(heaviest)
    }

    fn atom(&mut self, first: char) -> Parsed<Weight> {
        self.cursor.take();
        let flags = self.cursor.flags;
        match first {
            '|' => self.emit("|", 0),
            '(' => self.group(),
            '[' => self.cursor.bracketed().and_then(|set| self.emit_member(Member::Set(set))),
            '\\' => self.escape(),
            '.' if flags.dot_all => self.emit(r"[\x{0}-\x{10ffff}]", 1),
            '.' if flags.unix_lines => self.emit(r"[^\n]", 1),
            '.' => self.emit(r"[^\n\r\x{85}\x{2028}\x{2029}]", 1),
            '^' if flags.multiline => self.line_start(),
            '^' => self.emit(r"\A", 0),
            '$' => self.end(flags.multiline),
            '*' | '+' | '?' => Err(format!("a `{first}` has nothing to repeat")),
            plain => self.emit_member(Member::Code(plain.into())),
        }
    }

    fn line_start(&mut self) -> Parsed<Weight> {
        self.out.has_line_anchor = true;
        let anchor = match self.form {
            Form::Plain => "(?m:^)",
            _ if self.cursor.flags.unix_lines => r"(?m:^)(?!\z)",
            _ => r"(?>(?mR:^)|(?<=[\x{85}\x{2028}\x{2029}]))(?!\z)",
        };
        self.emit(anchor, 0)
    }

    fn end(&mut self, of_line: bool) -> Parsed<Weight> {
        self.out.has_end_anchor = true;
        self.out.has_line_anchor |= of_line;
        let anchor = match (self.form, of_line, self.cursor.flags.unix_lines) {
            (Form::Plain, false, _) => r"\z",
            (Form::Plain, true, _) | (_, true, true) => "(?m:$)",
            (_, true, false) => r"(?=(?mR:$)|[\x{85}\x{2028}\x{2029}])",
            (_, false, true) => r"(?=\n?\z)",
            (_, false, false) => r"(?=(?mR:$)\r?\n?\z|[\x{85}\x{2028}\x{2029}]\z)",
        };
        self.emit(anchor, 0)
    }

    fn escape(&mut self) -> Parsed<Weight> {
        let start = self.cursor.rest;
        match self.cursor.take() {
            Some('b') if self.cursor.rest.starts_with("{g}") => Err(r"`\b{g}` is not supported".into()),
            Some(letter @ ('A' | 'z' | 'b' | 'B' | 'G')) => {
                self.out.continues |= letter == 'G';
                self.emit(&format!("\\{letter}"), 0)
            }
            Some('Z') => self.end(false),
            Some('R') => self.emit(r"(?:\r\n|[\n-\r\x{85}\x{2028}\x{2029}])", 1),
            Some('k') if self.cursor.eat("<") => {
                let name = self.cursor.take_until('>')?;
                let group = self.out.group_names.iter().position(|known| known.as_deref() == Some(name));
                self.back_reference(group.ok_or_else(|| format!("it has no group `{name}`"))?)
            }
            Some(digit @ '1'..='9') => {
                let (group, length) = group_number(start.as_bytes(), self.out.group_names.len()).ok_or(digit)?;
                self.cursor.rest = &start[length..];
                self.back_reference(group)
            }
            _ => {
                self.cursor.rest = start;
                self.cursor.escaped_member().and_then(|member| self.emit_member(member))
            }
        }
    }

    fn back_reference(&mut self, group: usize) -> Parsed<Weight> {
        let flag = if self.cursor.flags.ignore_case { "i" } else { "" };
        self.emit(&format!("(?{flag}:\\{group})"), 1)
    }

    /// What follows a `(`.
    fn group(&mut self) -> Parsed<Weight> {
        let outer_flags = self.cursor.flags;
        self.cursor.peek();
        let look_around = ["?=", "?!", "?<=", "?<!"].into_iter().find(|mark| self.cursor.eat(mark));
        let mark = if let Some(mark) = look_around {
            mark
        } else if self.cursor.eat("?>") {
            "?>"
        } else if self.cursor.eat("?<") {
            let name = self.group_name()?;
            self.out.group_names.push(Some(name));
            ""
        } else if self.cursor.eat("?") {
            self.cursor.read_flags()?;
            if self.cursor.take().ok_or("a `)` is missing")? == ')' {
                return Ok(0);
            }
            "?:"
        } else {
            self.out.group_names.push(None);
            ""
        };
        self.out.pattern.extend(["(", mark]);
        self.cursor.descend()?;
        let weight = self.alternatives()?;
        self.cursor.take().ok_or("a `)` is missing")?;
        self.cursor.depth -= 1;
        self.cursor.flags = outer_flags;
        self.emit(")", if look_around.is_some() { 0 } else { weight })
    }

    fn group_name(&mut self) -> Parsed<String> {
        let name = self.cursor.take_until('>')?;
        if !name.starts_with(|first: char| first.is_ascii_alphabetic())
            || !name.bytes().all(|b| b.is_ascii_alphanumeric())
        {
            return Err(format!("the group name `{name}` is not a letter followed by letters and digits"));
        }
        if self.out.group_names.iter().flatten().any(|known| known == name) {
            return Err(format!("two groups are named `{name}`"));
        }
        Ok(name.into())
    }

    /// Applies a quantifier, if one follows, to what has been emitted from `start` on.
    fn repetition(&mut self, start: usize, weight: Weight) -> Parsed<Weight> {
        let Some(quantifier @ ('?' | '*' | '+' | '{')) = self.cursor.peek() else { return Ok(weight) };
        self.cursor.take();
        let (least, most) = match quantifier {
            '?' => (0, Some(1)),
            '*' => (0, None),
            '+' => (1, None),
            _ => bounds(self.cursor.take_until('}')?).ok_or("a `{` starts no valid count")?,
        };
        self.cursor.peek();
        let manner = self.cursor.take_while(1, |next| next == '?' || next == '+');
        if weight == 0 {
            // The engine refuses to repeat an assertion, and once is as good as often.
            if least == 0 {
                let (open, close) = if manner == "?" { ("(?:|", ")") } else { ("(?:", "|)") };
                self.out.pattern.insert_str(start, open);
                self.out.pattern += close;
            }
            return Ok(0);
        }
        let weight = weight * u64::from(least.max(1));
        if weight > MAX_REPETITIONS {
            return Err(format!("it asks for more than {MAX_REPETITIONS} repetitions"));
        }
        if self.form == Form::Striding && most.is_none() && manner != "?" && self.out.pattern[start..].starts_with('[')
        {
            let set = self.out.pattern.split_off(start);
            let (mark, rest) = (if manner == "+" { '>' } else { ':' }, STRIDE - 1);
            return self.emit(&format!("(?{mark}{set}{{{least}}}(?:{set}{{{STRIDE}}})*{set}{{0,{rest}}})"), weight);
        }
        let most = most.map(|most| most.to_string()).unwrap_or_default();
        self.emit(&format!("{{{least},{most}}}{manner}"), weight)
    }
}

/// `2`, `2,` or `2,5`.
fn bounds(text: &str) -> Option<(u32, Option<u32>)> {
    let (least, most) = text.split_once(',').unwrap_or((text, text));
    let (least, most) = (least.parse().ok()?, if most.is_empty() { None } else { Some(most.parse().ok()?) });
    most.is_none_or(|most| least <= most).then_some((least, most))
}

/// The group that the digits at the start of `text` refer to, and how many of them do. After the first, digits count
/// only while they name a group.
pub(super) fn group_number(text: &[u8], group_count: usize) -> Option<(usize, usize)> {
    let mut digits = text.iter().map_while(|&byte| byte.is_ascii_digit().then(|| usize::from(byte - b'0')));
    let (mut group, mut length) = (digits.next()?, 1);
    while let Some(longer) = digits.next().map(|digit| group * 10 + digit).filter(|&longer| longer < group_count) {
        (group, length) = (longer, length + 1);
    }
    Some((group, length))
}
