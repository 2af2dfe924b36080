//! Trees of files, wherever they are kept.
//!
//! A [`Service`], such as [`Local`], gives [`Session`]s, which block. A [`Filter`] says which part of a tree to list.
//! Paths and names are bytes, with `/` between the names.

mod filter;
mod local;
mod service;

pub use filter::{DatePartitions, Filter, Pattern};
pub use local::Local;
pub use service::{Entry, Kind, Metadata, Service, Session, as_path, join, not_a_file};
