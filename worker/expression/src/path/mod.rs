//! RecordPath: `/payer/id`, `/items[*][./price > 5]/name`, `concat(/first, ' ', /last)`.

mod compare;
mod evaluate;
mod functions;
mod parse;
mod select;
mod tree;

pub use select::{RecordPath, Selector};
