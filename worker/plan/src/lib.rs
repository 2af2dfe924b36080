//! Checks a DataFlow and compiles it into a [`Plan`], with no outside system and no side effects.
//!
//! The flow comes as JSON, from the API server or from a [`FlowFile`]. It is held against the CRD's schema, its
//! parameters are filled in, each step's expressions, paths and specs are parsed, and the steps are linked. Every
//! [`Problem`] on the way is collected, with its place.

pub mod actions;
mod compile;
mod file;
mod formats;
mod graph;
mod listings;
mod parameters;
mod place;
mod plan;
mod schedule;
mod scope;
mod structure;
mod wholes;

pub use compile::compile;
pub use file::{FlowFile, Located};
pub use formats::{RegistryUse, Subject};
pub use place::{Place, Problem};
pub use plan::{FAILURE, Plan, Port, Step, Unread};
pub use schedule::Schedule;
