//! Which records each row was made from.

/// A record's number or, beyond those, a pair of origins.
#[derive(Clone, Copy, PartialEq)]
pub struct Origin(pub usize);

impl Origin {
    pub const NONE: Origin = Origin(usize::MAX);
}

pub struct Lineage {
    record_count: usize,
    pairs: Vec<[Origin; 2]>,
}

impl Lineage {
    pub fn new(record_count: usize) -> Lineage {
        Lineage { record_count, pairs: Vec::new() }
    }

    pub fn join(&mut self, a: Origin, b: Origin) -> Origin {
        if a == Origin::NONE || a == b {
            return b;
        }
        self.pairs.push([a, b]);
        Origin(self.record_count + self.pairs.len() - 1)
    }

    pub fn records_behind(&self, origins: impl Iterator<Item = Origin>) -> Vec<bool> {
        let mut is_used = vec![false; self.record_count + self.pairs.len()];
        let mark =
            |is_used: &mut [bool], origin: Origin| is_used.get_mut(origin.0).into_iter().for_each(|flag| *flag = true);
        origins.for_each(|origin| mark(&mut is_used, origin));
        // A pair refers only to what came before it.
        for (place, pair) in self.pairs.iter().enumerate().rev() {
            if is_used[self.record_count + place] {
                pair.iter().for_each(|&origin| mark(&mut is_used, origin));
            }
        }
        is_used.truncate(self.record_count);
        is_used
    }
}
