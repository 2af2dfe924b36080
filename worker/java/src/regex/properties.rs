//! What `\d` and `\p{...}` stand for. The tables are written in the syntax of `regex-syntax`.

use std::sync::LazyLock;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

use super::cursor::Flags;

/// A name, its members, and its members under `(?U)`.
const POSIX: &[(&str, &str, &str)] = &[
    ("Lower", "a-z", r"\p{Lowercase}"),
    ("Upper", "A-Z", r"\p{Uppercase}"),
    ("ASCII", "[:ascii:]", "[:ascii:]"),
    ("Alpha", "[:alpha:]", r"\p{Alphabetic}"),
    ("Digit", "0-9", r"\d"),
    ("Alnum", "[:alnum:]", r"\p{Alphabetic}\d"),
    ("Punct", "[:punct:]", r"\pP"),
    ("Graph", "[:graph:]", r"^\s\p{Cc}\p{Cn}"),
    ("Print", "[:print:]", r"^\p{Zl}\p{Zp}\p{Cc}\p{Cn}"),
    ("Blank", "[:blank:]", r"\p{Zs}\t"),
    ("Cntrl", "[:cntrl:]", r"\p{Cc}"),
    ("XDigit", "[:xdigit:]", r"\d\p{Hex_Digit}"),
    ("Space", "[:space:]", r"\s"),
];

const OTHERS: &[(&str, &str)] = &[
    ("all", r"\s\S"),
    ("Cs", r"^\s\S"),
    ("L1", r"\x00-\xFF"),
    ("LD", r"\pL\d"),
    ("javaLowerCase", r"\p{Lowercase}"),
    ("javaUpperCase", r"\p{Uppercase}"),
    ("javaTitleCase", r"\p{Lt}"),
    ("javaAlphabetic", r"\p{Alphabetic}"),
    ("javaIdeographic", r"\p{Ideographic}"),
    ("javaDigit", r"\d"),
    ("javaDefined", r"\P{Cn}"),
    ("javaLetter", r"\pL"),
    ("javaLetterOrDigit", r"\pL\d"),
    ("javaSpaceChar", r"\pZ"),
    ("javaWhitespace", r"\t-\r\x1C-\x1F[\pZ--[\xA0\u2007\u202F]]"),
    ("javaISOControl", r"\p{Cc}"),
    ("javaMirrored", r"\p{Bidi_Mirrored}"),
];

/// The engine has no table of blocks. These are the ones in common use.
const BLOCKS: &[(&str, char, char)] = &[
    ("basiclatin", '\0', '\x7F'),
    ("latin1supplement", '\u{80}', '\u{FF}'),
    ("latinextendeda", '\u{100}', '\u{17F}'),
    ("latinextendedb", '\u{180}', '\u{24F}'),
    ("combiningdiacriticalmarks", '\u{300}', '\u{36F}'),
    ("greek", '\u{370}', '\u{3FF}'),
    ("cyrillic", '\u{400}', '\u{4FF}'),
    ("hebrew", '\u{590}', '\u{5FF}'),
    ("arabic", '\u{600}', '\u{6FF}'),
    ("devanagari", '\u{900}', '\u{97F}'),
    ("thai", '\u{E00}', '\u{E7F}'),
    ("generalpunctuation", '\u{2000}', '\u{206F}'),
    ("currencysymbols", '\u{20A0}', '\u{20CF}'),
    ("cjksymbolsandpunctuation", '\u{3000}', '\u{303F}'),
    ("hiragana", '\u{3040}', '\u{309F}'),
    ("katakana", '\u{30A0}', '\u{30FF}'),
    ("cjkunifiedideographs", '\u{4E00}', '\u{9FFF}'),
    ("hangulsyllables", '\u{AC00}', '\u{D7AF}'),
    ("halfwidthandfullwidthforms", '\u{FF00}', '\u{FFEF}'),
    ("emoticons", '\u{1F600}', '\u{1F64F}'),
];

pub(super) static CASED: LazyLock<ClassUnicode> = LazyLock::new(|| set_of(r"\p{Cased}").expect("a known property"));

fn set_of(members: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(&format!("[{members}]")).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(set)) => Some(set),
        HirKind::Class(Class::Bytes(set)) => set.to_unicode_class(),
        HirKind::Literal(only) => {
            Some(ClassUnicode::new(str::from_utf8(&only.0).ok()?.chars().map(|c| ClassUnicodeRange::new(c, c))))
        }
        _ => None,
    }
}

pub(super) fn shorthand(letter: char, flags: Flags) -> Option<ClassUnicode> {
    match letter {
        'd' => named("Digit", flags),
        's' => named("Space", flags),
        'w' => set_of(if flags.unicode_classes { r"\w" } else { "[:word:]" }),
        'h' => set_of(r"\t\p{Zs}\u180E"),
        'v' => set_of(r"\n-\r\x85\u2028\u2029"),
        _ => None,
    }
}

pub(super) fn named(name: &str, flags: Flags) -> Option<ClassUnicode> {
    if let Some(block) = ["In", "blk=", "block="].iter().find_map(|prefix| name.strip_prefix(prefix)) {
        let block = block.replace([' ', '_', '-'], "");
        let &(_, first, last) = BLOCKS.iter().find(|(known, ..)| known.eq_ignore_ascii_case(&block))?;
        return Some(ClassUnicode::new([ClassUnicodeRange::new(first, last)]));
    }
    let bare = name.strip_prefix("Is").unwrap_or(name);
    if let Some((_, ascii, unicode)) = POSIX.iter().find(|(known, ..)| *known == bare) {
        return set_of(if flags.unicode_classes || bare != name { unicode } else { ascii });
    }
    match OTHERS.iter().find(|(known, _)| *known == bare) {
        Some((_, members)) => set_of(members),
        None => set_of(&format!(r"\p{{{bare}}}")),
    }
}
