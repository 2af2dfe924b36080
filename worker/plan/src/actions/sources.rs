use std::time::Duration;

use weirline_crds::{Kafka, steps};
use weirline_expression::Expression;

use super::{Action, Listen, check_topic};
use crate::scope::Scope;

#[derive(Debug)]
pub enum Source {
    Listen(Box<Listen>),
    ConsumeKafka(ConsumeKafka),
    Generate(Generate),
    ReadStdin,
}

#[derive(Debug)]
pub struct ConsumeKafka {
    pub service: Kafka,
    pub topics: Vec<String>,
    pub group_id: String,
}

#[derive(Debug)]
pub struct Generate {
    pub text: Expression,
    pub attributes: Vec<(String, Expression)>,
    pub count: usize,
    pub interval: Duration,
}

pub(super) fn consume_kafka(step: &steps::ConsumeKafka, scope: &mut Scope) -> Option<Action> {
    let service = scope.kafka(step.service.as_deref());
    let reader = scope.reader(step.reader.as_ref());
    scope.require(&["groupId"], !step.group_id.is_empty(), "is empty");
    for topic in &step.topics {
        check_topic(scope, "topics", topic);
    }
    let consume = ConsumeKafka { service: service?, topics: step.topics.clone(), group_id: step.group_id.clone() };
    Some(Action::Source(Source::ConsumeKafka(consume), reader?))
}

pub(super) fn generate(step: &steps::Generate, scope: &mut Scope) -> Option<Action> {
    let text = scope.accept(&["text"], Expression::parse(&step.text));
    let attributes = scope.each("attributes", &step.attributes, Expression::parse);
    let reader = scope.text_reader(step.reader.as_ref());
    let generate =
        Generate { text: text?, attributes: attributes?, count: step.count.get() as usize, interval: step.interval.0 };
    Some(Action::Source(Source::Generate(generate), reader?))
}

pub(super) fn read_stdin(step: &steps::ReadStdin, scope: &mut Scope) -> Option<Action> {
    Some(Action::Source(Source::ReadStdin, scope.text_reader(step.reader.as_ref())?))
}
