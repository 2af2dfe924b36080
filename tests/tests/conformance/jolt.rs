use serde_json::Value as Json;
use weirline_jolt::Chain;
use weirline_record::{Arena, Value, json};

use crate::cases::{Case, check_public, check_reference, equals_expected};

fn run(case: &mut Case) -> Result<Json, String> {
    let text = |name| json::to_string(&case.arena, case.field(name));
    let mut chain = Chain::parse(&text("spec")).map_err(|error| error.to_string())?;
    if case.json["context"].is_object() {
        chain = chain.with_context(&text("context")).unwrap();
    }
    let input = case.field("input");
    let output = chain.transformer().apply(&mut case.arena, input).map_err(|error| error.to_string())?;
    if case.json["keyOrder"] == true && keys(&case.arena, output) != keys(&case.arena, case.field("expected")) {
        return Err(format!("the keys differ in {}", json::to_string(&case.arena, output)));
    }
    Ok(case.to_json(output))
}

/// At every depth, in order.
fn keys(arena: &Arena, value: Value) -> Vec<&[u8]> {
    match value {
        Value::Array(array) => arena.items(array).iter().flat_map(|&item| keys(arena, item)).collect(),
        Value::Object(object) => {
            arena.fields(object).flat_map(|(key, member)| [vec![key], keys(arena, member)].concat()).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn the_public_set_passes() {
    check_public("jolt", &[], run, |found, case| is_alike(found, &case["expected"], case["ordered"] != false));
}

#[test]
fn jolt_core_gives_the_same() {
    check_reference("Jolt", run, equals_expected);
}

/// The comparison of Jolt's own tests: a member that is expected to be null may be absent.
fn is_alike(found: &Json, expected: &Json, is_ordered: bool) -> bool {
    match (found, expected) {
        (Json::Object(members), Json::Object(wanted)) => {
            members.keys().all(|key| wanted.contains_key(key))
                && wanted.iter().all(|(key, member)| is_alike(&found[key], member, is_ordered))
        }
        (Json::Array(items), Json::Array(wanted)) if items.len() == wanted.len() => {
            let mut left: Vec<&Json> = items.iter().collect();
            wanted.iter().all(|item| {
                let candidates = if is_ordered { &left[..1] } else { &left[..] };
                let place = candidates.iter().position(|candidate| is_alike(candidate, item, is_ordered));
                place.map(|place| left.remove(place)).is_some()
            })
        }
        _ => found == expected,
    }
}
