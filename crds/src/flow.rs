#![expect(clippy::duplicated_attributes, reason = "printer columns share a type")]

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::{CustomResource, CustomResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Autoscaling, DataFlowStatus, Service, Step, Workers};

/// A graph of steps that takes data in, changes it and delivers it.
#[derive(CustomResource, Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[kube(
    group = "weirline.dev",
    version = "v1alpha1",
    kind = "DataFlow",
    namespaced,
    shortname = "flow",
    status = "DataFlowStatus",
    doc = "An ingestion flow, and the workers that run it.",
    printcolumn(name = "Ready", type_ = "string", json_path = r#".status.conditions[?(@.type=="Ready")].status"#),
    printcolumn(name = "Reason", type_ = "string", json_path = r#".status.conditions[?(@.type=="Ready")].reason"#),
    printcolumn(name = "Workers", type_ = "integer", json_path = ".status.readyReplicas"),
    printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp")
)]
#[serde(rename_all = "camelCase")]
pub struct DataFlowSpec {
    /// Values for `#{name}` in text settings. `##{name}` stands for the text `#{name}`. `--param` overrides them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, IntOrString>,
    /// Outside systems, by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub services: Vec<Service>,
    /// Avro schemas that readers and writers refer to by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub schemas: Vec<NamedSchema>,
    /// The graph.
    #[schemars(length(min = 1))]
    pub steps: Vec<Step>,
    /// The pods that run the flow on Kubernetes.
    pub workers: Option<Workers>,
    /// Bounds on the number of workers.
    pub autoscaling: Option<Autoscaling>,
    /// While this is true nothing is processed, and listeners keep queueing.
    pub suspend: Option<bool>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct NamedSchema {
    /// What readers and writers call it.
    pub name: String,
    /// The Avro schema, as JSON text.
    pub avro: String,
}

/// The CustomResourceDefinition, as the chart ships it.
pub fn crd_yaml() -> String {
    let mut crd = serde_json::to_value(DataFlow::crd()).expect("a CRD is plain data");
    remove_foreign_formats(&mut crd);
    let body = serde_saphyr::to_string(&crd).expect("a CRD is plain data");
    format!("# Generated from crds/src by `cargo run -p weirline-crds`.\n{body}")
}

/// The API server warns of each format that it does not know.
fn remove_foreign_formats(schema: &mut Value) {
    let is_foreign = |format: &str| !["int32", "int64", "date-time"].contains(&format);
    match schema {
        Value::Object(members) => {
            members.retain(|key, value| !(key == "format" && value.as_str().is_some_and(is_foreign)));
            members.values_mut().for_each(remove_foreign_formats);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_foreign_formats),
        _ => {}
    }
}
