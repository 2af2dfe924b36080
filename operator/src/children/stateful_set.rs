use k8s_openapi::api::apps::v1::StatefulSet;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use weirline_crds::Size;

use super::config_map::FLOW_FILE;
use super::meta::{child, labels, selector, worker_name};
use super::volumes::{FLOW_PATH, REPOSITORY_PATH, SECRETS_PATH, volumes};
use crate::flow::{ADMIN_PORT, Flow, METRICS_PORT};

const DEFAULT_STORAGE: Size = Size(10 << 30);
const MIN_MEMORY_BUDGET: Size = Size(64 << 20);
/// The image's user and group.
const USER: u32 = 65532;

/// Runs the workers of every DataFlow in the cluster.
#[derive(clap::Parser)]
#[command(name = "weirline-operator", version)]
pub struct Settings {
    /// The image of the workers whose flow names none
    #[arg(long)]
    pub worker_image: String,
    #[arg(long, default_value = "IfNotPresent")]
    pub worker_image_pull_policy: String,
}

/// The claims have no owner, so queued data outlives both a pod and its flow.
pub fn stateful_set(flow: &Flow, settings: &Settings) -> StatefulSet {
    let storage = flow.plan.workers.storage.clone().unwrap_or_default();
    let claim = json!({
        "metadata": {"name": "repository", "labels": labels(flow)},
        "spec": {
            "accessModes": ["ReadWriteOnce"],
            "storageClassName": storage.storage_class_name,
            "resources": {"requests": {"storage": storage.size.unwrap_or(DEFAULT_STORAGE)}},
        },
    });
    let annotations = json!({"weirline.dev/flow-hash": format!("{:x}", Sha256::digest(&flow.text))});
    let spec = json!({
        "replicas": flow.replicas(),
        "serviceName": worker_name(flow),
        "podManagementPolicy": "Parallel",
        "selector": {"matchLabels": selector(flow)},
        "template": {"metadata": {"labels": labels(flow), "annotations": annotations}, "spec": pod(flow, settings)},
        "volumeClaimTemplates": [claim],
    });
    child(flow, &worker_name(flow), json!({"spec": spec}))
}

fn pod(flow: &Flow, settings: &Settings) -> Value {
    let (volumes, mounts) = volumes(flow);
    let low_ports = json!([{"name": "net.ipv4.ip_unprivileged_port_start", "value": "0"}]);
    json!({
        "automountServiceAccountToken": false,
        "enableServiceLinks": false,
        // The worker waits 25 s for its sinks, and then up to 3 s to commit.
        "terminationGracePeriodSeconds": 30,
        "securityContext": {
            "runAsNonRoot": true,
            "runAsUser": USER,
            "runAsGroup": USER,
            "fsGroup": USER,
            "fsGroupChangePolicy": "OnRootMismatch",
            "seccompProfile": {"type": "RuntimeDefault"},
            "sysctls": flow.listeners().any(|port| port.number < 1024).then_some(low_ports),
        },
        "containers": [container(flow, settings, mounts)],
        "volumes": volumes,
    })
}

fn container(flow: &Flow, settings: &Settings, mounts: Vec<Value>) -> Value {
    let workers = &flow.plan.workers;
    let mut arguments =
        vec!["worker".to_string(), format!("{FLOW_PATH}/{FLOW_FILE}"), format!("--data={REPOSITORY_PATH}")];
    arguments.extend(memory_budget(flow).map(|budget| format!("--memory={budget}")));
    arguments.push(format!("--secrets={SECRETS_PATH}"));
    let listeners = flow
        .listeners()
        .map(|port| json!({"name": port.name, "containerPort": port.number, "protocol": port.protocol}));
    let ports: Vec<Value> = listeners.chain([json!({"name": "metrics", "containerPort": METRICS_PORT})]).collect();
    json!({
        "name": "worker",
        "image": workers.image.as_ref().unwrap_or(&settings.worker_image),
        "imagePullPolicy": settings.worker_image_pull_policy,
        "args": arguments,
        "env": [{"name": "WEIRLINE_ADMIN", "value": format!("127.0.0.1:{ADMIN_PORT}")}],
        "ports": ports,
        "resources": workers.resources,
        "readinessProbe": {"httpGet": {"path": "/readyz", "port": "metrics"}, "periodSeconds": 2, "timeoutSeconds": 5},
        "livenessProbe": {"httpGet": {"path": "/healthz", "port": "metrics"}, "timeoutSeconds": 5, "failureThreshold": 6},
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "securityContext": {
            "allowPrivilegeEscalation": false,
            "readOnlyRootFilesystem": true,
            "capabilities": {"drop": ["ALL"]},
        },
        "volumeMounts": mounts,
    })
}

/// Half the limit, as the container is also charged for its sockets and for the repository's page cache.
fn memory_budget(flow: &Flow) -> Option<Size> {
    let limit: Size = flow.plan.workers.resources.as_ref()?.limits.as_ref()?.get("memory")?.0.parse().ok()?;
    Some(Size(limit.0 / 2).max(MIN_MEMORY_BUDGET))
}
