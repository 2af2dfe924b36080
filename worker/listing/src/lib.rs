//! Finds the new files in a tree of any size, and remembers what became of each.
//!
//! A [`Lister`] walks a file service and notes new and changed files in its [`Ledger`]. Once a file has waited out the
//! settle time it is handed out as a [`Claim`], and the caller says in [`Report`]s how far it got. Everything blocks.
//! After an error of the ledger, open it again.

mod ledger;
mod lister;
mod scope;
mod sorter;
#[cfg(test)]
mod tests;
mod walk;

pub use ledger::{Claim, FileState, Ledger, Report, State};
pub use lister::{Lister, Settings};
pub use walk::Scan;
