//! What a schema registry has answered. Readers and writers only look here; something else asks the registry first.

use std::time::{Duration, Instant};

use foldhash::HashMap;
use parking_lot::RwLock;

use super::Schema;

/// A reason is kept this long, and is taken as the answer for half of that.
const REFUSAL_TIME: Duration = Duration::from_secs(20);

/// The id that a message in Confluent's framing names, and its datum.
pub fn confluent_id(message: &[u8]) -> Option<(u32, &[u8])> {
    let (id, datum) = message.strip_prefix(&[0])?.split_first_chunk()?;
    Some((u32::from_be_bytes(*id), datum))
}

#[derive(Debug, Default)]
pub struct Catalog(RwLock<State>);

#[derive(Debug, Default)]
struct State {
    schemas: HashMap<u32, &'static Schema>,
    /// Any bytes may name an id, so these do not last.
    refusals: HashMap<u32, (Instant, String)>,
    swept: Option<Instant>,
    /// The id that a writer uses.
    chosen: Option<Result<u32, String>>,
}

impl Catalog {
    pub fn has_answer(&self, id: u32) -> bool {
        let state = self.0.read();
        state.schemas.contains_key(&id)
            || state.refusals.get(&id).is_some_and(|(when, _)| when.elapsed() < REFUSAL_TIME / 2)
    }

    pub fn has_schema(&self, id: u32) -> bool {
        self.0.read().schemas.contains_key(&id)
    }

    pub fn add(&self, id: u32, answer: Result<Schema, String>) {
        let state = &mut *self.0.write();
        match answer {
            // An id never changes its schema, so that is kept for as long as the process lives.
            Ok(schema) => _ = state.schemas.entry(id).or_insert_with(|| Box::leak(Box::new(schema))),
            Err(reason) => _ = state.refusals.insert(id, (Instant::now(), reason)),
        }
        if state.swept.is_none_or(|when| when.elapsed() > REFUSAL_TIME) {
            state.refusals.retain(|_, (when, _)| when.elapsed() < REFUSAL_TIME);
            state.swept = Some(Instant::now());
        }
    }

    pub fn choose(&self, id: Result<u32, String>) {
        self.0.write().chosen = Some(id);
    }

    pub(super) fn get(&self, id: u32) -> Result<&'static Schema, String> {
        let state = self.0.read();
        state.schemas.get(&id).copied().ok_or_else(|| match state.refusals.get(&id) {
            Some((_, reason)) => reason.clone(),
            None => format!("the registry has no schema {id}"),
        })
    }

    pub(super) fn chosen(&self) -> Result<(u32, &'static Schema), String> {
        let id = self.0.read().chosen.clone().unwrap_or_else(|| Err("the registry has not been asked".into()))?;
        Ok((id, self.get(id)?))
    }
}
