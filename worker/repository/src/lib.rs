//! A worker's state on disk: one queue for each listener, and the dead letters.
//!
//! Both are a [`Log`] of checksummed frames. The crate starts no threads and reaches the disk only through [`Disk`].
//! `docs/repository.md` describes the format.
//!
//! Invariants:
//! - When [`Log::append`] returns, its frames survive a power cut.
//! - A log always opens. Bytes that do not check out are copied to `damaged/`, counted and passed over.
//! - A segment is written by one process, and never again after a failed write or sync.

mod crash_watch;
mod dead_letters;
mod disk;
mod entries;
mod log;
mod repository;

pub use crash_watch::{CrashWatch, Work};
pub use dead_letters::{DeadLetters, Selection};
pub use disk::{Disk, DiskFile, LocalDisk, Open, Space};
pub use entries::{Attribute, Chunk, DeadLetter, Entry, Varying};
pub use log::{Damage, Frame, Log, Position, Reader};
pub use repository::{OpenError, Part, REPLAY_SUFFIX, Repository};
