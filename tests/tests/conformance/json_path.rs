use serde_json::Value as Json;
use weirline_expression::JsonPath;

use crate::cases::{Case, check_reference, equals_expected};

fn run(case: &mut Case) -> Result<Json, String> {
    let path = JsonPath::parse(&case.text("path")).map_err(|error| error.to_string())?;
    let (root, value) = (case.field("json"), case.field("value"));
    let arena = &mut case.arena;
    let outcome = match case.json["edit"].as_str() {
        None => path.select(arena, root).map(|found| weirline_record::Value::Array(arena.array(found.as_slice()))),
        Some("delete") => path.delete(arena, root),
        Some("add") => path.add(arena, root, value),
        Some("set") => path.set(arena, root, value),
        Some(_) => path.put(arena, root, case.json["key"].as_str().unwrap(), value),
    };
    outcome.map(|value| case.to_json(value)).map_err(|error| error.to_string())
}

#[test]
fn paths_give_the_answers_of_jayway() {
    check_reference("JsonPaths", run, equals_expected);
}
