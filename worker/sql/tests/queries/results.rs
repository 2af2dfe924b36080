use weirline_record::{Arena, TimeUnit, Value, json};
use weirline_sql::{Query, Runner};

use crate::{failure, records, result, value};

#[track_caller]
fn check(record: &str, cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        assert_eq!(value(expression, record).unwrap_or_else(|error| error), *expected, "{expression}");
    }
}

#[test]
fn none_of_the_traps_of_sqlite_is_here() {
    check(
        "{}",
        &[
            ("1.10 + 2.20", "3.30"),
            ("CAST('abc' AS INTEGER)", "cannot read `abc` as a number"),
            ("CAST('2025-03-01' AS DATE)", r#""2025-03-01""#),
            ("1 / 0", "division by zero"),
            ("1.5 / 0.0", "division by zero"),
            ("1e0 / 0", "division by zero"),
            ("'1' > 9", "false"),
            ("9223372036854775807 + 1", "integer overflow"),
            ("-9223372036854775808 / -1", "integer overflow"),
            ("ABS(-9223372036854775808)", "integer overflow"),
            ("1e308 * 10", "the result is not a finite number"),
            ("'ABC' LIKE 'abc'", "false"),
            ("UPPER('ü')", r#""Ü""#),
            ("EXTRACT(MONTH FROM DATE '2025-03-01')", "3"),
            ("SUBSTRING('weirline' FROM 5 FOR 3)", r#""lin""#),
        ],
    );
}

#[test]
fn decimals_are_exact_at_any_size() {
    check(
        r#"{"big": 12345678901234567890123, "fine": 0.1234567890123456789012, "power": 15e2}"#,
        &[
            ("big + 1", "12345678901234567890124"),
            ("big * 1.0", "12345678901234567890123.0"),
            ("big / 3", "4115226300411522630041"),
            ("MOD(big, 1000)", "123"),
            ("big > 12345678901234567890122", "true"),
            ("fine - fine", "0.0000000000000000000000"),
            ("fine / 2", "0.0617283945061728394506"),
            ("power + 0.5", "1500.5"),
            ("922337203685477580.7 * 100", "92233720368547758070.0"),
            ("10.00 / 4", "2.50"),
            ("2.0 / 3", "0.6666666666666667"),
            ("-1 / 7.0", "-0.1428571428571429"),
            ("1.0 / 1024", "0.0009765625"),
            ("100 / 0.001", "100000"),
            ("0.00 / big", "0.00"),
            ("ROUND(0.5) + ROUND(0.05) + CEIL(0.001) + FLOOR(-0.001)", "1"),
            ("CAST(2.345 AS DECIMAL(5, 2))", "2.35"),
            ("CAST(7 AS DECIMAL(5, 2))", "7.00"),
            ("CAST(99.99 AS DECIMAL(3, 1))", "99.99 does not fit DECIMAL(3, 1)"),
        ],
    );
}

#[test]
fn text_is_read_as_what_it_meets() {
    check(
        r#"{"n": " 12.50", "ten": "10", "blank": "", "word": "n/a", "at": "2024-03-01T01:00:00+02:00"}"#,
        &[
            ("n >= 12.5", "true"),
            ("n * 2", "25.00"),
            ("ten < '9'", "true"),
            ("ten IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10.0)", "true"),
            ("10 IN ('1', '2', '3', '4', '5', '6', '7', '8', '9', NULL)", "null"),
            ("blank + 1", "null"),
            ("blank > 0", "null"),
            ("blank IS NULL", "false"),
            ("CAST(blank AS DATE)", "null"),
            ("word > 0", "cannot read `n/a` as a number"),
            ("'1_000' + 0", "cannot read `1_000` as a number"),
            ("'NaN' + 0", "cannot read `NaN` as a number"),
            ("\"at\" < DATE '2024-03-01'", "true"),
            ("\"at\" + INTERVAL '1' DAY", r#""2024-03-01T23:00:00Z""#),
            ("TRUE = 1", "cannot compare a boolean with a number"),
        ],
    );
    let table = r#"[{"n": "1"}, {"n": ""}, {"n": "2"}, {}]"#;
    assert_eq!(result("SELECT SUM(n) s, AVG(n) a, COUNT(n) c FROM FLOWFILE", table), r#"[{"s":3,"a":1.5,"c":3}]"#);
}

#[test]
fn names_ignore_case_and_reach_nested_fields() {
    let record =
        r#"{"Id": 1, "id": 2, "Größe": 3, "payer": {"Home": {"city": "Oslo"}}, "items": [{"n": 5}, {"n": 6}]}"#;
    check(
        record,
        &[
            ("id * 10 + Id", "21"),
            ("GRÖßE", "3"),
            ("PAYER.home.CITY", r#""Oslo""#),
            ("flowfile.payer['Home']['city']", r#""Oslo""#),
            ("payer['home']", "null"),
            ("items[2].n", "6"),
            ("items[0]", "null"),
            ("absent.x[1].y", "null"),
            ("CARDINALITY(payer)", "1"),
            ("RPATH(items, '/n')", "[5,6]"),
            ("RPATH(payer, '/Home')", r#"{"city": "Oslo"}"#),
            ("RPATH_INT(items, '/n')", "the path `/n` selects 2 values, not one"),
        ],
    );
}

#[test]
fn most_keywords_serve_as_names() {
    let names = ["date", "time", "timestamp", "year", "value", "count", "position", "user", "interval", "key", "text"];
    for name in names {
        let sql = format!("SELECT {name}, {name} + 1 AS next FROM FLOWFILE WHERE {name} > 0 ORDER BY {name}");
        assert_eq!(result(&sql, &format!(r#"[{{"{name}": 1}}]"#)), format!(r#"[{{"{name}":1,"next":2}}]"#));
    }
}

#[test]
fn selected_values_stay_as_they_are() {
    let mut arena = Arena::default();
    let keys = [b"t", b"f", b"d", b"s"].map(|key| arena.store(key));
    let values = [
        Value::Timestamp(TimeUnit::Micros, 1),
        Value::Float(1.1),
        Value::Decimal { unscaled: 110, scale: 2 },
        arena.text(b"a\xffb"),
    ];
    let record = Value::Object(arena.object(&keys, &values));
    let mut row = |sql| Query::parse(sql).unwrap().runner().row(&mut arena, record).unwrap().unwrap();
    assert_eq!(row("SELECT * FROM (SELECT * FROM FLOWFILE) WHERE f = d AND s LIKE 'a_b'"), record);
    let [listed, upper] = ["SELECT t, f, d, s FROM FLOWFILE", "SELECT UPPER(s) || s AS s FROM FLOWFILE"].map(row);
    assert_eq!(arena.values(listed.as_object().unwrap()), values);
    assert_eq!(*arena.to_text(arena.values(upper.as_object().unwrap())[0]), *b"A\xffBa\xffb");
}

#[test]
fn records_may_differ_in_their_fields() {
    let table = r#"[{"a": 1, "b": "x"}, {"b": "x", "a": 1.0, "c": null}, {"A": "02"}]"#;
    let cases = [
        ("SELECT a FROM FLOWFILE ORDER BY a DESC", r#"[{"a":"02"},{"a":1},{"a":1.0}]"#),
        ("SELECT DISTINCT * FROM FLOWFILE", r#"[{"a": 1, "b": "x"},{"A": "02"}]"#),
        ("SELECT *, -a, a * 2 AS z FROM FLOWFILE ORDER BY z DESC LIMIT 1", r#"[{"A":"02","EXPR$1":-2,"z":4}]"#),
        (
            "SELECT *, 1 AS k FROM FLOWFILE WHERE a = 2 UNION ALL SELECT *, 2 FROM FLOWFILE WHERE b IS NULL",
            r#"[{"A":"02","k":1},{"A":"02","k":2}]"#,
        ),
    ];
    for (sql, expected) in cases {
        assert_eq!(result(sql, table), expected, "{sql}");
    }
    assert_eq!(failure("SELECT *, 0 AS b FROM FLOWFILE", table), "two columns are named `b`");
    assert_eq!(failure("SELECT * FROM FLOWFILE", "[7]"), "a record must be an object, not a number");
}

#[test]
fn a_failed_record_leaves_no_trace() {
    let mut arena = Arena::default();
    let records = records(&mut arena, r#"[{"n": 0}, {"n": 4}]"#);
    let query = Query::parse("SELECT n, 'x' || 'y' || (8 / n) AS v FROM FLOWFILE").unwrap();
    let mut runner = query.runner();
    assert!(runner.row(&mut arena, records[0]).is_err());
    let row = runner.row(&mut arena, records[1]).unwrap().unwrap();
    assert_eq!(json::to_string(&arena, row), r#"{"n":4,"v":"xy2"}"#);

    let query = Query::parse("SELECT (SELECT MAX(n) FROM FLOWFILE) AS m").unwrap();
    let mut runner = query.runner();
    for (table, expected) in [(&records[..], r#"{"m":4}"#), (&records[..1], r#"{"m":0}"#), (&[], r#"{"m":null}"#)] {
        let rows = runner.whole(&mut arena, table).unwrap().rows;
        assert_eq!(json::to_string(&arena, rows[0]), expected);
    }
}

#[test]
fn a_record_is_used_if_it_goes_into_a_row() {
    let cases = [
        ("SELECT n FROM FLOWFILE WHERE n > 2", "..xx"),
        ("SELECT COUNT(*) FROM FLOWFILE WHERE n <> 2", "x.xx"),
        ("SELECT k FROM FLOWFILE GROUP BY k HAVING COUNT(*) > 1", "x.x."),
        ("SELECT DISTINCT k FROM FLOWFILE LIMIT 1", "x.x."),
        ("SELECT n FROM FLOWFILE ORDER BY n DESC LIMIT 1 OFFSET 1", "..x."),
        ("SELECT * FROM (SELECT ROW_NUMBER() OVER (PARTITION BY k ORDER BY n) r FROM FLOWFILE) WHERE r = 1", "xx.x"),
        ("SELECT n FROM FLOWFILE WHERE n > (SELECT AVG(n) FROM FLOWFILE)", "..xx"),
        ("SELECT (SELECT SUM(n) FROM FLOWFILE WHERE n < 3)", "xx.."),
        ("SELECT k FROM FLOWFILE WHERE n = 1 UNION SELECT k FROM FLOWFILE WHERE n > 2", "x.xx"),
        ("SELECT k FROM FLOWFILE EXCEPT SELECT k FROM FLOWFILE WHERE n = 3", ".x.x"),
        ("SELECT k FROM FLOWFILE WHERE n < 3 INTERSECT SELECT k FROM FLOWFILE WHERE n > 2", "x.x."),
    ];
    let mut arena = Arena::default();
    let records = records(&mut arena, r#"[{"n":1,"k":"a"}, {"n":2,"k":"b"}, {"n":3,"k":"a"}, {"n":4,"k":"c"}]"#);
    for (sql, expected) in cases {
        let is_used = Query::parse(sql).unwrap().runner().whole(&mut arena, &records).unwrap().is_used;
        assert_eq!(
            is_used.iter().map(|&is_used| if is_used { 'x' } else { '.' }).collect::<String>(),
            expected,
            "{sql}"
        );
    }
}

#[test]
fn what_spans_messages_is_named() {
    let cases = [
        ("WITH t AS (SELECT * FROM FLOWFILE) SELECT a FROM (SELECT a FROM t) WHERE a IN (1, 2)", None),
        ("WITH unread AS (SELECT (SELECT COUNT(*) FROM FLOWFILE)) SELECT * FROM FLOWFILE;", None),
        ("SELECT a FROM FLOWFILE GROUP BY a", Some("GROUP BY")),
        ("SELECT * FROM (SELECT MAX(a) FROM FLOWFILE)", Some("an aggregate function")),
        ("SELECT RANK() OVER (ORDER BY a) FROM FLOWFILE", Some("a window function")),
        ("SELECT DISTINCT a FROM FLOWFILE", Some("DISTINCT")),
        ("SELECT a FROM FLOWFILE ORDER BY a", Some("ORDER BY")),
        ("SELECT a FROM FLOWFILE FETCH FIRST 2 ROWS ONLY", Some("LIMIT")),
        ("SELECT a FROM FLOWFILE OFFSET 1", Some("OFFSET")),
        ("SELECT a FROM FLOWFILE UNION ALL SELECT b FROM FLOWFILE", Some("UNION")),
        ("SELECT a FROM FLOWFILE WHERE EXISTS (SELECT * FROM FLOWFILE)", Some("a subquery")),
        ("SELECT 1", Some("SELECT without FROM")),
    ];
    let mut arena = Arena::default();
    let record = records(&mut arena, "[{}]")[0];
    for (sql, expected) in cases {
        let query = Query::parse(sql).unwrap();
        assert_eq!(query.spans_messages(), expected, "{sql}");
        assert_eq!(query.runner().row(&mut arena, record).is_ok(), expected.is_none(), "{sql}");
    }
}

const _: fn() = || {
    fn is_shareable<T: Send + Sync + std::fmt::Debug>() {}
    is_shareable::<(Query, Runner, weirline_sql::Selection, weirline_sql::Error)>();
};
