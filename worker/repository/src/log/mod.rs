//! An append-only sequence of frames in segment files, with a cursor before which frames are no longer needed.

mod cursor;
mod frame;
mod reader;
mod segment;
mod store;

pub use frame::{Frame, Position};
pub use reader::Reader;
pub(crate) use store::Storage;
pub use store::{Damage, Log};
