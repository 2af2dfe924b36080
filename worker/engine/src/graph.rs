//! A flow as the engine sees it, and the way that each source's batches take through it.

use std::sync::Arc;

use weirline_record::Reader;

use crate::metrics::StepMetrics;
use crate::{Metrics, Sink, Source, Transform};

/// The nodes must form no cycle.
pub struct Graph(pub Vec<Node>);

pub struct Node {
    pub name: String,
    /// The name that it had, whose queues it takes over.
    pub renamed_from: Option<String>,
    pub work: Work,
    /// Each is a node and one of its outputs.
    pub inputs: Vec<(usize, usize)>,
    /// `failure` comes first.
    pub outputs: Vec<Output>,
}

pub enum Work {
    Source(Box<dyn Source>, Option<Reader>),
    Transform(Box<dyn Transform>),
    Sink(Box<dyn Sink>),
}

pub struct Output {
    pub name: String,
    pub unread: Unread,
}

/// What becomes of an output's messages if no node reads them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unread {
    Dropped,
    DeadLetters,
    Delivered,
}

pub(crate) struct Stage {
    pub name: String,
    pub action: Action,
    pub inputs: Vec<(usize, usize)>,
    /// For each output, how many inputs read it.
    pub outputs: Vec<(usize, Unread)>,
    pub metrics: StepMetrics,
}

pub(crate) enum Action {
    Read(Option<Reader>),
    Transform(Box<dyn Transform>),
    Sink(Box<dyn Sink>),
}

/// The stages that one source feeds.
pub(crate) struct Route {
    pub stages: Arc<[Stage]>,
    pub source: usize,
    /// Each comes after its inputs, and as many as can come before any that waits for a sink.
    pub order: Vec<usize>,
}

impl Route {
    pub fn flush_sinks(&self) {
        for &stage in &self.order {
            if let Action::Sink(sink) = &self.stages[stage].action {
                sink.flush();
            }
        }
    }
}

impl Graph {
    pub(crate) fn into_routes(self, metrics: &Metrics) -> Vec<(Box<dyn Source>, Route)> {
        let all_inputs: Vec<(usize, usize)> = self.0.iter().flat_map(|node| node.inputs.clone()).collect();
        let mut sources = Vec::new();
        let stages = self.0.into_iter().enumerate().map(|(index, Node { name, work, inputs, outputs, .. })| {
            let action = match work {
                Work::Source(source, reader) => {
                    sources.push((source, index));
                    Action::Read(reader)
                }
                Work::Transform(transform) => Action::Transform(transform),
                Work::Sink(sink) => Action::Sink(sink),
            };
            let metrics = metrics.step(&name, &outputs);
            let readers = |output| all_inputs.iter().filter(|&&input| input == (index, output)).count();
            let outputs = outputs.iter().enumerate().map(|(place, output)| (readers(place), output.unread)).collect();
            Stage { name, action, inputs, outputs, metrics }
        });
        let stages: Arc<[Stage]> = stages.collect();
        let route = |source| Route { stages: stages.clone(), source, order: order(&stages, source) };
        sources.into_iter().map(|(work, source)| (work, route(source))).collect()
    }
}

fn order(stages: &[Stage], source: usize) -> Vec<usize> {
    // For each stage that is reached: the most sinks, and then the most stages, on any way to it.
    let mut depths: Vec<Option<(usize, usize)>> = vec![None; stages.len()];
    depths[source] = Some((0, 0));
    for _ in 0..stages.len() {
        for (index, stage) in stages.iter().enumerate().filter(|(index, _)| *index != source) {
            let through = |&(input, _): &(usize, usize)| {
                let (sinks, length) = depths[input]?;
                Some((sinks + usize::from(matches!(stages[input].action, Action::Sink(_))), length + 1))
            };
            depths[index] = stage.inputs.iter().filter_map(through).max();
        }
    }
    let mut order: Vec<usize> = (0..stages.len()).filter(|&index| index != source && depths[index].is_some()).collect();
    order.sort_by_key(|&index| depths[index]);
    order
}
