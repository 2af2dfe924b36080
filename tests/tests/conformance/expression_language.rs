use std::collections::BTreeMap;

use serde_json::Value as Json;
use weirline_expression::Expression;

use crate::cases::{Case, check_public, check_reference, equals_expected};

const PARAMETER: &str =
    "the plan fills in a flow's parameters before any expression is parsed, which an end-to-end test covers";
const STATE: &str = "no step keeps state, so `getStateValue` is refused";
const EXCEPTIONS: &[(&str, &str)] = &[
    ("testParameterReference/L436", PARAMETER),
    ("testParameterReference/L437", PARAMETER),
    ("testParameterReferenceWithSpace/L447", PARAMETER),
    ("testParameterReferenceWithSpace/L448", PARAMETER),
    ("testParameterReferenceWithSpace/L450", PARAMETER),
    ("testParameterReferenceWithSpace/L453", PARAMETER),
    ("testGetStateValue/L2189", STATE),
    ("testGetStateValue/L2195", STATE),
    ("testGetStateValue/L2198", STATE),
];

fn run(case: &mut Case) -> Result<Json, String> {
    let attributes: BTreeMap<String, String> = serde_json::from_value(case.json["attributes"].clone()).unwrap();
    let expression = Expression::parse(&case.text("expression")).map_err(|error| error.to_string())?;
    if case.json["stage"] == "compile" {
        return Ok("it was not refused when parsed".into());
    }
    let value = expression.evaluate(&attributes).map_err(|error| error.to_string())?;
    Ok(String::from_utf8_lossy(&value.text()).into())
}

#[test]
fn the_public_set_passes() {
    check_public("expression-language", EXCEPTIONS, run, equals_expected);
}

#[test]
fn results_are_those_of_nifis_library() {
    check_reference("Expressions", run, equals_expected);
}
