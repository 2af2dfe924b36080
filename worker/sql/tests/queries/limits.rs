//! Test threads have the 2 MiB of stack that the worker's have.

use weirline_record::{Arena, MAX_DEPTH, json};
use weirline_sql::Query;

use crate::{failure, result, value};

#[test]
fn long_chains_need_no_stack() {
    let chain = |link: &str, count| value(&format!("n{}", link.repeat(count)), r#"{"n": 1}"#);
    assert_eq!(chain(" + n", 4900).unwrap(), "4901");
    assert_eq!(chain(" * n", 4900).unwrap(), "1");
    assert_eq!(chain(" || ''", 4900).unwrap(), r#""1""#);
    assert_eq!(chain(" = 1 AND n", 2400).unwrap_err(), "cannot read a number as a boolean");
    assert_eq!(value(&format!("{}n = 1", "n = 0 OR ".repeat(2400)), r#"{"n": 1}"#).unwrap(), "true");
    assert_eq!(result(&format!("SELECT 1 AS n{}", " UNION SELECT 1".repeat(1500)), "[]"), r#"[{"n":1}]"#);
    assert_eq!(chain(" + n", 6000).unwrap_err(), "the query has more than 5000 operators and keywords");
    // The message quotes the start of the whole chain.
    assert!(value(&format!("(n{}) COLLATE x", " + n".repeat(4900)), "{}").is_err());
    assert!(
        value(&format!("TRY_CAST(n{} AS INT)", " + n".repeat(4900)), "{}").unwrap_err().starts_with("`TRY_CAST(n + n")
    );
}

#[test]
fn deep_nesting_is_refused() {
    let nestings = [
        ("(", ")"),
        ("NOT ", ""),
        ("- ", ""),
        ("ABS(", ")"),
        ("CAST(", " AS INT)"),
        ("POSITION(n IN ", ")"),
        ("CASE WHEN n THEN ", " END"),
        ("(SELECT ", " FROM FLOWFILE)"),
        ("ARRAY[", "]"),
        ("", " IS NULL"),
        ("", " = n"),
        ("", ".n"),
        ("", "[1]"),
    ];
    for (open, close) in nestings {
        let nest = |depth| value(&format!("{}n{}", open.repeat(depth), close.repeat(depth)), "{}");
        assert!(nest(20).is_ok(), "{open}{close}: {:?}", nest(20));
        assert!(nest(1000).is_err(), "{open}{close}");
    }
    let parenthesized = format!("SELECT * FROM {}FLOWFILE{}", "(".repeat(45), ")".repeat(45));
    assert!(Query::parse(&parenthesized).is_err());
}

#[test]
fn the_size_of_a_query_is_bounded() {
    let list = |count, item: fn(usize) -> String| (0..count).map(item).collect::<Vec<_>>().join(",");
    assert_eq!(value(&format!("29999 IN ({})", list(30_000, |n| n.to_string())), "{}").unwrap(), "true");
    assert_eq!(failure(&" ".repeat(300_000), "[]"), "the query is longer than 256 KiB");
    assert!(failure(&format!("SELECT {}", list(5000, |n| n.to_string())), "[]").ends_with("more than 4096 columns"));
    assert!(failure(&format!("SELECT {}", list(300, |n| format!("'' LIKE '_{n}'"))), "[]").contains("256 patterns"));
    assert!(failure("SELECT SUM(1) OVER (ROWS 1001 PRECEDING)", "[]").starts_with("a frame can reach 1000 rows"));
}

/// Each table of `WITH` is made from the one before it, which `step` calls `@`.
fn stacked(step: &str, count: usize) -> String {
    let tables =
        (1..=count).map(|number| format!(", t{number} AS ({})", step.replace('@', &format!("t{}", number - 1))));
    format!("WITH t0 AS (SELECT s FROM FLOWFILE){} SELECT s IS NULL AS n FROM t{count}", tables.collect::<String>())
}

#[test]
fn what_doubles_at_each_step_is_stopped() {
    let table = r#"[{"s": "0123456789"}]"#;
    assert_eq!(result(&stacked("SELECT s FROM @", 55), table), r#"[{"n":false}]"#);
    let cases = [
        ("SELECT s FROM @", 100, "the query nests too deeply"),
        ("SELECT s FROM @ UNION ALL SELECT s FROM @", 25, "the query has more than 200000 parts"),
        ("SELECT s || s AS s FROM @", 40, "the query produces more than 16 MiB"),
        ("SELECT REPLACE(s, '', s) AS s FROM @", 10, "the query produces more than 16 MiB"),
        ("SELECT ARRAY[s, s] AS s FROM @", 40, "the query produces more than 16 MiB"),
        ("SELECT CAST(s AS CHAR(99999999999)) AS s FROM @", 1, "the query produces more than 16 MiB"),
        ("SELECT s * 1.0 * s AS s FROM @", 40, "a number has more than 1000 digits before or after its point"),
    ];
    for (step, count, expected) in cases {
        assert_eq!(failure(&stacked(step, count), table), expected, "{step}");
    }
}

#[test]
fn no_result_nests_deeper_than_a_record_may() {
    let mut arena = Arena::default();
    let text = format!(r#"{{"a": {}{}}}"#, "[".repeat(MAX_DEPTH - 1), "]".repeat(MAX_DEPTH - 1));
    let record = json::parse_text(&mut arena, &text).unwrap();
    let mut run =
        |sql| Query::parse(sql).unwrap().runner().whole(&mut arena, &[record]).map_err(|error| error.to_string());
    assert!(run("SELECT DISTINCT ARRAY[a[1]] FROM FLOWFILE").is_ok());
    assert_eq!(run("SELECT ARRAY[a] FROM FLOWFILE").unwrap_err(), "the result nests more than 512 levels deep");
}

#[test]
fn patterns_do_not_backtrack() {
    let record = format!(r#"{{"s": "{}"}}"#, "a".repeat(500_000));
    for test in
        [format!("LIKE '{}b%'", "%a".repeat(50)), format!("LIKE '{}b'", "%a_".repeat(50)), "SIMILAR TO '(a+)+b'".into()]
    {
        assert_eq!(value(&format!("s {test}"), &record).unwrap(), "false");
    }
    assert_eq!(value("s LIKE '%' || s || 'b%'", &record).unwrap(), "false");
    assert!(value("s SIMILAR TO '%a_{200}b'", &record).unwrap_err().contains("too long for so large a pattern"));
    assert!(value("s SIMILAR TO '(_{999}){999}'", &record).unwrap_err().ends_with("is too large"));
}

#[test]
fn extreme_values_give_a_result_or_an_error() {
    let values = [
        "9223372036854775807",
        "-9223372036854775808",
        "0",
        "0.000000000000000001",
        "1e308",
        "'1e999'",
        "'-1e-999'",
        "'1e99999999999'",
        "'0e999'",
        "'é'",
        "DATE '9999-12-31'",
        "TIME '00:00:00'",
        "CAST(-9223372036854775808 AS TIMESTAMP)",
        "ARRAY[1]",
    ];
    let forms = [
        "@ / #",
        "@ * #",
        "MOD(@, #)",
        "ROUND(@, #)",
        "@ < #",
        "SUBSTRING('abc' FROM @ FOR #)",
        "OVERLAY('abc' PLACING 'x' FROM @ FOR #)",
        "POSITION(@ IN 'abc' FROM #)",
        "TIMESTAMPADD(YEAR, @, #)",
        "TIMESTAMPADD(WEEK, @, #)",
        "TIMESTAMPDIFF(MONTH, @, #)",
        "CAST(@ AS DECIMAL(1000, 999)) + CAST(# AS TINYINT)",
        "CEIL(@ TO YEAR) || #",
        "COALESCE(@)[#]",
        "LAG(@, #) OVER () + NTILE(#) OVER ()",
    ];
    let pairs = values.iter().flat_map(|a| values.iter().map(move |b| (a, b)));
    let expressions = pairs.flat_map(|(a, b)| forms.map(|form| form.replace('@', a).replace('#', b)));
    let outcomes: Vec<_> = expressions.map(|expression| value(&expression, "{}")).collect();
    assert!(outcomes.iter().filter(|outcome| outcome.is_ok()).count() > 400);
    assert!(outcomes.iter().all(|outcome| !outcome.as_ref().is_err_and(|error| error.starts_with("invalid SQL"))));
}

#[test]
fn a_large_table_takes_no_quadratic_time() {
    let rows: Vec<String> = (0..50_000).map(|n| format!(r#"{{"n": {n}, "t": "{n}"}}"#)).collect();
    let sql = "SELECT COUNT(DISTINCT before) AS c, MAX(after) AS m FROM (
        SELECT SUM(n) OVER (ORDER BY n) AS before,
            COUNT(*) OVER (ORDER BY n ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) AS after
        FROM FLOWFILE WHERE n IN (SELECT t FROM FLOWFILE))";
    assert_eq!(result(sql, &format!("[{}]", rows.join(","))), r#"[{"c":50000,"m":49999}]"#);
}
