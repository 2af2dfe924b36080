use std::collections::BTreeMap;

use serde_json::Value as Json;
use weirline_expression::Expression;

use crate::cases::{Case, check_public, equals_expected};

fn run(case: &mut Case) -> Result<Json, String> {
    let attributes: BTreeMap<String, String> = serde_json::from_value(case.json["attributes"].clone()).unwrap();
    let expression = Expression::parse(&case.text("expression")).map_err(|error| error.to_string())?;
    let value = expression.evaluate(&attributes).map_err(|error| error.to_string())?;
    Ok(String::from_utf8_lossy(&value.text()).into())
}

#[test]
fn the_public_set_passes() {
    check_public("expression-language", &[], run, equals_expected);
}
