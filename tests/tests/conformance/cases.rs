//! Reads cases, one JSON object a line, and holds each outcome against its `expected`, or against `"error": true`.

use std::path::PathBuf;

use serde_json::Value as Json;
use weirline_record::{Arena, Value, json};
use weirline_tests::{root, skip};

pub struct Case {
    pub arena: Arena,
    /// Keeps the order of keys and the spelling of numbers, which `json` does not.
    exact: Value,
    pub json: Json,
}

impl Case {
    pub fn field(&self, name: &str) -> Value {
        self.arena.field(self.exact.as_object().unwrap(), name.as_bytes()).unwrap_or_default()
    }

    pub fn text(&self, name: &str) -> String {
        self.json[name].as_str().unwrap().into()
    }

    pub fn to_json(&self, value: Value) -> Json {
        serde_json::from_str(&json::to_string(&self.arena, value)).unwrap()
    }
}

pub type Run = fn(&mut Case) -> Result<Json, String>;
/// Takes the outcome and the whole case.
pub type Matches = fn(&Json, &Json) -> bool;

pub fn equals_expected(found: &Json, case: &Json) -> bool {
    *found == case["expected"]
}

/// The directory of a public set, in `../shared/conformance` or in `WEIRLINE_CONFORMANCE`. It is not part of the project.
pub fn public_set(set: &str) -> Option<PathBuf> {
    let sets = std::env::var_os("WEIRLINE_CONFORMANCE").map_or(root().join("../shared/conformance"), PathBuf::from);
    let directory = Some(sets.join(set)).filter(|directory| directory.is_dir());
    if directory.is_none() {
        skip("the conformance data is not here");
    }
    directory
}

/// Every case must pass, except those whose name is in `exceptions`, beside the reason. Those must not.
pub fn check_public(set: &str, exceptions: &[(&str, &str)], run: Run, matches: Matches) {
    let Some(directory) = public_set(set) else { return };
    let is_exception = |case: &Json| exceptions.iter().any(|(name, _)| case["name"] == *name);
    check(directory.join("cases.jsonl"), run, |case, outcome| agrees(case, outcome, matches) != is_exception(case));
}

/// Where Weirline differs on purpose, a case has `differs`, with `because` and with our own `expected` or `error`.
pub fn check_reference(set: &str, run: Run, matches: Matches) {
    check(root().join(format!("tests/reference/{set}.jsonl")), run, |case, outcome| match case.get("differs") {
        None => agrees(case, outcome, matches),
        Some(ours) => ours["because"].is_string() && agrees(ours, outcome, matches) && !agrees(case, outcome, matches),
    });
}

fn agrees(case: &Json, outcome: &Result<Json, String>, matches: Matches) -> bool {
    match outcome {
        Ok(found) => case["error"] != true && matches(found, case),
        Err(_) => case["error"] == true,
    }
}

fn check(file: PathBuf, run: Run, is_right: impl Fn(&Json, &Result<Json, String>) -> bool) {
    let cases = std::fs::read_to_string(file).unwrap();
    let wrong = cases.lines().filter_map(|line| {
        let mut arena = Arena::default();
        let exact = json::parse_text(&mut arena, line).unwrap();
        let mut case = Case { arena, exact, json: serde_json::from_str(line).unwrap() };
        let outcome = run(&mut case);
        (!is_right(&case.json, &outcome)).then(|| format!("{line:.600}\n  gave {outcome:?}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{} of {} cases are wrong:\n{}", wrong.len(), cases.lines().count(), wrong.join("\n"));
    assert!(!cases.is_empty());
}
