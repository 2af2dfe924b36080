//! A DataFlow that can run on a cluster.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use kube::api::DynamicObject;
use kube::{Resource, ResourceExt};
use serde_json::{Value, json};
use weirline_crds::DataFlow;
use weirline_plan::actions::{Action, Sink, Source, Transport};
use weirline_plan::{Plan, Step};

/// Where a worker serves its metrics and probes.
pub const METRICS_PORT: u16 = 9600;
/// Where it serves its data, on the pod's loopback only.
pub const ADMIN_PORT: u16 = 9601;

pub struct Port {
    pub name: String,
    pub number: u16,
    pub protocol: &'static str,
}

pub struct Flow {
    pub plan: Plan,
    pub namespace: String,
    pub owner: OwnerReference,
    /// What the workers read. It lacks the settings that are about pods, so that scaling restarts none.
    pub text: String,
}

impl Flow {
    /// The error lists every problem.
    pub fn check(object: &DynamicObject) -> Result<Flow, String> {
        let (api_version, kind, name) = (DataFlow::api_version(&()), DataFlow::kind(&()), object.name_any());
        let mut flow =
            json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": object.data["spec"]});
        let plan = weirline_plan::compile(flow.clone(), &BTreeMap::new())
            .map_err(|problems| problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))?;
        if let Value::Object(spec) = &mut flow["spec"] {
            spec.remove("autoscaling");
            if let Some(workers) =
                spec.remove("workers").filter(|workers| !workers["storage"]["maxDeadLetterBytes"].is_null())
            {
                spec.insert("workers".into(), json!({"storage": workers["storage"]}));
            }
        }
        let (api_version, kind, uid) = (api_version.into(), kind.into(), object.uid().unwrap_or_default());
        let owner = OwnerReference { api_version, kind, name, uid, controller: Some(true), block_owner_deletion: None };
        let flow = Flow { plan, namespace: object.namespace().unwrap_or_default(), owner, text: format!("{flow:#}\n") };

        let problems: Vec<String> = flow.plan.steps.iter().filter_map(|step| flow.cannot_run(step)).collect();
        if problems.is_empty() { Ok(flow) } else { Err(problems.join("; ")) }
    }

    fn cannot_run(&self, step: &Step) -> Option<String> {
        let is_mounted = |root: &Path| {
            self.plan.workers.volumes.iter().any(|volume| root.starts_with(&volume.mount_path))
                && !root.components().any(|part| part == Component::ParentDir)
        };
        let cause = match &step.action {
            Action::Source(Source::ReadStdin, _) => "reads standard input, which a pod lacks".into(),
            Action::Source(Source::Listen(listen), _) if [METRICS_PORT, ADMIN_PORT].contains(&listen.port) => {
                format!("listens on port {}, which the worker needs for itself", listen.port)
            }
            Action::Source(Source::ListFiles(_), _) if self.replicas() > 1 => {
                "needs a flow with one worker, as each would deliver every file".into()
            }
            Action::Source(Source::ListFiles(list), _)
                if list.service.is_none() && !is_mounted(Path::new(&list.directory)) =>
            {
                format!("lists {}, which is in none of `workers.volumes`", list.directory)
            }
            Action::Sink(Sink::PutFile(put)) if !is_mounted(&put.root) => {
                format!("writes to {}, which is in none of `workers.volumes`", put.root.display())
            }
            _ => return None,
        };
        Some(format!("the step `{}` {cause}", step.name))
    }

    pub fn listeners(&self) -> impl Iterator<Item = Port> {
        self.plan.steps.iter().filter_map(|step| {
            let Action::Source(Source::Listen(listen), _) = &step.action else { return None };
            let protocol = if let Transport::Udp = listen.transport { "UDP" } else { "TCP" };
            Some(Port { name: format!("{}-{}", protocol.to_lowercase(), listen.port), number: listen.port, protocol })
        })
    }

    pub fn replicas(&self) -> i32 {
        self.plan.autoscaling.as_ref().map(|bounds| bounds.min_replicas).or(self.plan.workers.replicas).unwrap_or(1)
    }
}
