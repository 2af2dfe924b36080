//! Names and labels.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::flow::Flow;

pub const MANAGED_BY: (&str, &str) = ("app.kubernetes.io/managed-by", "weirline-operator");

/// The name of the StatefulSet, and of the ConfigMap and the headless Service that go with it.
pub fn worker_name(flow: &Flow) -> String {
    format!("{}-worker", flow.plan.name)
}

pub fn selector(flow: &Flow) -> Value {
    json!({"weirline.dev/flow": flow.plan.name, "app.kubernetes.io/component": "worker"})
}

pub fn labels(flow: &Flow) -> Value {
    let mut labels = selector(flow);
    labels["app.kubernetes.io/name"] = "weirline".into();
    labels[MANAGED_BY.0] = MANAGED_BY.1.into();
    labels
}

/// Completes `body` with its metadata.
pub fn child<K: DeserializeOwned>(flow: &Flow, name: &str, mut body: Value) -> K {
    body["metadata"] =
        json!({"name": name, "namespace": flow.namespace, "labels": labels(flow), "ownerReferences": [flow.owner]});
    serde_json::from_value(body).expect("the body has the shape of its kind")
}
