//! A DataFlow that can run on a cluster.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use kube::api::DynamicObject;
use kube::{Resource, ResourceExt};
use serde_json::{Value, json};
use weirline_crds::DataFlow;
use weirline_plan::Plan;
use weirline_plan::actions::{Action, Source};

/// Where a worker serves its metrics and probes.
pub const ADMIN_PORT: u16 = 9600;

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
            spec.retain(|section, _| !["workers", "autoscaling"].contains(&section.as_str()));
        }
        let (api_version, kind, uid) = (api_version.into(), kind.into(), object.uid().unwrap_or_default());
        let owner = OwnerReference { api_version, kind, name, uid, controller: Some(true), block_owner_deletion: None };
        let flow = Flow { plan, namespace: object.namespace().unwrap_or_default(), owner, text: format!("{flow:#}\n") };

        if let Some(step) =
            flow.plan.steps.iter().find(|step| matches!(step.action, Action::Source(Source::ReadStdin, _)))
        {
            return Err(format!("the step `{}` reads standard input, which a pod lacks", step.name));
        }
        if flow.listeners().any(|port| port == ADMIN_PORT) {
            return Err(format!("port {ADMIN_PORT} is taken by the worker's metrics"));
        }
        Ok(flow)
    }

    pub fn listeners(&self) -> impl Iterator<Item = u16> {
        self.plan.steps.iter().filter_map(|step| match &step.action {
            Action::Source(Source::ListenTcp(listener), _) => Some(listener.port.get()),
            _ => None,
        })
    }

    pub fn replicas(&self) -> i32 {
        self.plan.autoscaling.as_ref().map(|bounds| bounds.min_replicas).or(self.plan.workers.replicas).unwrap_or(1)
    }
}
