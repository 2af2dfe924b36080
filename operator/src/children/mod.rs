//! The objects that make up a running flow. Nothing here calls the API server.

mod config_map;
mod meta;
mod services;
mod stateful_set;
#[cfg(test)]
mod tests;
mod volumes;

pub use config_map::config_map;
pub use meta::MANAGED_BY;
pub use services::{listener_service, worker_service};
pub use stateful_set::{Settings, stateful_set};
