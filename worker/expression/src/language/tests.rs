use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{Attributes, Expression};

#[test]
fn text_and_expressions_mix() {
    let attributes = BTreeMap::from([("a".to_string(), "b".to_string()), ("b".to_string(), "7".to_string())]);
    let cases = [
        ("x${a}y${missing}z", "xbyz"),
        ("$${a} $$${a} $$5 ${a", "${a} $b $$5 ${a"),
        ("${${a}}", "7"),
        ("${a:append('-${b:divide(2)}')}", "b-3"),
        ("${ b : plus( 0.5 ) # a comment\n }", "7.5"),
        ("${b:gt(3):and(${a:in('a', \"b\")}):ifElse('yes', 'no')}", "yes"),
        ("${PATH}", ""),
    ];
    for (text, expected) in cases {
        let expression = Expression::parse(text).unwrap();
        assert_eq!(expression.evaluate(&attributes).unwrap().text(), expected.as_bytes(), "{text}");
    }
}

#[test]
fn inputs_are_known_only_when_they_decide_the_result() {
    let inputs = |text| Expression::parse(text).unwrap().inputs().map(<[String]>::to_vec);
    assert_eq!(inputs("${a:equals(${b})}${a}"), Some(vec!["a".into(), "b".into()]));
    assert_eq!(
        inputs("${anyAttribute('a', 'b'):repeat(2):find(${c})}"),
        Some(vec!["a".into(), "b".into(), "c".into()])
    );
    assert_eq!(inputs("${allDelineatedValues(${a}, ','):math('abs'):count()}"), Some(vec!["a".into()]));
    let generators = ["nextInt()", "now()", "UUID()", "random()", "math('random')", "hostname()", "ip()", "thread()"];
    let open_ended = [
        "${a}",
        "a:repeat(1, 2)",
        "a:evaluateELString()",
        "anyAttribute(${a}):isNull()",
        "allMatchingAttributes('a'):count()",
    ];
    for text in generators.into_iter().chain(open_ended) {
        assert_eq!(Expression::parse(&format!("${{a:append(${{{text}}})}}")).unwrap().inputs(), None, "{text}");
    }
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let deep = format!("{}a{}", "${".repeat(1000), "}".repeat(1000));
    let cases = [
        ("${a:equal('x')}", "unknown function `equal` (did you mean `equals`?) at character 5"),
        ("${a:equals()}", "`equals` takes 1 argument, not 0, at character 5"),
        ("${a:equals(x)}", "expected quoted text, a number or `${...}` at character 12"),
        ("${a:equals('x)}", "expected a closing quote at character 16"),
        ("${a == 'x'}", "expected `:` or `}` at character 5"),
        ("${a:find('(')}", "the regex `(` is faulty: a `)` is missing at character 10"),
        ("${a:format('yyyy', 'Mars')}", "the time zone `Mars` is unknown at character 20"),
        ("${a:hash('SHA-255')}", "unknown hash algorithm `SHA-255` (did you mean `SHA-256`?) at character 10"),
        ("${a:math('flor')}", "unknown method of Math `flor` (did you mean `floor`?) at character 10"),
        ("${getStateValue('a')}", "`getStateValue` is not supported, as no step keeps state, at character 3"),
        ("${anyAttribute('a'):trim()}", "`anyAttribute` must end in a test at character 27"),
        (&deep, "nested deeper than 64 levels at character 131"),
    ];
    for (text, expected) in cases {
        assert_eq!(Expression::parse(text).unwrap_err().to_string(), expected);
    }
}

fn evaluate(text: &str, subject: &[u8]) -> Result<Vec<u8>, String> {
    struct Only<'a>(&'a [u8]);

    impl Attributes for Only<'_> {
        fn get(&self, name: &[u8]) -> Option<Cow<'_, [u8]>> {
            (name == b"a").then_some(self.0.into())
        }

        fn names(&self) -> Vec<Cow<'_, [u8]>> {
            vec![b"a".into()]
        }
    }
    let expression = Expression::parse(text).unwrap();
    expression.evaluate(&Only(subject)).map(|value| value.text().into()).map_err(|error| error.to_string())
}

