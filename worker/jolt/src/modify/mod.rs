//! The three `modify` operations. The spec mirrors the input, and each of its leaves says what to write there.

mod apply;
mod functions;
mod source;
mod spec;
mod way;

pub(crate) use apply::Modifier;
pub(crate) use spec::{Mode, Modify};
