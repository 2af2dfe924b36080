use weirline_sql::Query;

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(sql, expected)| {
        let outcome = Query::parse(sql).map(drop).map_err(|error| error.to_string());
        (!outcome.as_ref().is_err_and(|message| message.contains(expected))).then(|| format!("{sql}: {outcome:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn what_is_not_supported_is_named() {
    check(&[
        ("SELECT * FROM FLOWFILE a JOIN FLOWFILE b ON a.x = b.x", "JOIN is not supported"),
        ("SELECT * FROM FLOWFILE a, FLOWFILE b", "JOIN"),
        ("SELECT * FROM UNNEST(items)", "UNNEST"),
        ("SELECT * FROM FLOWFILE TABLESAMPLE BERNOULLI (10)", "TABLESAMPLE"),
        ("SELECT * FROM FLOWFILE PIVOT (SUM(a) FOR b IN (1))", "PIVOT"),
        ("SELECT * FROM FLOWFILE FOR UPDATE", "FOR"),
        ("SELECT TOP 3 * FROM FLOWFILE", "TOP"),
        ("SELECT DISTINCT ON (a) a FROM FLOWFILE", "DISTINCT ON"),
        ("SELECT a FROM FLOWFILE SORT BY a", "SORT BY"),
        ("SELECT a FROM FLOWFILE GROUP BY ROLLUP (a)", "ROLLUP"),
        ("SELECT a FROM FLOWFILE GROUP BY 1", "GROUP BY a constant"),
        ("SELECT a FROM FLOWFILE ORDER BY a FETCH FIRST 2 ROWS WITH TIES", "WITH TIES"),
        ("SELECT a FROM FLOWFILE EXCEPT ALL SELECT b FROM FLOWFILE", "EXCEPT ALL"),
        ("WITH RECURSIVE t AS (SELECT 1) SELECT * FROM t", "WITH RECURSIVE"),
        ("VALUES (1)", "VALUES"),
        ("SELECT a FROM FLOWFILE f WHERE EXISTS (SELECT 1 FROM FLOWFILE WHERE b = f.a)", "a correlated subquery"),
        ("SELECT a FROM FLOWFILE WHERE a > ALL (SELECT b FROM FLOWFILE)", "ANY or ALL"),
        ("SELECT a ILIKE 'x' FROM FLOWFILE", "ILIKE"),
        ("SELECT a & 1 FROM FLOWFILE", "the operator `&`"),
        ("SELECT a COLLATE x FROM FLOWFILE", "COLLATE"),
        ("SELECT CAST(a AS JSON) FROM FLOWFILE", "the type `JSON`"),
        ("SELECT LAG(a) IGNORE NULLS OVER (ORDER BY a) FROM FLOWFILE", "IGNORE NULLS"),
        ("SELECT SUM(a) OVER (ORDER BY a RANGE 2 PRECEDING) FROM FLOWFILE", "RANGE"),
        ("SELECT LISTAGG(a ORDER BY b) FROM FLOWFILE", "ORDER BY b"),
        ("SELECT UPPER(DISTINCT a) FROM FLOWFILE", "takes no DISTINCT"),
        ("SELECT INTERVAL '1' DAY FROM FLOWFILE", "INTERVAL"),
        ("SELECT a FROM FLOWFILE WHERE a = ?", "`?` is not supported"),
    ]);
}

#[test]
fn a_query_reaches_nothing_but_its_records() {
    check(&[
        ("SELECT * FROM 'orders.csv'", "unknown table"),
        ("SELECT * FROM read_csv('orders.csv')", "the table function `read_csv`"),
        ("SELECT readfile('orders.csv')", "unknown function `READFILE`"),
        ("SELECT * INTO copy FROM FLOWFILE", "INTO"),
        ("ATTACH DATABASE 'orders.db' AS other", "invalid SQL"),
        ("DELETE FROM FLOWFILE", "`DELETE FROM FLOWFILE` is not supported"),
        ("SELECT * FROM FLOWFILE; SELECT 1", "expected the end of the query"),
    ]);
}

#[test]
fn mistakes_are_found_before_any_record() {
    check(&[
        ("SELECT a FROM FLOWFILE WHERE a = = 1", "at line 1, column 34"),
        ("SELECT UPER(a) FROM FLOWFILE", "did you mean `UPPER`?"),
        ("SELECT MOD(a) FROM FLOWFILE", "MOD takes 2 arguments, not 1"),
        ("SELECT totl FROM (SELECT a AS total FROM FLOWFILE)", "unknown column `totl` (did you mean `total`?)"),
        ("SELECT a, b AS a FROM FLOWFILE", "two columns are named `a`"),
        ("SELECT a, COUNT(*) FROM FLOWFILE", "`a` is neither in GROUP BY nor in an aggregate function"),
        ("SELECT * FROM FLOWFILE GROUP BY a", "`*` cannot be selected from groups"),
        ("SELECT SUM(MAX(a)) FROM FLOWFILE", "within an aggregate function"),
        ("SELECT a FROM FLOWFILE WHERE RANK() OVER (ORDER BY a) = 1", "a window function can only be"),
        ("SELECT RANK() FROM FLOWFILE", "RANK needs OVER"),
        ("SELECT a FROM FLOWFILE ORDER BY 2", "ORDER BY 2 names no column"),
        ("SELECT a FROM FLOWFILE LIMIT -1", "LIMIT needs a whole number"),
        ("SELECT * FROM FLOWFILE UNION SELECT a FROM FLOWFILE", "the same number of columns"),
        ("SELECT (SELECT a, b FROM FLOWFILE)", "must list one column"),
        ("SELECT RPATH(a, 'b') FROM FLOWFILE", "invalid path `b`"),
        ("SELECT DATE '2025-02-29'", "cannot read `2025-02-29`"),
        ("SELECT a + INTERVAL '1:99' HOUR TO MINUTE FROM FLOWFILE", "not a valid interval"),
        ("SELECT a SIMILAR TO '(b' FROM FLOWFILE", "the pattern `(b` is not valid"),
        ("WITH unread AS (SELECT nope()) SELECT 1", "unknown function"),
    ]);
}
