//! The `DataFlow` resource: what users write, and what the operator reports.
//!
//! Doc comments here are for users. They become the CRD's descriptions, which `kubectl explain` shows. The CRD's schema
//! is also what `weirline check` holds a file against, so it, and not serde, refuses unknown fields.

mod flow;
mod formats;
mod http_client;
mod listener;
mod reference;
mod secret;
mod services;
mod status;
mod step;
pub mod steps;
mod units;
mod workers;

pub use flow::{DataFlow, DataFlowSpec, NamedSchema, crd_yaml};
pub use formats::*;
pub use http_client::{ClientTls, HttpClient};
pub use listener::{ClientAuth, Connections, Frames, Framing, Listener, ServerTls};
pub use reference::reference_pages;
pub use secret::{Secret, SecretKeyRef};
pub use services::{HBase, Kafka, SchemaRegistry, Service, ServiceKind, Sftp};
pub use status::DataFlowStatus;
pub use step::{Retry, Step, StepKind};
pub use units::{Duration, Size};
pub use workers::{Autoscaling, Storage, Volume, VolumeSource, Workers};
