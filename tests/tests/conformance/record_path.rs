use serde_json::Value as Json;
use weirline_expression::RecordPath;

use crate::cases::{Case, check_public, check_reference, equals_expected};

fn run(case: &mut Case) -> Result<Json, String> {
    let path = RecordPath::parse(&case.text("path")).map_err(|error| error.to_string())?;
    let record = case.field("record");
    let selected = path.selector().select(&mut case.arena, record).map_err(|error| error.to_string())?.to_vec();
    Ok(selected.into_iter().map(|value| case.to_json(value)).collect())
}

#[test]
fn the_public_set_passes() {
    let exceptions = [("Hash/canCalculateMd2HashValues/L1384", "the obsolete MD2 is not offered")];
    check_public("record-path", &exceptions, run, equals_expected);
}

#[test]
fn paths_give_the_answers_of_nifi() {
    check_reference("RecordPaths", run, equals_expected);
}
