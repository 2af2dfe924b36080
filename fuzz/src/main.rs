//! One program holds all the targets, and `WEIRLINE_FUZZ` names the one to run. `fuzz/run` starts it.
#![no_main]

mod formats;
mod languages;

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match &*std::env::var("WEIRLINE_FUZZ").unwrap_or_default() {
    "json" => formats::json,
    "csv" => formats::csv,
    "avro" => formats::avro,
    "syslog" => formats::syslog,
    "expression" => languages::expression,
    "record-path" => languages::record_path,
    "json-path" => languages::json_path,
    "jolt" => languages::jolt,
    "sql" => languages::sql,
    "regex" => languages::regex,
    "date" => languages::date,
    other => panic!("there is no target `{other}`"),
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| TARGET(input));