#[test]
fn bytes_that_are_not_utf8_survive() {
    let calls = [
        "toUpper():toLower():trim()",
        "replaceAll('(.)', '$1')",
        "escapeJson():unescapeJson():escapeXml():unescapeXml():escapeHtml4():unescapeHtml4():escapeCsv()",
        "urlEncode():urlDecode():base64Encode():base64Decode()",
        "getDelimitedField(1):unique(',')",
        r#"prepend('["'):append('"]'):jsonPathAdd('$', 1):jsonPath('$[0]')"#,
    ];
    for call in calls {
        assert_eq!(evaluate(&format!("${{a:{call}}}"), b"x\xFF\xC3y").unwrap(), b"x\xFF\xC3y", "{call}");
    }
}

#[test]
fn what_one_evaluation_makes_is_bounded() {
    let doubling = format!("${{a{}}}", ":replaceAll('.+', '$0$0')".repeat(40));
    let bombs = [
        "${a:repeat(9223372036854775807)}",
        "${a:padLeft(2000000000)}",
        "${literal(1):toRadix(2, 2000000000)}",
        "${a:repeat(9999):replace('', ${a:repeat(9999)})}",
        "${a:repeat(5000000)}${a:repeat(5000000)}",
        "${allDelineatedValues(${a:repeat(9999)}, ''):join(${a:repeat(9999)})}",
        "${literal('0,'):repeat(9999):prepend('['):append('0]'):jsonPathSet('$[*]', ${a:repeat(9999)})}",
        &doubling,
    ];
    for bomb in bombs {
        assert!(evaluate(bomb, b"ab").unwrap_err().contains("longer than 16"), "{bomb}");
    }
    let pieces = "allDelineatedValues(${a:repeat(99999)}, '')";
    let squared = format!("${{{pieces}:append(${{{pieces}:count()}}):count()}}");
    assert!(evaluate(&squared, b"ab").unwrap_err().contains("too much work"));
}

#[test]
fn a_catastrophic_regex_fails() {
    let outcome = evaluate(r"${a:matches('(a|aa)+\1b')}", &[b'a'; 80]);
    assert!(outcome.unwrap_err().contains("backtracks too much"));
}

#[test]
fn evaluate_el_string_cannot_recurse_for_ever() {
    let again = "${a:evaluateELString()}";
    let deepest = format!("{}{again}{}", "${a:append(".repeat(63), ")}".repeat(63));
    for text in [again, &again.repeat(100), &deepest] {
        assert!(evaluate(again, text.as_bytes()).unwrap_err().contains("nests deeper than 4"));
    }
}

#[test]
fn the_deepest_nesting_fits_the_stack() {
    let regex = format!("{}(?=.).{}", "(".repeat(27), ")+".repeat(27));
    let json = format!("{}1,2{}", "[".repeat(511), "]".repeat(511));
    let nest = |inner: &str| format!("{}{inner}{}", "${b:append(".repeat(61), ")}".repeat(61));
    let last = format!("${{literal('{json}'):jsonPathDelete('$..x'):find('{regex}')}}");
    // Each level evaluates the line after its own.
    let level = |next| nest(&format!("${{a:substringAfter('\\n{next}'):substringBefore('\\n'):evaluateELString()}}"));
    let lines = format!("\n1{}\n2{}\n3{}\n4{}", level(2), level(3), level(4), nest(&last));
    assert_eq!(evaluate(&level(1), lines.as_bytes()).unwrap(), b"true");
}

#[test]
fn generated_values_have_their_form() {
    let truths = [
        "${ip():matches('[0-9.]{7,15}')}",
        "${hostname(true):startsWith(${hostname()}):and(${hostname():isEmpty():not()})}",
        "${thread():endsWith('generated_values_have_their_form')}",
        "${UUID():equals(${UUID()}):not()}",
        "${nextInt():lt(${nextInt()})}",
        "${a:repeat(2, 3):in('xx', 'xxx')}",
    ];
    for text in truths {
        assert_eq!(evaluate(text, b"x").unwrap(), b"true", "{text}");
    }
}
