use serde_json::Value as Json;
use weirline_record::syslog::Zone;
use weirline_record::{Reader, Value};

use crate::cases::{Case, check_public};

fn run(case: &mut Case) -> Result<Json, String> {
    let (reader, Value::Text(line)) = (Reader::Syslog(Zone::named("UTC")?), case.field("line")) else { unreachable!() };
    let mut reading = reader.start(&mut case.arena);
    let mut record = match reading.read(&mut case.arena, line, Default::default) {
        Ok(record) => case.to_json(record.unwrap()),
        Err(error) => return Ok(error.to_string().into()),
    };
    let body = reading.attribute_names().iter().position(|name| *name == "syslog.body").unwrap();
    record["body"] = case.to_json(reading.attributes()[body]);
    Ok(record)
}

/// Cases marked `lenient` go beyond the RFCs, where parsers may differ.
#[test]
fn the_public_set_passes() {
    check_public("syslog", &[], run, |found, case| {
        case["lenient"] == true
            || case["expected"].as_object().unwrap().iter().all(|(name, value)| found[name] == *value)
    });
}
