//! Holds a flow against the CRD's schema, so that a file is judged as the API server judges it.

use std::sync::LazyLock;

use kube::CustomResourceExt;
use serde_json::{Map, Value};
use weirline_crds::{DataFlow, Duration, Size};

use crate::place::{Place, Problems, hint, list};

static SPEC_SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let mut schema = serde_json::to_value(&DataFlow::crd().spec.versions[0].schema).expect("a schema is plain data");
    schema["openAPIV3Schema"]["properties"]["spec"].take()
});

/// Also drops the nulls, as the API server does.
pub(crate) fn check_spec(spec: &mut Value, problems: &mut Problems) {
    check(spec, &SPEC_SCHEMA, &Place::spec(), problems);
}

fn check(value: &mut Value, schema: &Value, place: &Place, problems: &mut Problems) {
    if problems.accept(place, check_type(value, schema)).is_none() {
        return;
    }
    problems.accept(place, check_bounds(value, schema));
    match value {
        Value::Object(members) => check_members(members, schema, place, problems),
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                check(item, &schema["items"], &place.index(index), problems);
            }
        }
        _ => {}
    }
}

fn check_type(value: &Value, schema: &Value) -> Result<(), String> {
    let (fits, expected) = match schema["type"].as_str() {
        Some("object") => (value.is_object(), "a map"),
        Some("array") => (value.is_array(), "a list"),
        Some("string") => (value.is_string(), "text"),
        Some("integer") => (value.is_i64(), "a whole number"),
        Some("boolean") => (value.is_boolean(), "true or false"),
        _ if schema["x-kubernetes-int-or-string"] == true => (value.is_string() || value.is_i64(), "text"),
        _ => (true, ""),
    };
    let found = match value {
        _ if fits => return Ok(()),
        Value::Null => "nothing",
        Value::Bool(_) => "true or false",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
    };
    let advice = match (expected, value) {
        ("text", Value::Bool(_) | Value::Number(_)) => "; put it in quotes",
        ("text", Value::Array(_) | Value::Object(_)) => "; put it in quotes, or in a block after `|`",
        ("a list", Value::String(_)) => "; put it in square brackets",
        _ => "",
    };
    Err(format!("expected {expected}, found {found}{advice}"))
}

fn check_bounds(value: &Value, schema: &Value) -> Result<(), String> {
    let bound = |name: &str| schema[name].as_f64();
    match value {
        Value::Number(number) => match (bound("minimum"), bound("maximum")) {
            (Some(least), _) if number.as_f64() < Some(least) => return Err(format!("must be at least {least}")),
            (_, Some(most)) if number.as_f64() > Some(most) => return Err(format!("must be at most {most}")),
            _ => {}
        },
        Value::Array(items) if items.is_empty() && bound("minItems").is_some() => return Err("is empty".into()),
        Value::Object(members) if members.is_empty() && bound("minProperties").is_some() => {
            return Err("is empty".into());
        }
        Value::String(text) if schema["enum"].as_array().is_some_and(|choices| !choices.contains(value)) => {
            return Err(format!("unknown value `{text}`{}", hint(text, texts(&schema["enum"]))));
        }
        _ => {}
    }
    match (schema["format"].as_str(), value) {
        (Some(Size::FORMAT), _) => Size::try_from(value.clone()).map(drop),
        (Some(Duration::FORMAT), Value::String(text)) => text.parse::<Duration>().map(drop),
        _ => Ok(()),
    }
}

fn check_members(members: &mut Map<String, Value>, schema: &Value, place: &Place, problems: &mut Problems) {
    let fields: Vec<&str> = schema["properties"].as_object().into_iter().flatten().map(|(name, _)| &**name).collect();
    let choices: Vec<&str> =
        schema["oneOf"].as_array().into_iter().flatten().flat_map(|c| texts(&c["required"])).collect();
    if let Some(bare) = choices.iter().find(|choice| members.get(**choice).is_some_and(Value::is_null)) {
        return problems.add(&place.key(bare), format!("has no settings; write `{bare}: {{}}`"));
    }
    members.retain(|_, value| !value.is_null());

    let mut hints = String::new();
    for (name, value) in members.iter_mut() {
        match schema["properties"].get(name).or(schema.get("additionalProperties")) {
            Some(member_schema) => check(value, member_schema, &place.key(name), problems),
            None => {
                let hint = hint(name, fields.iter().copied());
                problems.add(&place.key(name), format!("unknown field `{name}`{hint}"));
                hints += &hint;
            }
        }
    }
    // A field that is only misspelt has been reported already.
    let was_offered = |name: &&str| hints.contains(&format!("`{name}`"));
    for missing in texts(&schema["required"]).filter(|name| !members.contains_key(*name) && !was_offered(name)) {
        problems.add(place, format!("`{missing}` is missing"));
    }
    let chosen: Vec<&str> = choices.iter().copied().filter(|choice| members.contains_key(*choice)).collect();
    if chosen.len() > 1 {
        problems.add(place, format!("only one of {} can be given", list(chosen)));
    } else if chosen.is_empty() && !choices.is_empty() && !choices.iter().any(was_offered) {
        problems.add(place, format!("needs one of {}", list(choices)));
    }
}

fn texts(list: &Value) -> impl Iterator<Item = &str> + Clone {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}
