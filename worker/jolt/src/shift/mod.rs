//! The `shift` operation. The spec mirrors the input, and each of its leaves says where that part of the input goes.

mod apply;
mod spec;

pub(crate) use spec::Shift;
