//! Public test data, read from `../shared/conformance` or from `WEIRLINE_CONFORMANCE`. It is not part of the project.
//!
//! A case that uses a function or an operation which Weirline lacks is passed over. Every other one must pass.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value as Json;
use weirline_expression::{Expression, RecordPath};
use weirline_jolt::Chain;
use weirline_record::syslog::Zone;
use weirline_record::{Arena, Reader, Value, json};
use weirline_tests::{root, skip};

const PASSED_OVER: &str = "the case does not apply";

struct Case {
    arena: Arena,
    /// Keeps the order of keys and the spelling of numbers, which `json` does not.
    exact: Value,
    json: Json,
}

impl Case {
    fn field(&self, name: &str) -> Value {
        self.arena.field(self.exact.as_object().unwrap(), name.as_bytes()).unwrap_or_default()
    }

    fn to_json(&self, value: Value) -> Json {
        serde_json::from_str(&json::to_string(&self.arena, value)).unwrap()
    }
}

fn check(set: &str, at_least: usize, run: fn(&mut Case) -> Result<Json, String>, matches: fn(&Json, &Json) -> bool) {
    let directory =
        std::env::var_os("WEIRLINE_CONFORMANCE").map_or(root().join("../shared/conformance"), PathBuf::from);
    let Ok(cases) = std::fs::read_to_string(directory.join(set).join("cases.jsonl")) else {
        return skip("the conformance data is not here");
    };
    let (mut passed, mut failed) = (0, Vec::new());
    for line in cases.lines() {
        let mut arena = Arena::default();
        let mut case = Case {
            exact: json::parse_text(&mut arena, line).unwrap(),
            arena,
            json: serde_json::from_str(line).unwrap(),
        };
        match (run(&mut case), case.json["error"] == true) {
            (Err(_), true) => passed += 1,
            (Err(error), false)
                if ["unknown function", "unknown operation", PASSED_OVER].iter().any(|part| error.contains(part)) => {}
            (Ok(found), false) if matches(&found, &case.json) => passed += 1,
            (found, _) => failed.push(format!("{}: {found:?}, not {}", case.json["name"], case.json["expected"])),
        }
    }
    println!("{set}: {passed} of {} cases pass", cases.lines().count());
    assert!(failed.is_empty(), "{}", failed.join("\n"));
    assert!(passed >= at_least, "only {passed} cases pass");
}

fn equals_expected(found: &Json, case: &Json) -> bool {
    *found == case["expected"]
}

#[test]
fn expression_language() {
    let run = |case: &mut Case| {
        // The plan fills parameters in, before any expression is parsed.
        if case.json.get("parameters").is_some() {
            return Err(PASSED_OVER.to_string());
        }
        let attributes: BTreeMap<String, String> = serde_json::from_value(case.json["attributes"].clone()).unwrap();
        let expression =
            Expression::parse(case.json["expression"].as_str().unwrap()).map_err(|error| error.to_string())?;
        let value = expression.evaluate(&attributes).map_err(|error| error.to_string())?;
        Ok(String::from_utf8_lossy(&value.text()).into())
    };
    check("expression-language", 209, run, equals_expected);
}

#[test]
fn record_path() {
    let run = |case: &mut Case| {
        let path = RecordPath::parse(case.json["path"].as_str().unwrap()).map_err(|error| error.to_string())?;
        let record = case.field("record");
        let selected = path.selector().select(&mut case.arena, record).to_vec();
        Ok(selected.into_iter().map(|value| case.to_json(value)).collect())
    };
    check("record-path", 159, run, equals_expected);
}

#[test]
fn jolt() {
    let run = |case: &mut Case| {
        let chain =
            Chain::parse(&json::to_string(&case.arena, case.field("spec"))).map_err(|error| error.to_string())?;
        let input = case.field("input");
        let output = chain.transformer().apply(&mut case.arena, input).map_err(|error| error.to_string())?;
        Ok(case.to_json(output))
    };
    check("jolt", 107, run, |found, case| match case["ordered"].as_bool() {
        Some(false) => sorted(found) == sorted(&case["expected"]),
        _ => equals_expected(found, case),
    });
}

/// Cases marked `lenient` go beyond the RFCs, where parsers may differ.
#[test]
fn syslog() {
    let run = |case: &mut Case| {
        let (reader, Value::Text(line)) = (Reader::Syslog(Zone::named("UTC")?), case.field("line")) else {
            unreachable!()
        };
        let (mut reading, mut records) = (reader.start(&mut case.arena), Vec::new());
        let found = reading.read(&mut case.arena, line, Default::default, &mut records).map(|()| {
            let mut record = case.to_json(records[0].0);
            let body = reading.attribute_names().iter().position(|name| *name == "syslog.body").unwrap();
            record["body"] = case.to_json(reading.attributes()[body]);
            record
        });
        match found {
            Ok(found) if has_expected_fields(&found, &case.json) => Ok(found),
            _ if case.json["lenient"] == true => Err(PASSED_OVER.into()),
            found => found.map_err(|error| error.to_string()),
        }
    };
    check("syslog", 39, run, has_expected_fields);
}

fn has_expected_fields(found: &Json, case: &Json) -> bool {
    case["expected"].as_object().unwrap().iter().all(|(name, value)| found[name] == *value)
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
