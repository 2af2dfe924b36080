use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct DataFlowStatus {
    /// The generation of the spec that this status is about.
    pub observed_generation: i64,
    /// Workers that should run.
    pub replicas: i32,
    /// Workers whose sources have started.
    pub ready_replicas: i32,
    /// `Ready` is true when every worker runs the present spec.
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["type"]))]
    pub conditions: Vec<Condition>,
}
