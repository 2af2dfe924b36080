//! What is done to a batch of files before their messages are made, and after those are acked. It blocks.

use std::io;
use std::io::ErrorKind::{AlreadyExists, InvalidInput, NotFound, PermissionDenied};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use foldhash::HashMap;
use weirline_engine::now_millis;
use weirline_files::{Session, as_path, join};
use weirline_listing::{Claim, Report};

use super::messages::split_path;
use super::{Fate, Listing, Removal};
use crate::file_service::Sessions;
use crate::put_file::marked;

pub(super) struct Clerk<'a> {
    listing: &'a Listing,
    sessions: &'a Sessions,
    retry_time: Duration,
    is_reachable: bool,
    /// Why some file has been put off.
    pub problem: Option<String>,
}

impl<'a> Clerk<'a> {
    pub fn new(listing: &'a Listing, sessions: &'a Sessions, retry_time: Duration) -> Clerk<'a> {
        Clerk { listing, sessions, retry_time, is_reachable: true, problem: None }
    }

    /// Keeps the files that are still as they were listed, and ends the other claims.
    pub fn keep_settled(&mut self, claims: &mut Vec<Claim>) -> io::Result<()> {
        let mut reports = Vec::new();
        claims.retain(|claim| {
            let report = self.if_unchanged(claim, "look at", |_, _| Ok(()));
            if let Some(report) = report {
                self.listing.release(claim);
                reports.push((claim.path.clone(), report));
            }
            report.is_none()
        });
        self.report(&reports)
    }

    /// Ends every claim but those of the files that are to be moved or deleted, which it returns. These are recorded
    /// as delivered first, so a removal that fails repeats nothing.
    pub fn record(&mut self, claims: Vec<Claim>) -> io::Result<Vec<(Claim, Removal)>> {
        let (mut reports, mut removals) = (Vec::new(), Vec::new());
        for claim in claims {
            let (fate, path) = (self.listing.release(&claim), claim.path.clone());
            if let Fate::Interrupted(position) | Fate::PutOff(position, _) = fate {
                reports.push((path.clone(), Report::Progress(position)));
            }
            reports.push((path, self.report_for(&fate)));
            if let Fate::Delivered(Some(removal)) = fate {
                removals.push((claim, removal));
            }
        }
        self.report(&reports).map(|()| removals)
    }

    pub fn remove(&mut self, files: &[(Claim, Removal)]) -> io::Result<()> {
        let (listing, mut real_paths) = (self.listing, RealPaths::default());
        let reports = files.iter().map(|(claim, removal)| {
            let refusal = self.if_unchanged(claim, "remove the delivered file", |session, path| match removal {
                Removal::Delete => session.remove(path),
                Removal::MoveTo(directory) => {
                    prepare_move(listing, session, &mut real_paths, claim, directory)?;
                    move_into(session, path, directory)
                }
            });
            // Whatever then takes its name is new, even with the same size and time.
            (claim.path.clone(), refusal.unwrap_or(Report::Gone))
        });
        let reports: Vec<_> = reports.collect();
        self.report(&reports)
    }

    fn report_for(&mut self, fate: &Fate) -> Report {
        match fate {
            Fate::NotFetched | Fate::Delivered(None) => Report::Finished,
            Fate::Delivered(Some(_)) => Report::Delivered,
            Fate::Interrupted(_) => Report::Released,
            Fate::PutOff(_, problem) => {
                self.problem = Some(problem.clone());
                Report::Postponed(self.retry_time)
            }
            Fate::Changed(now) => Report::Changed(*now),
            Fate::Gone => Report::Gone,
            Fate::Failed => Report::Failed,
        }
    }

    fn report(&self, reports: &[(Vec<u8>, Report)]) -> io::Result<()> {
        if reports.is_empty() { Ok(()) } else { self.listing.lister.report(reports) }
    }

    /// Returns the report that ends the claim if it could not act.
    fn if_unchanged(
        &mut self,
        claim: &Claim,
        verb: &str,
        act: impl FnOnce(&mut dyn Session, &[u8]) -> io::Result<()>,
    ) -> Option<Report> {
        let postponed = Some(Report::Postponed(self.retry_time));
        if !self.is_reachable {
            return postponed;
        }
        let path = join(&self.listing.directory, &claim.path);
        let outcome = self.sessions.take().inspect_err(|_| self.is_reachable = false).and_then(|mut session| {
            let outcome = match session.metadata(&path) {
                Ok(now) if now == claim.metadata => act(&mut *session, &path).map(|()| None),
                Ok(now) => Ok(Some(self.report_for(&Fate::of_changed(now)))),
                Err(error) if error.kind() == NotFound => Ok(Some(Report::Gone)),
                Err(error) => Err(error),
            };
            if outcome.as_ref().err().is_none_or(|error| matches!(error.kind(), PermissionDenied | InvalidInput)) {
                self.sessions.give_back(session);
            }
            outcome
        });
        outcome.unwrap_or_else(|error| {
            self.problem = Some(format!("cannot {verb} {}: {error}", path.escape_ascii()));
            postponed
        })
    }
}

type RealPaths = HashMap<Vec<u8>, Vec<u8>>;

/// Makes the directory. The plan has left it out of the listing if its name showed the need, but a link can hide that.
fn prepare_move(
    listing: &Listing,
    session: &mut dyn Session,
    real_paths: &mut RealPaths,
    claim: &Claim,
    directory: &[u8],
) -> io::Result<()> {
    for path in [&listing.directory, directory] {
        if !real_paths.contains_key(path) {
            session.create_directory(path)?;
            real_paths.insert(path.into(), session.real_path(path)?);
        }
    }
    let target = join(&real_paths[directory], split_path(&claim.path).1);
    match as_path(&target).strip_prefix(as_path(&real_paths[&listing.directory])) {
        Ok(inside) if listing.lister.would_take(inside.as_os_str().as_bytes(), claim.metadata.size) => {
            Err(io::Error::new(InvalidInput, "it would be listed again in `moveTo`; add that directory to `exclude`"))
        }
        _ => Ok(()),
    }
}

fn move_into(session: &mut dyn Session, path: &[u8], directory: &[u8]) -> io::Result<()> {
    let target = join(directory, split_path(path).1);
    match session.rename(path, &target) {
        Err(error) if error.kind() == AlreadyExists => {
            session.rename(path, marked(as_path(&target), &now_millis().to_string()).as_os_str().as_bytes())
        }
        outcome => outcome,
    }
}
