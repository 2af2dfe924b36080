//! Brings one flow's children in line with its spec.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use k8s_openapi::NamespaceResourceScope;
use k8s_openapi::api::apps::v1::StatefulSet;
use k8s_openapi::api::core::v1::Service;
use kube::api::{ApiResource, DeleteParams, DynamicObject, Patch, PatchParams};
use kube::runtime::controller::Action;
use kube::{Api, Client, Resource, ResourceExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use weirline_crds::DataFlowStatus;

use crate::children::{self, MANAGED_BY, Settings};
use crate::flow::Flow;
use crate::status::{Outcome, next_status};

const RETRY_DELAY: Duration = Duration::from_secs(5);

pub struct Context {
    pub client: Client,
    pub resource: ApiResource,
    pub settings: Settings,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the {kind} {name} exists and does not belong to this flow")]
    NameTaken { kind: String, name: String },
    #[error("cannot apply the {kind} {name}: {cause}")]
    Apply { kind: String, name: String, cause: String },
    #[error("cannot write the status")]
    Status(#[source] Box<kube::Error>),
}

pub async fn reconcile(object: Arc<DynamicObject>, context: Arc<Context>) -> Result<Action, Error> {
    if object.metadata.deletion_timestamp.is_some() {
        return Ok(Action::await_change());
    }
    let applied = match Flow::check(&object) {
        Ok(flow) => apply_children(&flow, &context).await,
        Err(message) => {
            write_status(&object, Outcome::Refused { reason: "InvalidFlow", message }, &context).await?;
            return Ok(Action::await_change());
        }
    };
    let outcome = match &applied {
        Ok(workers) => Outcome::Applied(workers),
        Err(error @ Error::NameTaken { .. }) => Outcome::Refused { reason: "NameTaken", message: error.to_string() },
        Err(error) => Outcome::Refused { reason: "ApplyFailed", message: error.to_string() },
    };
    write_status(&object, outcome, &context).await?;
    applied.map(|_| Action::await_change())
}

pub fn retry(_: Arc<DynamicObject>, _: &Error, _: Arc<Context>) -> Action {
    Action::requeue(RETRY_DELAY)
}

async fn apply_children(flow: &Flow, context: &Context) -> Result<StatefulSet, Error> {
    let (client, workers) = (&context.client, children::stateful_set(flow, &context.settings));
    // If the workers cannot change, the file that they read must not either.
    apply(client, flow, &workers, true).await?;
    apply(client, flow, &children::config_map(flow), false).await?;
    apply(client, flow, &children::worker_service(flow), false).await?;
    match children::listener_service(flow) {
        Some(service) => drop(apply(client, flow, &service, false).await?),
        None => remove::<Service>(client, flow, &flow.plan.name).await?,
    }
    apply(client, flow, &workers, false).await
}

trait Child:
    Resource<Scope = NamespaceResourceScope, DynamicType = ()> + Clone + Debug + Serialize + DeserializeOwned
{
}
impl<K: Resource<Scope = NamespaceResourceScope, DynamicType = ()> + Clone + Debug + Serialize + DeserializeOwned> Child
    for K
{
}

/// `None` if there is no such object.
async fn is_ours<K: Child>(api: &Api<K>, flow: &Flow, name: &str) -> Result<Option<bool>, Error> {
    let existing = api.get_metadata_opt(name).await.map_err(|error| failed::<K>(name, error))?;
    Ok(existing.map(|object| object.owner_references().iter().any(|owner| owner.uid == flow.owner.uid)))
}

async fn apply<K: Child>(client: &Client, flow: &Flow, child: &K, dry_run: bool) -> Result<K, Error> {
    let (api, name) = (Api::<K>::namespaced(client.clone(), &flow.namespace), child.name_any());
    if is_ours(&api, flow, &name).await? == Some(false) {
        return Err(Error::NameTaken { kind: K::kind(&()).into(), name });
    }
    let parameters = PatchParams { dry_run, ..PatchParams::apply(MANAGED_BY.1).force() };
    api.patch(&name, &parameters, &Patch::Apply(child)).await.map_err(|error| failed::<K>(&name, error))
}

async fn remove<K: Child>(client: &Client, flow: &Flow, name: &str) -> Result<(), Error> {
    let api = Api::<K>::namespaced(client.clone(), &flow.namespace);
    if is_ours(&api, flow, name).await? == Some(true) {
        api.delete(name, &DeleteParams::default()).await.map_err(|error| failed::<K>(name, error))?;
    }
    Ok(())
}

fn failed<K: Child>(name: &str, error: kube::Error) -> Error {
    let cause = match error {
        kube::Error::Api(status) => status.message,
        other => other.to_string(),
    };
    Error::Apply { kind: K::kind(&()).into(), name: name.into(), cause }
}

async fn write_status(object: &DynamicObject, outcome: Outcome<'_>, context: &Context) -> Result<(), Error> {
    let previous: DataFlowStatus = serde_json::from_value(object.data["status"].clone()).unwrap_or_default();
    let status = next_status(&previous, object.metadata.generation.unwrap_or(0), outcome, jiff::Timestamp::now());
    if status == previous {
        return Ok(());
    }
    let (name, namespace, ready) = (object.name_any(), object.namespace().unwrap_or_default(), &status.conditions[0]);
    tracing::info!(flow = name, namespace, reason = ready.reason, "{}", ready.message);
    let api = Api::<DynamicObject>::namespaced_with(context.client.clone(), &namespace, &context.resource);
    let patched = api.patch_status(&name, &PatchParams::default(), &Patch::Merge(json!({"status": status}))).await;
    patched.map(drop).map_err(|error| Error::Status(error.into()))
}
