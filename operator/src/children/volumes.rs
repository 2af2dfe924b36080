//! What a worker mounts.

use serde_json::{Value, json};

use super::meta::worker_name;
use crate::flow::Flow;

pub const FLOW_PATH: &str = "/etc/weirline";
pub const REPOSITORY_PATH: &str = "/var/lib/weirline";
pub const SECRETS_PATH: &str = "/var/run/weirline-secrets";

/// The pod's volumes, and the container's mounts. The kubelet reads the Secrets, so the operator never does.
pub fn volumes(flow: &Flow) -> (Vec<Value>, Vec<Value>) {
    let own = [("flow".to_string(), FLOW_PATH.to_string(), json!({"configMap": {"name": worker_name(flow)}}))];
    let secrets = flow.plan.secrets.iter().enumerate().map(|(number, name)| {
        let source = json!({"secret": {"secretName": name, "defaultMode": 0o440}});
        (format!("secret-{number}"), format!("{SECRETS_PATH}/{name}"), source)
    });
    let users = flow.plan.workers.volumes.iter();
    let users =
        users.map(|volume| (format!("volume-{}", volume.name), volume.mount_path.clone(), json!(volume.source)));
    let all = own.into_iter().chain(secrets).chain(users).map(|(name, path, mut volume)| {
        volume["name"] = name.as_str().into();
        (volume, json!({"name": name, "mountPath": path}))
    });
    let (volumes, mut mounts): (Vec<Value>, Vec<Value>) = all.unzip();
    mounts.push(json!({"name": "repository", "mountPath": REPOSITORY_PATH}));
    (volumes, mounts)
}
