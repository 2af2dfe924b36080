//! The Prometheus metrics. `docs/operations.md` lists them.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use prometheus::core::{Collector, MetricVec, MetricVecBuilder};
use prometheus::{Counter, CounterVec, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts, Registry, TextEncoder};

use crate::{Health, Output};

pub struct Metrics {
    registry: Registry,
    counters: Families<IntCounterVec>,
    gauges: Families<IntGaugeVec>,
    seconds: Families<CounterVec>,
    steps: Mutex<Vec<(String, StepMetrics)>>,
    healths: Mutex<HashMap<String, Arc<Health>>>,
}

type Families<T> = Mutex<HashMap<&'static str, T>>;

#[derive(Clone)]
pub(crate) struct StepMetrics {
    pub received: IntCounter,
    /// For each output.
    pub sent: Vec<IntCounter>,
    pub dropped: IntCounter,
    pub dead_letters: IntCounter,
    pub busy_seconds: Counter,
}

/// What one step has done since the process started.
pub struct StepCounts {
    pub name: String,
    pub received: u64,
    /// To outputs other than `failure`, whether or not they are dropped.
    pub sent: u64,
    pub dropped: u64,
    pub dead_letters: u64,
}

impl Metrics {
    pub fn new(flow: &str) -> Arc<Metrics> {
        let labels = HashMap::from([("flow".to_string(), flow.to_string())]);
        let registry = Registry::new_custom(Some("weirline".into()), Some(labels)).expect("the prefix is not empty");
        let (counters, gauges, seconds, steps, healths) = Default::default();
        Arc::new(Metrics { registry, counters, gauges, seconds, steps, healths })
    }

    /// In Prometheus' text format.
    pub fn render(&self) -> String {
        TextEncoder::new().encode_to_string(&self.registry.gather()).expect("every family has a name and a series")
    }

    /// The same name and labels always give the same series.
    pub fn counter(&self, name: &'static str, help: &str, labels: &[(&str, &str)]) -> IntCounter {
        self.series(&self.counters, IntCounterVec::new, name, help, labels)
    }

    pub fn gauge(&self, name: &'static str, help: &str, labels: &[(&str, &str)]) -> IntGauge {
        self.series(&self.gauges, IntGaugeVec::new, name, help, labels)
    }

    fn series<T: MetricVecBuilder + 'static>(
        &self,
        families: &Families<MetricVec<T>>,
        new: fn(Opts, &[&str]) -> prometheus::Result<MetricVec<T>>,
        name: &'static str,
        help: &str,
        labels: &[(&str, &str)],
    ) -> T::M {
        let (names, values): (Vec<&str>, Vec<&str>) = labels.iter().copied().unzip();
        let mut families = families.lock();
        let family = families.entry(name).or_insert_with(|| {
            let family = new(Opts::new(name, help), &names).expect("the names are valid");
            self.registry.register(Box::new(family.clone()) as Box<dyn Collector>).expect("a name has one type");
            family
        });
        family.with_label_values(&values)
    }

    pub fn health(&self, step: &str) -> Arc<Health> {
        let labels = [("step", step)];
        let new = || {
            let outage = self.gauge("outage", "1 while the step is retrying a fault of its surroundings.", &labels);
            Health::new(step, outage, self.counter("retries_total", "Tries that failed in an outage.", &labels))
        };
        self.healths.lock().entry(step.into()).or_insert_with(new).clone()
    }

    pub(crate) fn step(&self, step: &str, outputs: &[Output]) -> StepMetrics {
        let labels = [("step", step)];
        let sent = |output: &Output| {
            let help = "Messages that left the step by this output. A sink's success is what it has confirmed.";
            self.counter("messages_out_total", help, &[("step", step), ("output", &output.name)])
        };
        let busy_help = "Time spent computing in the step, without waiting for I/O.";
        let metrics = StepMetrics {
            received: self.counter("messages_in_total", "Messages that reached the step.", &labels),
            sent: outputs.iter().map(sent).collect(),
            dropped: self.counter("messages_dropped_total", "Messages on the outputs in dropOutputs.", &labels),
            dead_letters: self.counter("dead_letters_total", "Dead letters that the step has made.", &labels),
            busy_seconds: self.series(&self.seconds, CounterVec::new, "busy_seconds_total", busy_help, &labels),
        };
        self.steps.lock().push((step.into(), metrics.clone()));
        metrics
    }

    /// In the order of the flow.
    pub fn step_counts(&self) -> Vec<StepCounts> {
        let steps = self.steps.lock();
        let counts = steps.iter().map(|(name, metrics)| StepCounts {
            name: name.clone(),
            received: metrics.received.get(),
            sent: metrics.sent[1..].iter().map(IntCounter::get).sum(),
            dropped: metrics.dropped.get(),
            dead_letters: metrics.dead_letters.get(),
        });
        counts.collect()
    }
}
