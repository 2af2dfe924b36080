//! Routes mutations to their regions, and follows regions that move.

use std::sync::Arc;

use futures::future::join_all;
use tokio::sync::Mutex;

use crate::meta::{self, Region};
use crate::multi::{Multi, Refusal};
use crate::updates::Mutation;
use crate::{Client, Error, Updates};

pub struct Table {
    client: Arc<Client>,
    name: String,
    /// Sorted by key, with no overlap. Held during a look-up, so that many writers make only one.
    regions: Mutex<Vec<Arc<Region>>>,
}

impl Table {
    pub(crate) fn new(client: Arc<Client>, name: &str) -> Table {
        Table { client, name: name.trim_start_matches("default:").into(), regions: Mutex::default() }
    }

    /// Sends what is still unconfirmed. After an error, `updates` remembers what is left, so wait and call again.
    /// When this succeeds, every update is either written or in [`Updates::rejected`]. If the call is cancelled,
    /// `updates` is of no further use.
    pub async fn write(&self, updates: &mut Updates) -> Result<(), Error> {
        // A region that has moved, or a connection that the server closed while it was idle, deserves no wait.
        let mut may_retry_at_once = true;
        while !updates.pending.is_empty() {
            let calls = self.route(updates).await?;
            updates.pending.clear();
            let (blamed, mut error) = self.send(&calls, updates).await;
            let mut culprits = Vec::new();
            for Refusal { region, mutation, .. } in blamed {
                // One bad mutation fails those beside it too, so each is tried alone.
                let mut alone = Multi::new(&region.server);
                alone.add(&region, mutation);
                let (refusals, failure) = self.send(&[alone], updates).await;
                culprits.extend(refusals);
                error = error.or(failure);
            }
            for culprit in culprits {
                updates.reject(&culprit.mutation, culprit.exception);
            }
            if let Some(error) = error {
                let is_overload = matches!(&error, Error::Remote { exception, .. } if exception.is_overload());
                if is_overload || !std::mem::take(&mut may_retry_at_once) {
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    async fn route(&self, updates: &Updates) -> Result<Vec<Multi>, Error> {
        let mut regions = self.regions.lock().await;
        let find = |regions: &[Arc<Region>], row: &[u8]| {
            let after = regions.partition_point(|region| *region.start_key <= *row);
            after.checked_sub(1).filter(|&place| regions[place].holds(row))
        };
        let mut placed: Vec<(usize, &Mutation)> = Vec::with_capacity(updates.pending.len());
        while let Some(mutation) = updates.pending.get(placed.len()) {
            if let Some(place) = find(&regions, updates.row(mutation)) {
                placed.push((place, mutation));
                continue;
            }
            let found = meta::locate(&self.client, &self.name, updates.row(mutation)).await?;
            regions.retain(|known| !found.holds(&known.start_key) && !known.holds(&found.start_key));
            let place = regions.partition_point(|known| known.start_key < found.start_key);
            regions.insert(place, Arc::new(found));
            placed.clear();
        }
        // Servers apply a run of puts, or of deletes, as one batch.
        placed.sort_unstable_by_key(|(place, mutation)| (*place, mutation.kind));

        let mut calls: Vec<Multi> = Vec::new();
        for (place, mutation) in placed {
            let region = &regions[place];
            let call = calls.iter().rposition(|call| call.takes(region)).unwrap_or_else(|| {
                calls.push(Multi::new(&region.server));
                calls.len() - 1
            });
            calls[call].add(region, mutation.clone());
        }
        Ok(calls)
    }

    /// Makes pending again what can be retried. Returns the refusals that blame the data, and one of the other errors.
    async fn send(&self, calls: &[Multi], updates: &mut Updates) -> (Vec<Refusal>, Option<Error>) {
        let outcomes = join_all(calls.iter().map(|call| call.send(&self.client, updates))).await;
        let (mut blamed, mut unsent, mut suspect, mut error) = (Vec::new(), Vec::new(), Vec::new(), None);
        for (call, outcome) in calls.iter().zip(outcomes) {
            let refusals = outcome.unwrap_or_else(|failure| {
                for (region, mutations) in &call.regions {
                    suspect.push(region.clone());
                    unsent.extend_from_slice(mutations);
                }
                error = Some(failure);
                Vec::new()
            });
            for refusal in refusals {
                if refusal.exception.blames_the_update() {
                    blamed.push(refusal);
                    continue;
                }
                if !refusal.exception.is_overload() {
                    suspect.push(refusal.region);
                }
                unsent.push(refusal.mutation);
                error = Some(Error::Remote { server: call.server.clone(), exception: refusal.exception });
            }
        }
        updates.pending.extend(unsent);
        if !suspect.is_empty() {
            suspect.dedup_by(|a, b| Arc::ptr_eq(a, b));
            self.regions.lock().await.retain(|known| !suspect.iter().any(|region| Arc::ptr_eq(known, region)));
        }
        (blamed, error)
    }
}
