//! What the operator reports of a flow.

use k8s_openapi::api::apps::v1::StatefulSet;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use weirline_crds::DataFlowStatus;

const MAX_MESSAGE_CHARACTERS: usize = 4096;

pub enum Outcome<'a> {
    Applied(&'a StatefulSet),
    /// The children are as they were, so the last good flow runs on.
    Refused {
        reason: &'static str,
        message: String,
    },
}

pub fn next_status(
    previous: &DataFlowStatus,
    generation: i64,
    outcome: Outcome,
    now: jiff::Timestamp,
) -> DataFlowStatus {
    let mut status = DataFlowStatus { observed_generation: generation, ..previous.clone() };
    let (reason, message) = match outcome {
        Outcome::Refused { reason, message } => (reason, message.chars().take(MAX_MESSAGE_CHARACTERS).collect()),
        Outcome::Applied(workers) => {
            let seen = workers.status.clone().unwrap_or_default();
            status.replicas = workers.spec.as_ref().and_then(|spec| spec.replicas).unwrap_or(1);
            status.ready_replicas = seen.ready_replicas.unwrap_or(0);
            let is_current = seen.observed_generation == workers.metadata.generation
                && seen.updated_replicas.unwrap_or(0) == seen.replicas;
            let reason = match (is_current, status.ready_replicas == status.replicas) {
                (false, _) => "RollingOut",
                (true, false) => "WorkersNotReady",
                (true, true) => "WorkersReady",
            };
            (reason, format!("{} of {} workers are ready", status.ready_replicas, status.replicas))
        }
    };
    let truth = if reason == "WorkersReady" { "True" } else { "False" };
    let unchanged =
        previous.conditions.iter().find(|condition| condition.type_ == "Ready" && condition.status == truth);
    status.conditions = vec![Condition {
        type_: "Ready".into(),
        status: truth.into(),
        reason: reason.into(),
        message,
        observed_generation: Some(generation),
        last_transition_time: unchanged.map_or(Time(now), |condition| condition.last_transition_time.clone()),
    }];
    status
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn after(previous: &DataFlowStatus, second: i64, [observed, updated, ready]: [i32; 3]) -> DataFlowStatus {
        let seen =
            json!({"replicas": 2, "observedGeneration": observed, "updatedReplicas": updated, "readyReplicas": ready});
        let spec = json!({"replicas": 2, "selector": {}, "template": {}});
        let workers =
            serde_json::from_value(json!({"metadata": {"generation": 5}, "spec": spec, "status": seen})).unwrap();
        next_status(previous, 1, Outcome::Applied(&workers), jiff::Timestamp::from_second(second).unwrap())
    }

    #[test]
    fn a_flow_is_ready_only_when_every_worker_runs_the_present_spec() {
        let cases = [
            ([4, 2, 2], "RollingOut"),
            ([5, 1, 2], "RollingOut"),
            ([5, 2, 1], "WorkersNotReady"),
            ([5, 2, 2], "WorkersReady"),
        ];
        for (seen, reason) in cases {
            let ready = after(&DataFlowStatus::default(), 0, seen).conditions.remove(0);
            assert_eq!((&*ready.reason, ready.status == "True"), (reason, reason == "WorkersReady"));
        }
    }

    #[test]
    fn the_status_stays_the_same_while_nothing_changes() {
        let first = after(&DataFlowStatus::default(), 1, [5, 2, 2]);
        assert_eq!(after(&first, 2, [5, 2, 2]), first);
    }
}
