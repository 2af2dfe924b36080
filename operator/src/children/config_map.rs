use k8s_openapi::api::core::v1::ConfigMap;
use serde_json::json;

use super::meta::{child, worker_name};
use crate::flow::Flow;

pub const FLOW_FILE: &str = "flow.json";

pub fn config_map(flow: &Flow) -> ConfigMap {
    child(flow, &worker_name(flow), json!({"data": {FLOW_FILE: flow.text}}))
}
