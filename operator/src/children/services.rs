use k8s_openapi::api::core::v1::Service;
use serde_json::{Value, json};

use super::meta::{child, selector, worker_name};
use crate::flow::{Flow, METRICS_PORT};

/// Gives each worker a name of its own, ready or not.
pub fn worker_service(flow: &Flow) -> Service {
    let ports = json!([{"name": "metrics", "port": METRICS_PORT}]);
    let spec =
        json!({"clusterIP": "None", "publishNotReadyAddresses": true, "selector": selector(flow), "ports": ports});
    child(flow, &worker_name(flow), json!({"spec": spec}))
}

/// What senders connect to. It has the flow's name, and exists only if the flow listens.
pub fn listener_service(flow: &Flow) -> Option<Service> {
    let ports: Vec<Value> = flow
        .listeners()
        .map(|port| json!({"name": port.name, "port": port.number, "protocol": port.protocol}))
        .collect();
    (!ports.is_empty())
        .then(|| child(flow, &flow.plan.name, json!({"spec": {"selector": selector(flow), "ports": ports}})))
}
