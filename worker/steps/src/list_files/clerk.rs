//! What is done to a batch of files before their messages are made, and after those are acked. It blocks.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use weirline_engine::now_millis;
use weirline_files::{Session, join};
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
            let report = self.if_unchanged(claim, "look at", |_, _| Ok(None));
            if let Some(report) = report {
                self.listing.release(claim);
                reports.push((claim.path.clone(), report));
            }
            report.is_none()
        });
        self.report(&reports)
    }

    /// A file is recorded as delivered before it is moved or deleted, so a removal that fails repeats nothing.
    pub fn finish(&mut self, claims: &[Claim]) -> io::Result<()> {
        let files: Vec<(&Claim, Fate)> = claims.iter().map(|claim| (claim, self.listing.release(claim))).collect();
        let first = files.iter().filter_map(|(claim, fate)| match fate {
            Fate::Delivered(Some(_)) => Some((claim.path.clone(), Report::Delivered)),
            Fate::Interrupted(position) => Some((claim.path.clone(), Report::Progress(*position))),
            _ => None,
        });
        self.report(&first.collect::<Vec<_>>())?;
        let last = files.into_iter().map(|(claim, fate)| {
            let Fate::Delivered(Some(removal)) = &fate else { return (claim.path.clone(), last_report(&fate)) };
            // Whatever then takes its name is new, even with the same size and time.
            let report = self.if_unchanged(claim, "remove the delivered file", |session, path| {
                remove(session, path, removal).map(|()| Some(Report::Gone))
            });
            (claim.path.clone(), report.unwrap_or(Report::Gone))
        });
        let last: Vec<_> = last.collect();
        self.report(&last)
    }

    fn report(&self, reports: &[(Vec<u8>, Report)]) -> io::Result<()> {
        if reports.is_empty() { Ok(()) } else { self.listing.lister.report(reports) }
    }

    fn if_unchanged(
        &mut self,
        claim: &Claim,
        verb: &str,
        act: impl FnOnce(&mut dyn Session, &[u8]) -> io::Result<Option<Report>>,
    ) -> Option<Report> {
        let postponed = Some(Report::Postponed(self.retry_time));
        if !self.is_reachable {
            return postponed;
        }
        let path = join(&self.listing.directory, &claim.path);
        let outcome = self.sessions.take().inspect_err(|_| self.is_reachable = false).and_then(|mut session| {
            let outcome = match session.metadata(&path) {
                Ok(now) if now == claim.metadata => act(&mut *session, &path),
                Ok(now) => Ok(Some(last_report(&Fate::of_changed(now)))),
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(Some(Report::Gone)),
                Err(error) => Err(error),
            };
            if outcome.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::PermissionDenied) {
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

fn last_report(fate: &Fate) -> Report {
    match fate {
        Fate::NotFetched | Fate::Delivered(_) => Report::Finished,
        Fate::Interrupted(_) => Report::Released,
        Fate::Changed(now) => Report::Changed(*now),
        Fate::Gone => Report::Gone,
        Fate::Failed => Report::Failed,
    }
}

fn remove(session: &mut dyn Session, path: &[u8], removal: &Removal) -> io::Result<()> {
    let Removal::MoveTo(directory) = removal else { return session.remove(path) };
    let target = join(directory, split_path(path).1);
    match session.rename(path, &target) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            session.create_directory(directory)?;
            session.rename(path, &target)
        }
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            let other = marked(Path::new(OsStr::from_bytes(&target)), &now_millis().to_string());
            session.rename(path, other.as_os_str().as_bytes())
        }
        outcome => outcome,
    }
}
