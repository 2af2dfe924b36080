//! The steps that work on attributes.

use weirline_crds::steps::{self, LogLevel};
use weirline_expression::{Expression, JsonPath};
use weirline_java::Regex;

use super::{Transform, check_output_names};
use crate::scope::Scope;

#[derive(Debug)]
pub struct AttributesToJson {
    pub names: Vec<String>,
    pub matching: Option<Regex>,
    pub to_attribute: Option<String>,
}

#[derive(Debug)]
pub struct Log {
    pub message: Expression,
    pub level: LogLevel,
    pub attributes: Option<Vec<String>>,
    pub shows_content: bool,
}

pub(super) fn route(step: &steps::RouteOnAttribute, scope: &mut Scope) -> Option<Transform> {
    check_output_names(scope, "routes", step.routes.keys());
    let routes = scope.each("routes", &step.routes, |text| match Expression::parse(text.trim()) {
        Ok(condition) if condition.is_condition() => Ok(condition),
        Ok(_) => Err("is never true or false; write a condition such as `${status:equals('OK')}`".to_string()),
        Err(error) => Err(error.to_string()),
    });
    routes.map(Transform::RouteOnAttribute)
}

pub(super) fn update(step: &steps::UpdateAttribute, scope: &mut Scope) -> Option<Transform> {
    scope.require(&[], !step.attributes.is_empty() || step.delete.is_some(), "needs `attributes` or `delete`");
    let set = scope.each("attributes", &step.attributes, Expression::parse);
    Some(Transform::UpdateAttribute {
        delete: scope.optional("delete", step.delete.as_deref(), Regex::parse)?,
        set: set?,
    })
}

pub(super) fn evaluate_json_path(step: &steps::EvaluateJsonPath, scope: &mut Scope) -> Option<Transform> {
    scope.require(&[], !step.attributes.is_empty() || step.content.is_some(), "needs `attributes` or `content`");
    let attributes = scope.each("attributes", &step.attributes, JsonPath::parse);
    let content = scope.optional("content", step.content.as_deref(), JsonPath::parse)?;
    Some(Transform::EvaluateJsonPath { attributes: attributes?, content })
}

pub(super) fn to_json(step: &steps::AttributesToJson, scope: &mut Scope) -> Option<Transform> {
    let all = step.attributes.is_empty().then_some("(?s).*");
    let matching = scope.optional("matching", step.matching.as_deref().or(all), Regex::parse)?;
    let (names, to_attribute) = (step.attributes.clone(), step.to_attribute.clone());
    Some(Transform::AttributesToJson(AttributesToJson { names, matching, to_attribute }))
}

pub(super) fn extract_text(step: &steps::ExtractText, scope: &mut Scope) -> Option<Transform> {
    scope.each("attributes", &step.attributes, Regex::parse).map(Transform::ExtractText)
}

pub(super) fn log(step: &steps::Log, scope: &mut Scope) -> Option<Transform> {
    Some(Transform::Log(Log {
        message: scope
            .accept(&["message"], Expression::parse(step.message.as_deref().unwrap_or("a message passed")))?,
        level: step.level.unwrap_or(LogLevel::Info),
        attributes: step.attributes.clone(),
        shows_content: step.content == Some(true),
    }))
}
