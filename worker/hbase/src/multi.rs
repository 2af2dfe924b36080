//! One `Multi` call: mutations for several regions of one server.

use std::sync::Arc;

use crate::connection::Call;
use crate::messages::{self, Action, MultiRequest, MultiResponse, NameBytesPair, RegionAction, RegionSpecifier};
use crate::meta::Region;
use crate::updates::Mutation;
use crate::{Client, Error, Exception, Updates};

/// Servers warn of more rows than this in one call.
const MAX_MUTATIONS: usize = 5_000;
const MAX_CELL_BYTES: usize = 4 << 20;

pub(crate) struct Multi {
    pub server: String,
    pub regions: Vec<(Arc<Region>, Vec<Mutation>)>,
    mutation_count: usize,
    cell_bytes: usize,
}

/// A mutation that a server did not apply.
pub(crate) struct Refusal {
    pub region: Arc<Region>,
    pub mutation: Mutation,
    pub exception: Exception,
}

impl Multi {
    pub fn new(server: &str) -> Multi {
        Multi { server: server.into(), regions: Vec::new(), mutation_count: 0, cell_bytes: 0 }
    }

    pub fn takes(&self, region: &Region) -> bool {
        self.server == region.server && self.mutation_count < MAX_MUTATIONS && self.cell_bytes < MAX_CELL_BYTES
    }

    /// The mutations of one region must be added one after another.
    pub fn add(&mut self, region: &Arc<Region>, mutation: Mutation) {
        self.mutation_count += 1;
        self.cell_bytes += mutation.cells.len();
        match self.regions.last_mut() {
            Some((last, mutations)) if Arc::ptr_eq(last, region) => mutations.push(mutation),
            _ => self.regions.push((region.clone(), vec![mutation])),
        }
    }

    pub async fn send(&self, client: &Client, updates: &Updates) -> Result<Vec<Refusal>, Error> {
        let region_action = self.regions.iter().map(|(region, mutations)| {
            // The server takes the row and the timestamp from the cells.
            let action = mutations.iter().zip(0..).map(|(Mutation { kind, cell_count, .. }, index)| Action {
                index,
                mutation: messages::Mutation { mutate_type: *kind, associated_cell_count: *cell_count as i32 },
            });
            RegionAction { region: RegionSpecifier::named(region.name.clone()), action: action.collect() }
        });
        let request = MultiRequest { region_action: region_action.collect() };
        let mutations = self.regions.iter().flat_map(|(_, mutations)| mutations);
        let cells: Vec<&[u8]> = mutations.map(|mutation| &updates.bytes[mutation.cells.clone()]).collect();
        let (response, _) =
            client.call(&self.server, Call { method: "Multi", request: &request, cells: &cells }).await?;
        Ok(self.refusals(&response))
    }

    /// Only a mutation that the reply confirms counts as applied.
    fn refusals(&self, response: &MultiResponse) -> Vec<Refusal> {
        let thrown = |pair: &NameBytesPair| Exception::new(&pair.name, &String::from_utf8_lossy(&pair.value));
        let mut refusals = Vec::new();
        for (place, (region, mutations)) in self.regions.iter().enumerate() {
            let result = response.region_action_result.get(place);
            let of_region = result.and_then(|result| result.exception.as_ref());
            let mut outcomes = vec![Err(of_region); mutations.len()];
            for answer in result.iter().filter(|_| of_region.is_none()).flat_map(|result| &result.result_or_exception) {
                if let Some(outcome) = outcomes.get_mut(answer.index as usize) {
                    *outcome = answer.exception.as_ref().map_or(Ok(()), |pair| Err(Some(pair)));
                }
            }
            refusals.extend(mutations.iter().zip(outcomes).filter_map(|(mutation, outcome)| {
                let exception = outcome.err()?.map_or_else(|| Exception::new("nothing", "no result for a row"), thrown);
                Some(Refusal { region: region.clone(), mutation: mutation.clone(), exception })
            }));
        }
        refusals
    }
}
