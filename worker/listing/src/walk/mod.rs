//! One scan: threads take directories from a shared frontier, read them, and merge them into the ledger.

mod connection;
mod frontier;
mod reading;

use std::{io, panic, thread};

use jiff::Timestamp;

pub use connection::Connection;
use connection::Stop;
use frontier::Frontier;

use crate::Ledger;
use crate::scope::Scope;

/// Of problems, and of loops.
const MOST_NOTES: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scan {
    /// Those that were read to their end, with the root.
    pub directories: u64,
    /// Those that the filter takes.
    pub files: u64,
    /// New or changed.
    pub new_files: u64,
    /// It met no problem and was not cancelled.
    pub is_complete: bool,
    /// The first few.
    pub problems: Vec<String>,
    /// The first few links that were not followed because they lead to an ancestor.
    pub loops: Vec<String>,
}

impl Scan {
    fn add(&mut self, other: Self) {
        self.directories += other.directories;
        self.files += other.files;
        self.new_files += other.new_files;
        other.problems.into_iter().for_each(|problem| note(&mut self.problems, problem));
        other.loops.into_iter().for_each(|link| note(&mut self.loops, link));
    }
}

fn note(notes: &mut Vec<String>, text: String) {
    notes.extend((notes.len() < MOST_NOTES).then_some(text));
}

pub struct Walk<'a> {
    pub ledger: &'a Ledger,
    /// As the service knows it.
    pub root: &'a [u8],
    pub scope: &'a Scope,
    pub since: Timestamp,
    pub follows_links: bool,
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Walk<'_> {
    pub fn run(&self, connections: &mut [Connection]) -> io::Result<Scan> {
        let frontier = &Frontier::at_root();
        let outcomes = thread::scope(|scope| {
            let threads = connections.iter_mut().map(|connection| {
                thread::Builder::new().name("listing".into()).spawn_scoped(scope, move || {
                    let mut scan = Scan::default();
                    let result = self.work(frontier, connection, &mut scan);
                    if matches!(result, Err(Stop::Ledger(_))) {
                        frontier.close();
                    }
                    (scan, result)
                })
            });
            let threads = threads.collect::<io::Result<Vec<_>>>().inspect_err(|_| frontier.close())?;
            let outcomes = threads.into_iter().map(|thread| thread.join().unwrap_or_else(|p| panic::resume_unwind(p)));
            io::Result::Ok(outcomes.collect::<Vec<_>>())
        })?;
        let mut total = Scan::default();
        let mut refusal = None;
        for (scan, result) in outcomes {
            total.add(scan);
            match result {
                Ok(()) => {}
                Err(Stop::Unreachable(error)) => refusal = Some(error),
                Err(Stop::Ledger(error)) => return Err(error),
            }
        }
        // A server may admit fewer sessions than there are threads. That is no problem if the others did the work.
        if let Some(error) = refusal.filter(|_| !frontier.is_exhausted()) {
            note(&mut total.problems, format!("cannot connect: {error}"));
        }
        total.is_complete = frontier.is_exhausted() && total.problems.is_empty();
        Ok(total)
    }

    fn work(&self, frontier: &Frontier, connection: &mut Connection, scan: &mut Scan) -> Result<(), Stop> {
        // Closing the frontier stops the other threads, and makes the scan incomplete.
        let is_cancelled = || (self.is_cancelled)().then(|| frontier.close()).is_some();
        while !is_cancelled()
            && let Some(directory) = frontier.take().map_err(Stop::Ledger)?
        {
            match reading::read(self, connection, &directory, scan, &is_cancelled) {
                Ok(found) => frontier.finish(found),
                Err(stop) => {
                    frontier.give_back(directory);
                    return Err(stop);
                }
            }
        }
        Ok(())
    }
}
