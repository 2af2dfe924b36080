//! What NiFi cannot answer for us. Its own answers are in the project's `tests/reference`.

mod limits;
mod refusals;
mod results;

use weirline_record::{Arena, Value, json};
use weirline_sql::Query;

fn records(arena: &mut Arena, table: &str) -> Vec<Value> {
    let Value::Array(array) = json::parse_text(arena, table).unwrap() else { panic!("expected an array") };
    arena.items(array).to_vec()
}

fn outcome(sql: &str, table: &str) -> Result<String, String> {
    let mut arena = Arena::default();
    let records = records(&mut arena, table);
    let selection = Query::parse(sql).and_then(|query| query.runner().whole(&mut arena, &records));
    let rows = Value::Array(arena.array(&selection.map_err(|error| error.to_string())?.rows));
    Ok(json::to_string(&arena, rows))
}

#[track_caller]
fn result(sql: &str, table: &str) -> String {
    outcome(sql, table).unwrap()
}

#[track_caller]
fn failure(sql: &str, table: &str) -> String {
    outcome(sql, table).unwrap_err()
}

/// The JSON of one expression over one record.
fn value(expression: &str, record: &str) -> Result<String, String> {
    let rows = outcome(&format!("SELECT {expression} AS v FROM FLOWFILE"), &format!("[{record}]"))?;
    Ok(rows.strip_prefix(r#"[{"v":"#).and_then(|rest| rest.strip_suffix("}]")).unwrap().into())
}
