//! Trees of files, wherever they are kept.
//!
//! A [`Service`] gives [`Session`]s, which block. Paths and names are bytes, with `/` between the names.

mod service;

pub use service::{Entry, Kind, Metadata, Service, Session, join};
