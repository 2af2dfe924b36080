//! Character classes. They are worked out here, as sets, because the engine's syntax and case rules are not Java's.

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::cursor::{Cursor, Flags, Parsed};
use super::properties;

pub(super) enum Member {
    Code(u32),
    Set(ClassUnicode),
}

impl Member {
    pub fn into_set(self, flags: Flags) -> ClassUnicode {
        match self {
            Member::Code(code) => fold_case(range(code, code), flags),
            Member::Set(set) => set,
        }
    }
}

/// Surrogates are left out, since no text holds one alone.
fn range(first: u32, last: u32) -> ClassUnicode {
    let (first, last) = (char::from_u32(first).unwrap_or('\u{E000}'), char::from_u32(last).unwrap_or('\u{D7FF}'));
    ClassUnicode::new((first <= last).then(|| ClassUnicodeRange::new(first, last)))
}

fn fold_case(mut set: ClassUnicode, flags: Flags) -> ClassUnicode {
    if flags.ignore_case {
        // Folding visits each member, so it is given only those that can change.
        let foldable = if flags.unicode_case { &*properties::CASED } else { &range(0, 127) };
        let mut letters = set.clone();
        letters.intersect(foldable);
        letters.case_fold_simple();
        letters.intersect(foldable);
        set.union(&letters);
    }
    set
}

impl Cursor<'_> {
    /// What follows a backslash.
    pub fn escaped_member(&mut self) -> Parsed<Member> {
        let letter = self.take().ok_or("it ends in a backslash")?;
        let mut set = if letter.eq_ignore_ascii_case(&'p') {
            let name = if self.eat("{") { self.take_until('}')? } else { self.take_while(1, |_| true) };
            let set = properties::named(name, self.flags).ok_or_else(|| format!("the property `{name}` is unknown"))?;
            fold_case(set, self.flags)
        } else if let Some(set) = properties::shorthand(letter.to_ascii_lowercase(), self.flags) {
            set
        } else {
            return self.escaped_code(letter).map(Member::Code);
        };
        if letter.is_ascii_uppercase() {
            set.negate();
        }
        Ok(Member::Set(set))
    }

    /// What follows a `[`.
    pub fn bracketed(&mut self) -> Parsed<ClassUnicode> {
        self.descend()?;
        let is_negated = self.eat("^");
        // The sides of `&&`. One with no members does not count.
        let mut sides: Vec<ClassUnicode> = Vec::new();
        let mut starts_side = true;
        while self.peek() != Some(']') || sides.is_empty() {
            if self.eat("&&") {
                starts_side = true;
                continue;
            }
            let set = if self.eat("[") { self.bracketed()? } else { self.member_or_range()? };
            match sides.last_mut() {
                Some(side) if !starts_side => side.union(&set),
                _ => sides.push(set),
            }
            starts_side = false;
        }
        self.take();
        self.depth -= 1;
        let mut set = range(0, char::MAX.into());
        sides.iter().for_each(|side| set.intersect(side));
        if is_negated {
            set.negate();
        }
        Ok(set)
    }

    fn member(&mut self) -> Parsed<Member> {
        match self.take().ok_or("a `]` is missing")? {
            '\\' => self.escaped_member(),
            plain => Ok(Member::Code(plain.into())),
        }
    }

    fn member_or_range(&mut self) -> Parsed<ClassUnicode> {
        let member = self.member()?;
        let Member::Code(first) = member else { return Ok(member.into_set(self.flags)) };
        if self.peek() != Some('-') || self.rest[1..].starts_with(['[', ']']) {
            return Ok(member.into_set(self.flags));
        }
        self.take();
        self.peek();
        match self.member()? {
            Member::Code(last) if first <= last => Ok(fold_case(range(first, last), self.flags)),
            _ => Err("a range of characters is faulty".into()),
        }
    }
}

/// Appends `set` in the engine's syntax.
pub(super) fn write_set(set: &ClassUnicode, out: &mut String) {
    let spell = |character: char| format!("\\x{{{:x}}}", u32::from(character));
    match set.ranges() {
        [] => *out += r"[^\x{0}-\x{10ffff}]",
        [only] if only.start() == only.end() => *out += &spell(only.start()),
        ranges => {
            out.push('[');
            out.extend(ranges.iter().map(|range| format!("{}-{}", spell(range.start()), spell(range.end()))));
            out.push(']');
        }
    }
}
