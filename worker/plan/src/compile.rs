//! The passes, in order. A part that fails one pass is left out of the later ones, and the rest go on.

use std::collections::{BTreeMap, BTreeSet};

use kube::Resource;
use serde::de::DeserializeOwned;
use serde_json::Value;
use weirline_crds::{self as crds, Autoscaling, DataFlow, Workers};

use crate::actions::Action;
use crate::place::{Place, Problem, Problems, hint};
use crate::scope::{Declarations, Scope};
use crate::{Plan, graph, listings, parameters, structure, wholes};

/// An entry of a list of named things. `parsed` is `None` if a problem has been noted in it.
pub(crate) struct Entry<T> {
    pub name: String,
    pub place: Place,
    pub parsed: Option<T>,
}

/// `flow` is the whole resource. `overrides` replace its parameters.
pub fn compile(mut flow: Value, overrides: &BTreeMap<String, String>) -> Result<Plan, Vec<Problem>> {
    let mut problems = Problems::default();
    let name = check_header(&flow, &mut problems);
    let mut spec = flow.get_mut("spec").map(Value::take).unwrap_or_default();
    parameters::fill_in(&mut spec, overrides, &mut problems);
    structure::check_spec(&mut spec, &mut problems);

    let services = entries(&spec, "services", &mut problems);
    let schemas = entries(&spec, "schemas", &mut problems);
    let declarations = Declarations::new(services, schemas, &mut problems);
    let steps: Vec<Entry<crds::Step>> = entries(&spec, "steps", &mut problems);
    let mut secrets = BTreeSet::new();
    let (place, registry_uses) = (Place::spec(), Vec::new());
    let mut scope =
        Scope { declarations: &declarations, place, problems: &mut problems, secrets: &mut secrets, registry_uses };
    scope.check_services();
    let actions = steps.iter().map(|step| {
        let action = scope.at(step.place.clone(), |scope| Action::compile(&step.parsed.as_ref()?.kind, scope));
        let registry_uses = std::mem::take(&mut scope.registry_uses);
        Some((action?, registry_uses))
    });
    let mut steps = graph::link(&steps, actions.collect(), &mut problems);
    if problems.0.is_empty() {
        listings::link(&mut steps, &mut problems);
        wholes::check(&steps, &mut problems);
    }

    let workers: Workers = section(&spec, "workers", &mut problems).unwrap_or_default();
    let autoscaling: Option<Autoscaling> = section(&spec, "autoscaling", &mut problems);
    if autoscaling.as_ref().is_some_and(|bounds| bounds.max_replicas < bounds.min_replicas) {
        problems.add(&Place::spec().key("autoscaling").key("maxReplicas"), "is less than minReplicas");
    }
    let is_suspended = spec["suspend"] == true;
    if problems.0.is_empty() {
        Ok(Plan { name, steps, secrets, workers, autoscaling, is_suspended })
    } else {
        Err(problems.0)
    }
}

/// Returns the flow's name.
fn check_header(flow: &Value, problems: &mut Problems) -> String {
    const FIELDS: [&str; 5] = ["apiVersion", "kind", "metadata", "spec", "status"];
    let root = Place::default();
    for (field, _) in flow.as_object().into_iter().flatten().filter(|(field, _)| !FIELDS.contains(&field.as_str())) {
        problems.add(&root.key(field), format!("unknown field `{field}`{}", hint(field, FIELDS)));
    }
    for (field, expected) in [("apiVersion", DataFlow::api_version(&())), ("kind", DataFlow::kind(&()))] {
        if flow[field] != *expected {
            problems.add(&root.key(field), format!("must be `{expected}`"));
        }
    }
    // It goes into the names of Services, and into pod labels after a suffix.
    let name = flow["metadata"]["name"].as_str().unwrap_or_default();
    let is_label = name.starts_with(|first: char| first.is_ascii_lowercase())
        && !name.ends_with('-')
        && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-');
    if !is_label || name.len() > 45 {
        let rule = "must be up to 45 lower-case letters, digits and `-`, start with a letter, and not end with `-`";
        problems.add(&root.key("metadata").key("name"), rule);
    }
    name.to_string()
}

fn section<T: DeserializeOwned>(spec: &Value, name: &str, problems: &mut Problems) -> Option<T> {
    parse(spec.get(name)?, &Place::spec().key(name), problems)
}

fn entries<T: DeserializeOwned>(spec: &Value, list: &str, problems: &mut Problems) -> Vec<Entry<T>> {
    let mut entries: Vec<Entry<T>> = Vec::new();
    for (index, value) in spec[list].as_array().into_iter().flatten().enumerate() {
        let place = Place::spec().key(list).index(index);
        let parsed = parse(value, &place, problems);
        let name = value["name"].as_str().unwrap_or_default().to_string();
        if !name.is_empty() && entries.iter().any(|earlier| earlier.name == name) {
            problems.add(&place.key("name"), format!("the name `{name}` is used twice"));
        }
        entries.push(Entry { name, place, parsed });
    }
    entries
}

fn parse<T: DeserializeOwned>(value: &Value, place: &Place, problems: &mut Problems) -> Option<T> {
    if problems.any_within(place) { None } else { problems.accept(place, T::deserialize(value)) }
}
