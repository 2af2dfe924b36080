//! Runs a repository on a disk that loses, tears and damages writes, fills up, and fails its syncs.
//!
//! Each accepted message must be delivered or discarded in the end, unless its bytes were damaged on purpose, and then
//! the damage must have been counted. `WEIRLINE_SEEDS` sets how many seeds are tried.

mod disk;

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use disk::{Lie, SimulatedDisk};
use weirline_repository::{Chunk, Damage, DeadLetter, Log, REPLAY_SUFFIX, Repository, Selection};

fn text(number: u32) -> String {
    format!("<message {number:06}>")
}

fn number(text: &[u8]) -> u32 {
    str::from_utf8(&text[9..15]).unwrap().parse().unwrap()
}

/// The listener's, and that of its replays.
type Queues = [Arc<Log<Chunk>>; 2];

struct World {
    disk: SimulatedDisk,
    random: fastrand::Rng,
    sent: u32,
    /// Accepted, and neither delivered nor discarded.
    owed: BTreeSet<u32>,
    damaged: BTreeSet<u32>,
    counted_bytes: u64,
}

impl World {
    fn open(&self) -> Result<(Repository, Queues), String> {
        let repository = Repository::open_on(Arc::new(self.disk.clone()), "/data/worker".as_ref(), 300);
        let repository = repository.map_err(|error| format!("it does not open: {error:?}"))?;
        let [queue, replays] = ["", REPLAY_SUFFIX].map(|suffix| repository.queue(&format!("listen{suffix}")));
        let queues =
            queue.and_then(|queue| Ok([queue, replays?])).map_err(|error| format!("a queue does not open: {error}"))?;
        Ok((repository, queues))
    }

    /// One process, from its start to a crash.
    fn live(&mut self) -> Result<(), String> {
        // Only a repository that has accepted something has to exist.
        self.disk.0.lock().is_full &= !self.owed.is_empty();
        let (repository, queues) = self.open()?;
        self.disk.0.lock().operations_left = self.random.u64(..120);
        while self.disk.0.lock().operations_left > 0 {
            _ = match self.random.u8(..20) {
                0..10 => self.receive(&queues[0]),
                10..14 => self.deliver(&repository, &queues[0], 5, 3),
                14 => self.deliver(&repository, &queues[1], 5, 3),
                15 => queues[0].trim().and(queues[0].sync_cursor()),
                16 | 17 => self.remove_dead_letters(&repository),
                _ => {
                    let mut disk = self.disk.0.lock();
                    (disk.is_full, disk.failure_rate) =
                        (self.random.u8(..5) == 0, if self.random.bool() { 0 } else { 15 });
                    Ok(())
                }
            };
        }
        self.count_damage(&repository, &queues);
        self.disk.0.lock().operations_left = u64::MAX;
        Ok(())
    }

    fn count_damage(&mut self, repository: &Repository, queues: &Queues) {
        let all = [queues[0].damage(), queues[1].damage(), repository.dead_letters().log().damage()];
        self.counted_bytes += all.iter().map(|Damage { bytes, tail_bytes, .. }| bytes + tail_bytes).sum::<u64>();
    }

    fn receive(&mut self, queue: &Log<Chunk>) -> io::Result<()> {
        let numbers = self.sent..self.sent + self.random.u32(1..5);
        self.sent = numbers.end;
        queue.append(&numbers.clone().map(|number| Chunk::of_one(text(number).into())).collect::<Vec<_>>())?;
        self.owed.extend(numbers);
        Ok(())
    }

    /// Up to `count` messages, of which `failing` in ten become dead letters.
    fn deliver(&mut self, repository: &Repository, queue: &Log<Chunk>, count: usize, failing: u8) -> io::Result<()> {
        let mut reader = queue.reader();
        for frame in reader.by_ref().take(count) {
            let data = frame?.entry.data;
            assert!(number(&data) < self.sent && data == text(number(&data)), "a message was invented");
            if self.random.u8(..10) < failing {
                let letter = DeadLetter { source: "listen".into(), content: Some(data), ..DeadLetter::default() };
                repository.dead_letters().log().append([&letter])?;
            } else {
                self.owed.remove(&number(&data));
            }
        }
        queue.release(reader.position())
    }

    fn remove_dead_letters(&mut self, repository: &Repository) -> io::Result<()> {
        let letters: Vec<_> = repository.dead_letters().list(&Selection::default()).collect::<io::Result<_>>()?;
        let chosen: Vec<_> = letters.into_iter().filter(|_| self.random.bool()).collect();
        let selection = Selection { ids: chosen.iter().map(|(id, _)| *id).collect(), step: None };
        match (chosen.is_empty(), self.random.bool()) {
            (true, _) => Ok(()),
            (_, true) => repository.replay(&selection, |source| Some(source.into())).map(drop),
            (_, false) => {
                chosen.iter().for_each(|(_, letter)| _ = self.owed.remove(&number(letter.content.as_ref().unwrap())));
                repository.dead_letters().discard(&selection).map(drop)
            }
        }
    }

    /// A kill leaves the page cache. A power cut does not, and may come with damage.
    fn crash(&mut self, may_damage: bool) {
        if self.random.bool() {
            self.disk.cut_power();
            let victim = self.random.choice(&self.owed).copied().filter(|_| may_damage && self.random.u8(..4) == 0);
            self.damaged.extend(victim.filter(|&victim| self.disk.damage(text(victim).as_bytes())));
        }
    }

    fn finish(mut self) -> Result<usize, String> {
        let mut disk = self.disk.0.lock();
        (disk.is_full, disk.failure_rate) = (false, 0);
        drop(disk);
        let (repository, queues) = self.open()?;
        repository.replay(&Selection::default(), |source| Some(source.into())).map_err(|error| error.to_string())?;
        for queue in queues.iter().filter(|queue| queue.backlog().bytes > 0) {
            self.deliver(&repository, queue, usize::MAX, 0).map_err(|error| error.to_string())?;
        }
        self.count_damage(&repository, &queues);
        match self.owed.difference(&self.damaged).next() {
            Some(lost) => Err(format!("message {lost} was accepted and is lost")),
            None if self.counted_bytes < (self.owed.len() * text(0).len()) as u64 => {
                Err("damage went uncounted".into())
            }
            None => Ok(self.owed.len()),
        }
    }
}

/// Returns how many messages were lost to deliberate damage.
fn simulate(seed: u64, lie: Lie) -> Result<usize, String> {
    let (disk, random) = (SimulatedDisk::new(seed, lie), fastrand::Rng::with_seed(!seed));
    let mut world = World { disk, random, sent: 0, owed: BTreeSet::new(), damaged: BTreeSet::new(), counted_bytes: 0 };
    for _ in 0..12 {
        world.live()?;
        world.crash(seed.is_multiple_of(2));
    }
    world.finish()
}

#[test]
fn no_accepted_message_is_lost() {
    let seeds = std::env::var("WEIRLINE_SEEDS").map_or(3_000, |count| count.parse().unwrap());
    let damaged: usize =
        (0..seeds).map(|seed| simulate(seed, Lie::None).unwrap_or_else(|error| panic!("seed {seed}: {error}"))).sum();
    println!("{seeds} seeds; {damaged} messages were lost to deliberate damage, and counted");
    assert!(damaged > 0);
}

#[test]
fn a_sync_that_does_nothing_is_noticed() {
    for lie in [Lie::FileSync, Lie::DirectorySync] {
        assert!((0..100).any(|seed| simulate(seed, lie).is_err_and(|error| error.contains("is lost"))), "{lie:?}");
    }
}
