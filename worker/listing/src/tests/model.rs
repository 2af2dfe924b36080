//! Random changes, faults and restarts. Each content that a file ever has is delivered at most once, and after a
//! complete scan and its fetches, every file that is there has been.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::faulty::Fault;
use super::*;

/// Names that sort on either side of `/`.
const DIRECTORIES: [&str; 6] = ["", "a", "a/b", "a/b/c", "a.d", "a0"];

struct Content {
    metadata: Metadata,
    is_delivered: bool,
}

struct World {
    tree: Tree,
    random: Rng,
    files: BTreeMap<String, Content>,
    held: Vec<Claim>,
    /// Makes each change differ from all before it.
    changes: u64,
}

impl World {
    fn directory(&mut self) -> &'static str {
        self.random.choice(DIRECTORIES).unwrap()
    }

    fn file(&mut self) -> String {
        format!("{}/a-{}", self.directory(), self.random.u8(..25)).trim_start_matches('/').to_owned()
    }

    fn put(&mut self, path: String, size: u64, seconds: u64) {
        self.tree.write_dated(&path, size, seconds);
        let metadata = Metadata { modified_millis: seconds as i64 * 1000, ..of_size(size) };
        self.files.insert(path, Content { metadata, is_delivered: false });
    }

    fn change_a_file(&mut self) {
        self.changes += 1;
        let path = self.file();
        match self.random.u8(..3) {
            0 => self.put(path, 1 + self.changes, MODIFIED_SECONDS),
            1 => self.put(path, 1, MODIFIED_SECONDS + self.changes),
            _ => self.put(path, 1, MODIFIED_SECONDS - self.changes),
        }
    }

    fn remove(&mut self, path: &str) {
        if !path.is_empty() && self.tree.path(path).exists() {
            self.tree.remove(path);
            self.files.retain(|file, _| file != path && !file.starts_with(&format!("{path}/")));
        }
    }

    /// Acts as a fetcher does.
    fn fetch(&mut self, lister: &Lister, claim: Claim) {
        let path = text(&claim.path);
        let Some(content) = self.files.get_mut(&path) else { return report(lister, &path, &[Report::Gone]) };
        if content.metadata != claim.metadata {
            return report(lister, &path, &[Report::Changed(content.metadata)]);
        }
        assert_eq!(claim.is_delivered, content.is_delivered, "{path} is repeated or skipped");
        content.is_delivered = true;
        let Metadata { size, modified_millis, .. } = content.metadata;
        let last =
            self.random.choice([Report::Finished, Report::Failed, Report::Postponed(Duration::ZERO), Report::Gone]);
        if last == Some(Report::Gone) {
            self.remove(&path);
            if self.random.bool() {
                self.put(path.clone(), size, modified_millis as u64 / 1000);
            }
        }
        report(lister, &path, &[Report::Delivered, last.unwrap()]);
    }

    fn fetch_held(&mut self, lister: &Lister) {
        while let Some(claim) = self.held.pop() {
            self.fetch(lister, claim);
        }
    }

    fn check_that_none_is_missed(&mut self, lister: &Lister) {
        self.tree.service.script().faults.clear();
        loop {
            self.fetch_held(lister);
            assert!(scan(lister).is_complete);
            self.held = claim(lister);
            if self.held.is_empty() {
                break;
            }
        }
        let missed: Vec<_> =
            self.files.iter().filter(|(_, content)| !content.is_delivered).map(|(path, _)| path).collect();
        assert!(missed.is_empty(), "{missed:?}");
        assert_eq!(self.tree.known(lister), self.files.keys().cloned().collect::<Vec<_>>());
        assert_eq!(lister.waiting(), 0);
    }
}

#[test]
fn no_file_is_missed_or_repeated() {
    for seed in 0..4 {
        println!("seed {seed}");
        let random = Rng::with_seed(seed);
        let mut world = World { tree: Tree::with(&[]), random, files: BTreeMap::new(), held: Vec::new(), changes: 0 };
        let mut lister = world.tree.open();
        for _ in 0..300 {
            let (directory, file) = (world.directory(), world.file());
            match world.random.u8(..40) {
                0..10 => (0..world.random.u8(1..12)).for_each(|_| world.change_a_file()),
                10..14 => world.remove(&file),
                14 => world.remove(directory),
                15..18 => {
                    let faults = [Fault::Denied, Fault::BreaksAfter(world.random.usize(..20)), Fault::RepeatsEntries];
                    let fault = world.random.choice(faults).unwrap();
                    world.tree.service.script().faults.insert(world.tree.whole(directory), fault);
                }
                18..27 => drop(scan(&lister)),
                27..33 => world.held.extend(lister.claim(world.random.usize(..10)).unwrap()),
                33..37 => world.fetch_held(&lister),
                37..39 => {
                    world.held.clear();
                    drop(lister);
                    if world.random.bool() {
                        scan(&world.tree.open_with(excluding("a/b")));
                        claim(&world.tree.open_with(|settings| settings.directory = world.tree.whole(directory)));
                    }
                    lister = world.tree.open();
                }
                _ => world.check_that_none_is_missed(&lister),
            }
        }
        world.check_that_none_is_missed(&lister);
    }
}
