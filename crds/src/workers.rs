use k8s_openapi::api::core::v1::{NFSVolumeSource, PersistentVolumeClaimVolumeSource, ResourceRequirements};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Duration, Size};

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Workers {
    /// How many there are without `autoscaling`. The default is 1.
    #[schemars(range(min = 0))]
    pub replicas: Option<i32>,
    /// The default is the operator's own image.
    pub image: Option<String>,
    /// The worker container's requests and limits. Its memory budget and threads follow the limits.
    pub resources: Option<ResourceRequirements>,
    /// The volume that holds each worker's queues and dead letters.
    pub storage: Option<Storage>,
    /// Further volumes that every worker mounts, for `listFiles` and `putFile`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub volumes: Vec<Volume>,
}

/// A name, a path, and exactly one source.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Volume {
    pub name: String,
    /// Where it appears in the worker.
    pub mount_path: String,
    #[serde(flatten)]
    pub source: VolumeSource,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum VolumeSource {
    PersistentVolumeClaim(PersistentVolumeClaimVolumeSource),
    Nfs(NFSVolumeSource),
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Storage {
    /// The default is `10Gi`.
    pub size: Option<Size>,
    /// The default is the cluster's default class.
    pub storage_class_name: Option<String>,
    /// When the dead letters take this much, messages that fail wait for room. The default is `1Gi`.
    pub max_dead_letter_bytes: Option<Size>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Autoscaling {
    /// The operator runs this many workers.
    #[serde(default = "default_min_replicas")]
    #[schemars(range(min = 1))]
    pub min_replicas: i32,
    /// Checked, but not acted on: the operator does not scale on load.
    #[schemars(range(min = 1))]
    pub max_replicas: i32,
    /// Checked, but not acted on: the operator does not scale on load.
    pub target_drain_time: Option<Duration>,
}

fn default_min_replicas() -> i32 {
    1
}
