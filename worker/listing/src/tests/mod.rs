mod faulty;
mod ledger;
mod model;
mod races;
mod walk;

use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};
use std::time::{Duration, UNIX_EPOCH};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use tempfile::TempDir;
use weirline_files::{DatePartitions, Filter, Kind, Metadata, Pattern, as_path};

use crate::{Claim, Ledger, Lister, Report, Scan, Settings, State};
use faulty::Faulty;

const NOTHING: [&str; 0] = [];
const HOUR: Duration = Duration::from_secs(3600);
/// When files were last modified, unless a test says otherwise: in 2024.
const MODIFIED_SECONDS: u64 = 1_717_243_200;

/// A directory to list, a ledger beside it, and a wall clock that stands still.
struct Tree {
    home: TempDir,
    service: Faulty,
    wall_seconds: Arc<AtomicI64>,
}

impl Tree {
    fn with(files: &[&str]) -> Self {
        let noon: Timestamp = "2024-06-10T12:00:00Z".parse().unwrap();
        let wall_seconds = Arc::new(noon.as_second().into());
        let tree = Self { home: TempDir::new().unwrap(), service: Faulty::default(), wall_seconds };
        fs::create_dir(tree.path("")).unwrap();
        files.iter().for_each(|file| tree.write(file, 1));
        tree
    }

    fn path(&self, below_root: impl AsRef<[u8]>) -> PathBuf {
        let root = self.home.path().join("in");
        if below_root.as_ref().is_empty() { root } else { root.join(as_path(below_root.as_ref())) }
    }

    fn whole(&self, below_root: &str) -> Vec<u8> {
        self.path(below_root).as_os_str().as_bytes().to_vec()
    }

    fn write(&self, file: impl AsRef<[u8]>, size: u64) {
        self.write_dated(file, size, MODIFIED_SECONDS);
    }

    fn write_dated(&self, file: impl AsRef<[u8]>, size: u64, seconds: u64) {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let file = File::create(path).unwrap();
        file.set_len(size).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
    }

    fn remove(&self, below_root: &str) {
        let path = self.path(below_root);
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
    }

    fn link(&self, link: &str, target: &str) {
        fs::create_dir_all(self.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(link)).unwrap();
    }

    fn pass_hours(&self, hours: i64) {
        self.wall_seconds.fetch_add(hours * 3600, SeqCst);
    }

    fn ledger_path(&self) -> PathBuf {
        self.home.path().join("state/ledger")
    }

    fn open(&self) -> Lister {
        self.open_with(|_| {})
    }

    fn open_with(&self, change: impl FnOnce(&mut Settings)) -> Lister {
        let (directory, filter) = (self.whole(""), Filter::default());
        let mut settings =
            Settings { directory, filter, settle_time: Duration::ZERO, follows_links: false, concurrency: 3 };
        change(&mut settings);
        let seconds = self.wall_seconds.clone();
        let ledger = Ledger::create(&self.ledger_path(), move || Timestamp::from_second(seconds.load(SeqCst)).unwrap());
        Lister::with_ledger(ledger.unwrap(), Arc::new(self.service.clone()), settings).unwrap()
    }

    /// By their paths below the root.
    fn entries(&self, ledger: &Ledger) -> Vec<(String, State)> {
        let (root, mut entries) = (self.whole(""), Vec::new());
        let visited = ledger.for_each(&root, |path, file| {
            entries.push((text(&path[root.len() + 1..]), file.state));
            Ok(())
        });
        visited.unwrap();
        entries
    }

    fn known(&self, lister: &Lister) -> Vec<String> {
        self.entries(lister.ledger()).into_iter().map(|(path, _)| path).collect()
    }
}

fn scan(lister: &Lister) -> Scan {
    lister.scan(&|| false).unwrap()
}

fn claim(lister: &Lister) -> Vec<Claim> {
    lister.claim(usize::MAX).unwrap()
}

fn claim_one(lister: &Lister) -> Claim {
    let [claim] = claim(lister).try_into().unwrap();
    claim
}

fn report(lister: &Lister, path: &str, reports: &[Report]) {
    lister.report(&reports.iter().map(|report| (path.into(), *report)).collect::<Vec<_>>()).unwrap();
}

/// Finishes all that can be claimed, and returns the sorted paths.
fn finish(lister: &Lister) -> Vec<String> {
    let mut reports: Vec<_> = claim(lister).into_iter().map(|claim| (claim.path, Report::Finished)).collect();
    lister.report(&reports).unwrap();
    reports.sort_by(|a, b| a.0.cmp(&b.0));
    reports.iter().map(|(path, _)| text(path)).collect()
}

fn deliver(lister: &Lister) -> Vec<String> {
    scan(lister);
    finish(lister)
}

fn text(path: &[u8]) -> String {
    path.escape_ascii().to_string()
}

fn numbered(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{prefix}{number:03}")).collect()
}

fn of_size(size: u64) -> Metadata {
    Metadata { kind: Kind::File, size, modified_millis: MODIFIED_SECONDS as i64 * 1000 }
}

fn excluding(pattern: &str) -> impl FnOnce(&mut Settings) {
    |settings| settings.filter.exclude.push(Pattern::parse(pattern).unwrap())
}

fn looking_back_a_day(settings: &mut Settings) {
    settings.filter.date_partitions = Some(DatePartitions::parse("yyyyMMdd", 24 * HOUR, TimeZone::UTC).unwrap());
}
