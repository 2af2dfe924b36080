//! A flow as the engine sees it, and the way that each source's batches take through it.

use std::sync::Arc;

use weirline_record::Reader;

use crate::metrics::StepMetrics;
use crate::trip::SUCCESS;
use crate::{Expansion, Metrics, Preparation, Sink, Source, Transform};

/// The nodes must form no cycle.
pub struct Graph(pub Vec<Node>);

pub struct Node {
    pub name: String,
    /// The name that it had, whose queues it takes over.
    pub renamed_from: Option<String>,
    pub work: Work,
    pub preparations: Vec<Box<dyn Preparation>>,
    /// Each is a node and one of its outputs.
    pub inputs: Vec<(usize, usize)>,
    /// `failure` comes first.
    pub outputs: Vec<Output>,
}

pub enum Work {
    Source(Box<dyn Source>, Option<Reader>),
    Transform(Box<dyn Transform>),
    Expansion(Box<dyn Expansion>),
    Sink(Box<dyn Sink>),
    /// A step that makes new batches. The sink confirms what it is given only when those of the source are acked.
    Relay(Box<dyn Sink>, Box<dyn Source>, Option<Reader>),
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
    pub name: Arc<str>,
    pub action: Action,
    /// On its own route it is the source, and on the others a sink.
    pub is_relay: bool,
    /// For what it makes as a source.
    pub reader: Option<Reader>,
    pub preparations: Vec<Box<dyn Preparation>>,
    pub inputs: Vec<(usize, usize)>,
    pub outputs: Vec<StageOutput>,
    pub metrics: StepMetrics,
}

pub(crate) struct StageOutput {
    pub name: String,
    /// The stages that read it.
    pub readers: Vec<usize>,
    pub unread: Unread,
}

pub(crate) enum Action {
    Source,
    Transform(Box<dyn Transform>),
    Expansion(Box<dyn Expansion>),
    Sink(Box<dyn Sink>),
}

impl Stage {
    pub fn sink(&self) -> Option<&dyn Sink> {
        if let Action::Sink(sink) = &self.action { Some(&**sink) } else { None }
    }
}

/// The stages that one source feeds.
pub(crate) struct Route {
    pub stages: Arc<[Stage]>,
    pub source: usize,
    /// The source is first. Each comes after its inputs, and as many as can come before any that waits for a sink.
    pub order: Vec<usize>,
    pub needs_wholes: bool,
}

impl Route {
    fn new(stages: &Arc<[Stage]>, source: usize) -> Route {
        let order = order(stages, source);
        let needs_wholes = |index: &usize| matches!(&stages[*index].action, Action::Transform(it) if it.needs_wholes());
        Route { stages: stages.clone(), source, needs_wholes: order.iter().any(needs_wholes), order }
    }

    pub fn expands(&self, index: usize) -> bool {
        let Stage { action, reader, .. } = &self.stages[index];
        matches!(action, Action::Expansion(_)) || index == self.source && reader.as_ref().is_some_and(Reader::expands)
    }

    pub fn has_slow_step(&self) -> bool {
        self.order.iter().any(|&index| matches!(&self.stages[index].action, Action::Expansion(it) if it.is_slow()))
    }

    pub fn name(&self) -> &str {
        &self.stages[self.source].name
    }

    /// Only the stand-in for a source that has left the flow has nothing after it.
    pub fn leads_nowhere(&self) -> bool {
        self.order.len() == 1
    }

    pub fn sinks(&self) -> impl Iterator<Item = (usize, &dyn Sink)> {
        self.order[1..].iter().filter_map(|&index| Some((index, self.stages[index].sink()?)))
    }

    pub fn flush_sinks(&self) {
        self.sinks().for_each(|(_, sink)| sink.flush());
    }
}

impl Graph {
    pub(crate) fn into_routes(self, metrics: &Metrics) -> Vec<(Box<dyn Source>, Route)> {
        let all_inputs: Vec<Vec<(usize, usize)>> = self.0.iter().map(|node| node.inputs.clone()).collect();
        let mut sources = Vec::new();
        let stages = self.0.into_iter().enumerate().map(|(index, node)| {
            let Node { name, work, preparations, inputs, outputs, .. } = node;
            let is_relay = matches!(work, Work::Relay(..));
            let (action, source, reader) = match work {
                Work::Source(source, reader) => (Action::Source, Some(source), reader),
                Work::Transform(transform) => (Action::Transform(transform), None, None),
                Work::Expansion(expansion) => (Action::Expansion(expansion), None, None),
                Work::Sink(sink) => (Action::Sink(sink), None, None),
                Work::Relay(sink, source, reader) => (Action::Sink(sink), Some(source), reader),
            };
            sources.extend(source.map(|source| (source, index)));
            let metrics = metrics.step(&name, &outputs);
            let outputs = outputs.into_iter().enumerate().map(|(place, Output { name, unread })| StageOutput {
                name,
                unread,
                readers: (0..all_inputs.len()).filter(|&reader| all_inputs[reader].contains(&(index, place))).collect(),
            });
            Stage {
                name: name.into(),
                action,
                is_relay,
                reader,
                preparations,
                inputs,
                outputs: outputs.collect(),
                metrics,
            }
        });
        let stages: Arc<[Stage]> = stages.collect();
        sources.into_iter().map(|(work, source)| (work, Route::new(&stages, source))).collect()
    }
}

fn order(stages: &[Stage], source: usize) -> Vec<usize> {
    // For each stage that is reached: the most sinks, and then the most stages, on any way to it.
    let mut depths: Vec<Option<(usize, usize)>> = vec![None; stages.len()];
    depths[source] = Some((0, 0));
    for _ in 0..stages.len() {
        for (index, stage) in stages.iter().enumerate().filter(|(index, _)| *index != source) {
            let through = |&(input, output): &(usize, usize)| {
                let is_on_route = !stages[input].is_relay || input == source || output != SUCCESS;
                let (sinks, length) = depths[input].filter(|_| is_on_route)?;
                Some((sinks + usize::from(stages[input].sink().is_some()), length + 1))
            };
            depths[index] = stage.inputs.iter().filter_map(through).max();
        }
    }
    let mut order: Vec<usize> = (0..stages.len()).filter(|&index| depths[index].is_some()).collect();
    order.sort_by_key(|&index| depths[index]);
    order
}
