use serde_json::Value as Json;
use weirline_jolt::Chain;
use weirline_record::json;

use crate::cases::{Case, check_public, equals_expected};

fn run(case: &mut Case) -> Result<Json, String> {
    let chain = Chain::parse(&json::to_string(&case.arena, case.field("spec"))).map_err(|error| error.to_string())?;
    let input = case.field("input");
    let output = chain.transformer().apply(&mut case.arena, input).map_err(|error| error.to_string())?;
    Ok(case.to_json(output))
}

#[test]
fn the_public_set_passes() {
    check_public("jolt", &[], run, |found, case| match case["ordered"].as_bool() {
        Some(false) => sorted(found) == sorted(&case["expected"]),
        _ => equals_expected(found, case),
    });
}

fn sorted(value: &Json) -> Json {
    match value {
        Json::Array(items) => {
            let mut items: Vec<Json> = items.iter().map(sorted).collect();
            items.sort_by_key(Json::to_string);
            items.into()
        }
        Json::Object(members) => members.iter().map(|(key, member)| (key.clone(), sorted(member))).collect(),
        scalar => scalar.clone(),
    }
}
