use std::sync::LazyLock;

use serde_json::Value as Json;
use weirline_record::{Arena, TimeUnit, Value, json};
use weirline_sql::Query;
use weirline_tests::root;

use crate::cases::{Case, check_reference};

static TABLES: LazyLock<String> =
    LazyLock::new(|| std::fs::read_to_string(root().join("tests/reference/Queries.tables.json")).unwrap());

fn field(arena: &Arena, object: Value, name: &str) -> Value {
    arena.field(object.as_object().unwrap(), name.as_bytes()).unwrap()
}

fn items(arena: &Arena, array: Value) -> Vec<Value> {
    let Value::Array(array) = array else { panic!("expected an array") };
    arena.items(array).to_vec()
}

/// The rows of a table, with the types that JSON lacks taken from its schema.
fn records(arena: &mut Arena, table: &str) -> Vec<Value> {
    let tables = json::parse_text(arena, &TABLES).unwrap();
    let table = field(arena, tables, table);
    let columns = items(arena, field(arena, field(arena, table, "schema"), "fields"));
    let types: Vec<String> =
        columns.iter().map(|&column| json::to_string(arena, field(arena, column, "type"))).collect();
    let rows = items(arena, field(arena, table, "rows"));
    let typed = |row: Value| {
        let row = row.as_object().unwrap();
        let values = arena.values(row).iter().zip(&types).map(|(&value, kind)| match value {
            Value::Number(_) if kind.contains("timestamp-millis") => {
                Value::Timestamp(TimeUnit::Millis, json::to_string(arena, value).parse().unwrap())
            }
            Value::Number(_) if kind.contains("double") => {
                Value::Double(json::to_string(arena, value).parse().unwrap())
            }
            Value::Text(text) if kind.contains("date") => {
                Value::Date((arena.parse_timestamp(text).unwrap() / 86_400_000_000_000) as i32)
            }
            _ => value,
        });
        let values: Vec<Value> = values.collect();
        Value::Object(arena.object_of_shape(row.shape(), &values))
    };
    rows.into_iter().map(typed).collect()
}

fn run(case: &mut Case) -> Result<Json, String> {
    let query = Query::parse(&case.text("sql")).map_err(|error| error.to_string())?;
    let table = case.text("table");
    let records = records(&mut case.arena, &table);
    let mut runner = query.runner();
    let as_json = |case: &Case, rows: Vec<Value>| rows.into_iter().map(|row| case.to_json(row)).collect::<Json>();
    let whole = runner.whole(&mut case.arena, &records).map(|selection| as_json(case, selection.rows));
    if query.spans_messages().is_none() {
        let rows = records.iter().filter_map(|&record| runner.row(&mut case.arena, record).transpose());
        let rows: Result<Vec<Value>, _> = rows.collect();
        assert_eq!(rows.map(|rows| as_json(case, rows)), whole, "{}", case.json["sql"]);
    }
    whole.map_err(|error| error.to_string())
}

/// Numbers count by value, to within the last bits of a double. NiFi's writer always gives milliseconds.
fn is_same(ours: &Json, theirs: &Json) -> bool {
    match (ours, theirs) {
        (Json::Number(a), Json::Number(b)) if a.is_f64() || b.is_f64() => {
            let (a, b) = (a.as_f64().unwrap(), b.as_f64().unwrap());
            (a - b).abs() <= 2.0 * f64::EPSILON * b.abs()
        }
        (Json::String(a), Json::String(b)) => a == b || *a == b.replace(".000", "") && b.contains(':'),
        (Json::Array(a), Json::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => ours == theirs,
    }
}

/// Whether `ORDER BY` appears outside all parentheses.
fn is_ordered(sql: &str) -> bool {
    sql.match_indices("ORDER BY").any(|(at, _)| sql[..at].matches('(').count() == sql[..at].matches(')').count())
}

fn matches(found: &Json, case: &Json) -> bool {
    if case["sql"].as_str().is_none_or(is_ordered) {
        return is_same(found, &case["expected"]);
    }
    let mut unmatched = case["expected"].as_array().unwrap().clone();
    let take = |row| unmatched.iter().position(|other| is_same(row, other)).map(|at| unmatched.remove(at)).is_some();
    found.as_array().unwrap().iter().all(take) && unmatched.is_empty()
}

#[test]
fn queries_give_what_query_record_gives() {
    check_reference("Queries", run, matches);
}
