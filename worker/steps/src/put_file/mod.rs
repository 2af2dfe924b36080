//! Batches are encoded and sorted by file in parallel, and then queue in order for one thread that does the I/O.
//! Every file is written under a hidden name in the root directory, synced, and renamed into place.

mod direct;
mod names;
mod per_message;
mod rolling;
mod sink;
mod staging;
mod writer;

pub(crate) use names::marked;
pub(crate) use sink::PutFile;
