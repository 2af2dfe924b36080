use weirline_crds::steps;
use weirline_expression::{Expression, RecordPath};
use weirline_jolt::Chain;

use super::Action;
use crate::FAILURE;
use crate::graph::{NAME_RULE, is_name};
use crate::scope::Scope;

#[derive(Debug)]
pub enum Transform {
    /// A path for each attribute.
    PartitionRecord(Vec<(String, RecordPath)>),
    JoltTransformRecord(Chain),
    /// A condition for each output. `unmatched` comes after them.
    RouteOnAttribute(Vec<(String, Expression)>),
}

pub(super) fn partition(step: &steps::PartitionRecord, scope: &mut Scope) -> Option<Action> {
    let paths = scope.each("attributes", &step.attributes, RecordPath::parse)?;
    Some(Action::Transform(Transform::PartitionRecord(paths)))
}

pub(super) fn jolt(step: &steps::JoltTransformRecord, scope: &mut Scope) -> Option<Action> {
    let chain = scope.accept(&["spec"], Chain::parse(&step.spec))?;
    Some(Action::Transform(Transform::JoltTransformRecord(chain)))
}

pub(super) fn route(step: &steps::RouteOnAttribute, scope: &mut Scope) -> Option<Action> {
    for name in step.routes.keys() {
        scope.require(&["routes", name], is_name(name), NAME_RULE);
        scope.require(
            &["routes", name],
            ![FAILURE, "unmatched"].contains(&&**name),
            "the step has this output already",
        );
    }
    let routes = scope.each("routes", &step.routes, |text| match Expression::parse(text.trim()) {
        Ok(condition) if condition.is_condition() => Ok(condition),
        Ok(_) => Err("is never true or false; write a condition such as `${status:equals('OK')}`".to_string()),
        Err(error) => Err(error.to_string()),
    })?;
    Some(Action::Transform(Transform::RouteOnAttribute(routes)))
}
