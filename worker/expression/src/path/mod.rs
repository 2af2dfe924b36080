//! RecordPath: `/payer/id`, `/items[*][./price > 5]/name`, `concat(/first, ' ', /last)`.

mod chain;
mod compare;
mod convert;
mod evaluate;
mod functions;
mod parse;
mod select;
mod tree;
mod update;

pub use select::{RecordPath, Selector};
pub use update::{Target, Updater};
