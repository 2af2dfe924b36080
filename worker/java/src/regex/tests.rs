use super::Regex;

fn replace(pattern: &str, text: &[u8], replacement: &str) -> Result<Vec<u8>, String> {
    let mut out = Vec::new();
    let replaced = Regex::parse(pattern).and_then(|it| it.replace(text, replacement.as_bytes(), usize::MAX, &mut out));
    replaced.map(|()| out).map_err(|error| error.to_string())
}

#[test]
fn the_syntax_is_javas() {
    let cases = [
        (r"\w+", "año 1", "<$0>", "<a>ñ<o> <1>"),
        (r"(?U)\w+", "año", "<$0>", "<año>"),
        (r"(?i)é|k", "ÉéKk", "-", "É---"),
        (r"[a-z&&[^aeiou]]", "table", "_", "_a__e"),
        (r"\Q1+1\E=(?<sum>\d)", "1+1=2", r"\$${sum}", "$2"),
        ("$", "a\r\n", "!", "a!\r\n!"),
        ("(?m)^", "a\r\nb\n", ">", ">a\r\n>b\n"),
        ("(?iu)é", "Éé", "-", "--"),
        (r"(a){0}()*(?:)+(?=b)?\b{2}[\p{Cs}b]{1}{2}", "b", "$1-", "-"),
        ("a*", "baac", "-", "-b--c-"),
        (r"(?<=\G..)", "abcdef", " ", "ab cd ef "),
        (r"(\w)\1++", "aaabcc", "$11", "a1bc1"),
        ("(?x) a \\  b # note", "a b", "c", "c"),
    ];
    for (pattern, text, replacement, expected) in cases {
        assert_eq!(replace(pattern, text.as_bytes(), replacement), Ok(expected.into()), "{pattern}");
    }
}

#[test]
fn splitting_drops_empty_pieces_at_the_end_only() {
    let cases: [(_, _, &[&str]); 4] =
        [(",", ",a,,b,,", &["", "a", "", "b"]), ("", "añ", &["a", "ñ"]), (",", ",", &[]), (",", "", &[""])];
    for (pattern, text, expected) in cases {
        let pieces = Regex::parse(pattern).unwrap().split(text.as_bytes()).unwrap();
        assert!(pieces.into_iter().eq(expected.iter().map(|piece| piece.as_bytes())), "{text}");
    }
}

#[test]
fn bytes_that_are_not_utf8_match_and_pass_through() {
    assert_eq!(replace("(.+)=(.)", b"\xFFa\xC3=\xE9!\x80", "$2:$1").unwrap(), b"\xE9:\xFFa\xC3!\x80");
    let groups = Regex::parse("(x)?(b)").unwrap().first_match(b"\xFF\xFEb").unwrap();
    assert_eq!(groups, Some(vec![Some(2..3), None, Some(2..3)]));
}

#[test]
fn a_catastrophic_pattern_fails() {
    for pattern in [r"(a|aa)+\1b", r"^(?:(a*)*(?=a))*b", r"(?i)(\w+\s?)*\1\b!", r"((?<=.)[^b]|(?<!é+).)+\1b"] {
        for tail in ["", "é", "é\n", "😀x"] {
            let outcome = replace(pattern, format!("{}{tail}", "a".repeat(61)).as_bytes(), "");
            assert!(outcome.unwrap_err().contains("backtracks too much"), "{pattern}");
        }
    }
}

#[test]
fn look_around_works_on_megabytes() {
    let text = "some words and the number 1234567 in a line\n".repeat(70_000);
    let replaced = replace(r"(?<=\d)(?=(\d{3})+\b)", text.as_bytes(), ",").unwrap();
    assert!(replaced == text.replace("1234567", "1,234,567").as_bytes());
    assert!(!Regex::parse(r"(?<!\w)\w+(?=!)").unwrap().finds(text.as_bytes()).unwrap());
}

#[test]
fn one_repetition_may_span_megabytes() {
    let line = "word é ".repeat(400_000);
    let text = format!("<{line}>\n");
    let cases = [
        ("(?s)(^.*$)", "$1", text.clone()),
        ("(?s)(?<=<).*(?=>)(?!x)", "", "<>\n".into()),
        ("^(?!#)<(.+)>$", "$1", format!("{line}\n")),
        ("(?<=<)[^>]{2,}+(?<= )", "", "<>\n".into()),
        ("(?m)^(.*?)$", "", "\n".into()),
    ];
    for (pattern, replacement, expected) in cases {
        assert!(replace(pattern, text.as_bytes(), replacement).expect(pattern) == expected.as_bytes(), "{pattern}");
    }
    assert!(Regex::parse("(?s)(?!#).*(?<=>)\n").unwrap().matches(text.as_bytes()).unwrap());
}

#[test]
fn faults_and_excesses_are_named() {
    let deep = "(".repeat(1000);
    let cases = [
        ("(a", "", "a `)` is missing"),
        ("[a", "", "a `]` is missing"),
        ("*a", "", "nothing to repeat"),
        (r"\p{Nope}", "", "`Nope` is unknown"),
        ("((a{999}){999}){999}", "", "repetitions"),
        (&deep, "", "nests deeper"),
        ("a", "$1", "group 1, which does not exist"),
        ("a", "${b}", "`b`, which does not exist"),
    ];
    for (pattern, replacement, expected) in cases {
        assert!(replace(pattern, b"a", replacement).unwrap_err().contains(expected), "{expected}");
    }
    assert!(Regex::parse("").unwrap().replace_within(b"abc", b"xyz", usize::MAX, 10, &mut Vec::new()).is_err());
}
