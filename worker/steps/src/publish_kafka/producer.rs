//! librdkafka's producer, as a call that sends some records and waits for each one's outcome.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use rdkafka::config::RDKafkaLogLevel;
use rdkafka::error::{KafkaError, KafkaResult, RDKafkaErrorCode};
use rdkafka::producer::{BaseRecord, DeliveryResult, Producer as _, ProducerContext, ThreadedProducer};
use rdkafka::{ClientConfig, ClientContext, Message};

use super::parcel::Record;
use crate::kafka;

/// Waiting longer than this for a broker counts as an outage.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub(super) struct Outcome {
    /// Negative if the record never got one.
    pub partition: i32,
    pub error: Option<RDKafkaErrorCode>,
}

impl Outcome {
    fn failed(partition: i32, error: &KafkaError) -> Outcome {
        Outcome { partition, error: Some(error.rdkafka_error_code().unwrap_or(RDKafkaErrorCode::Fail)) }
    }
}

#[derive(Default)]
struct Reports {
    state: Mutex<State>,
    all_in: Condvar,
}

#[derive(Default)]
struct State {
    outcomes: Vec<Outcome>,
    missing: usize,
    last_error: Option<String>,
}

impl Reports {
    fn add(&self, place: usize, outcome: Outcome) {
        let mut state = self.state.lock();
        state.outcomes[place] = outcome;
        state.missing -= 1;
        if state.missing == 0 {
            self.all_in.notify_one();
        }
    }
}

impl ClientContext for Reports {
    fn log(&self, level: RDKafkaLogLevel, facility: &str, message: &str) {
        kafka::log(level, facility, message);
    }

    fn error(&self, error: KafkaError, reason: &str) {
        // That all brokers are down says less than why the last one is.
        if error.rdkafka_error_code() != Some(RDKafkaErrorCode::AllBrokersDown) {
            self.state.lock().last_error = Some(reason.into());
        }
    }
}

impl ProducerContext for Reports {
    type DeliveryOpaque = usize;

    fn delivery(&self, result: &DeliveryResult, place: usize) {
        let outcome = match result {
            Ok(message) => Outcome { partition: message.partition(), error: None },
            Err((error, message)) => Outcome::failed(message.partition(), error),
        };
        self.add(place, outcome);
    }
}

pub(super) struct Producer {
    config: ClientConfig,
    topic: String,
    client: ThreadedProducer<Reports>,
}

impl Producer {
    pub fn new(config: ClientConfig, topic: &str) -> KafkaResult<Producer> {
        Ok(Producer { client: config.create_with_context(Reports::default())?, config, topic: topic.into() })
    }

    /// `stalled` is told the cause now and then, for as long as the brokers do not answer.
    pub fn send(&mut self, records: &[Record], mut stalled: impl FnMut(&str)) -> Vec<Outcome> {
        // An idempotent producer that has lost track of its sequence numbers refuses all further work.
        if self.client.client().fatal_error().is_some()
            && let Ok(client) = self.config.create_with_context(Reports::default())
        {
            self.client = client;
        }
        let reports = self.client.context();
        let mut state = reports.state.lock();
        (state.outcomes, state.missing) = (vec![Outcome { partition: -1, error: None }; records.len()], records.len());
        drop(state);
        for (place, record) in records.iter().enumerate() {
            let record =
                BaseRecord { key: record.key, payload: record.value, ..BaseRecord::with_opaque_to(&self.topic, place) };
            if let Err((error, _)) = self.client.send::<[u8], [u8]>(record) {
                reports.add(place, Outcome::failed(-1, &error));
            }
        }
        let mut state = reports.state.lock();
        while reports.all_in.wait_while_for(&mut state, |state| state.missing > 0, PATIENCE).timed_out() {
            stalled(state.last_error.as_deref().unwrap_or("the brokers have not confirmed the records"));
        }
        if state.outcomes.iter().all(|outcome| outcome.error.is_none()) {
            state.last_error = None;
        }
        std::mem::take(&mut state.outcomes)
    }

    /// The error, with what librdkafka last said of the connection.
    pub fn describe(&self, error: RDKafkaErrorCode) -> String {
        let detail = self.client.context().state.lock().last_error.as_ref().map(|reason| format!("; {reason}"));
        format!("Kafka topic {}: {error}{}", self.topic, detail.unwrap_or_default())
    }
}
