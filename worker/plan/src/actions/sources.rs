use std::time::Duration;

use weirline_crds::{Kafka, steps};
use weirline_expression::Expression;

use super::{Action, ListFiles, Listen, check_topic};
use crate::Schedule;
use crate::scope::Scope;

#[derive(Debug)]
pub enum Source {
    Listen(Box<Listen>),
    ConsumeKafka(ConsumeKafka),
    ListFiles(Box<ListFiles>),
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
    pub timer: Timer,
}

#[derive(Debug)]
pub enum Timer {
    Interval(Duration),
    Cron(Box<Schedule>),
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
    let zone = scope.time_zone(step.time_zone.as_deref())?;
    scope.require(&["timeZone"], step.time_zone.is_none() || step.cron.is_some(), "needs `cron`");
    let timer = match (scope.optional("cron", step.cron.as_deref(), |text| Schedule::parse(text, zone))?, step.interval)
    {
        (Some(_), Some(_)) => scope.accept(&[], Err("only one of `interval`, `cron` can be given"))?,
        (Some(schedule), None) => Timer::Cron(Box::new(schedule)),
        (None, interval) => Timer::Interval(interval.map_or(Duration::from_secs(1), |interval| interval.0)),
    };
    let generate = Generate { text: text?, attributes: attributes?, count: step.count.get() as usize, timer };
    Some(Action::Source(Source::Generate(generate), reader?))
}

pub(super) fn read_stdin(step: &steps::ReadStdin, scope: &mut Scope) -> Option<Action> {
    Some(Action::Source(Source::ReadStdin, scope.stream_reader(step.reader.as_ref())?))
}
