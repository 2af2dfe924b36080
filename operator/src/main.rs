//! Turns each DataFlow into its workers.
//!
//! One reconcile checks the flow, builds its children, applies them, and writes the status. All but the applying is
//! done by pure functions.

mod children;
mod flow;
mod reconcile;
mod status;

use std::sync::Arc;

use clap::Parser;
use futures::StreamExt;
use k8s_openapi::api::apps::v1::StatefulSet;
use k8s_openapi::api::core::v1::{ConfigMap, Service};
use kube::api::{ApiResource, DynamicObject};
use kube::runtime::{Controller, controller, watcher};
use kube::{Api, Client};
use tracing_subscriber::EnvFilter;
use weirline_crds::DataFlow;

use crate::children::{MANAGED_BY, Settings};
use crate::reconcile::Context;

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let settings = Settings::parse();
    let filter = EnvFilter::try_from_env("WEIRLINE_LOG").unwrap_or_else(|_| EnvFilter::new("info,kube_runtime=warn"));
    tracing_subscriber::fmt().json().flatten_event(true).with_env_filter(filter).with_writer(std::io::stderr).init();

    let client = Client::try_default().await?;
    // Flows are watched untyped, so that one which cannot be parsed does not stop the others.
    let resource = ApiResource::erase::<DataFlow>(&());
    let flows = Api::<DynamicObject>::all_with(client.clone(), &resource);
    let children = watcher::Config::default().labels(&format!("{}={}", MANAGED_BY.0, MANAGED_BY.1));
    tracing::info!(image = settings.worker_image, "watching DataFlows");
    Controller::new_with(flows, watcher::Config::default(), resource.clone())
        .owns(Api::<StatefulSet>::all(client.clone()), children.clone())
        .owns(Api::<Service>::all(client.clone()), children.clone())
        .owns(Api::<ConfigMap>::all(client.clone()), children)
        .shutdown_on_signal()
        .run(reconcile::reconcile, reconcile::retry, Arc::new(Context { client, resource, settings }))
        .for_each(async |outcome| match outcome {
            // The children of a deleted flow still mention it.
            Ok(_) | Err(controller::Error::ObjectNotFound(_)) => {}
            Err(error) => tracing::warn!(error = format!("{:#}", anyhow::Error::from(error)), "will try again"),
        })
        .await;
    Ok(())
}
