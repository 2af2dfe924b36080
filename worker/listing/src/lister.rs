use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use weirline_files::{Filter, Service};

use crate::scope::Scope;
use crate::walk::{Connection, Walk};
use crate::{Claim, Ledger, Report, Scan};

pub struct Settings {
    pub directory: Vec<u8>,
    pub filter: Filter,
    /// How long a new or changed file waits before it can be claimed.
    pub settle_time: Duration,
    pub follows_links: bool,
    /// How many directories are read at once, each over a session of its own.
    pub concurrency: usize,
}

pub struct Lister {
    ledger: Ledger,
    directory: Vec<u8>,
    scope: Scope,
    settle_time: Duration,
    follows_links: bool,
    /// Locked for a whole scan, so that scans take turns.
    connections: Mutex<Vec<Connection>>,
}

impl Lister {
    /// Creates the ledger if there is none. It does not connect yet.
    pub fn open(ledger: &Path, service: Arc<dyn Service>, settings: Settings) -> io::Result<Self> {
        Self::with_ledger(Ledger::create(ledger, Timestamp::now)?, service, settings)
    }

    pub(crate) fn with_ledger(ledger: Ledger, service: Arc<dyn Service>, settings: Settings) -> io::Result<Self> {
        let Settings { directory, filter, settle_time, follows_links, concurrency } = settings;
        let scope = Scope::new(&directory, filter);
        ledger.forget_digests_above(&scope.prefix)?;
        ledger.unpark(&scope)?;
        let directory = if directory.is_empty() { b".".to_vec() } else { directory };
        let connections = Mutex::new((0..concurrency.max(1)).map(|_| Connection::new(service.clone())).collect());
        Ok(Self { ledger, directory, scope, settle_time, follows_links, connections })
    }

    /// Walks the tree once. An error is the ledger's own; those of the service are in [`Scan::problems`].
    pub fn scan(&self, is_cancelled: &(dyn Fn() -> bool + Sync)) -> io::Result<Scan> {
        let mut connections = self.connections.lock();
        let Self { ledger, directory, scope, follows_links, .. } = self;
        let started = ledger.wall_time();
        let since = ledger.begin_scan(&scope.prefix, started)?;
        let walk = Walk { ledger, root: directory, scope, since, follows_links: *follows_links, is_cancelled };
        let scan = walk.run(&mut connections)?;
        if scan.is_complete {
            ledger.complete_scan(&scope.prefix, started)?;
        }
        Ok(scan)
    }

    /// Files whose wait is over, oldest first. Each stays claimed until a report ends that, or the process does.
    pub fn claim(&self, most: usize) -> io::Result<Vec<Claim>> {
        self.ledger.claim(&self.scope, self.settle_time, most)
    }

    /// Takes paths below the root. The reports apply in order, and are durable when it returns.
    pub fn report(&self, reports: &[(Vec<u8>, Report)]) -> io::Result<()> {
        self.ledger.report(&self.scope, self.settle_time, reports)
    }

    /// Has one file wait again from its start. Returns whether the ledger knows it.
    pub fn reingest(&self, path: &[u8]) -> io::Result<bool> {
        let whole = self.scope.whole(path);
        Ok(self.ledger.reingest(&whole, |path, _| path == whole)? > 0)
    }

    /// Whether a scan would now take a file at this path.
    pub fn would_take(&self, path: &[u8], size: u64) -> bool {
        self.scope.covered(&self.scope.whole(path), size, self.ledger.wall_time()).is_some()
    }

    /// Files that wait or are claimed. One that the settings do not cover counts until `claim` has come across it.
    pub fn waiting(&self) -> u64 {
        self.ledger.waiting()
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }
}
