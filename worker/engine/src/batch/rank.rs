//! A message's place in the order of its lane.

/// The place in the intake, and then which way the message took at each split or fork. No rank of a message that is on
/// its way is the start of another, so sorting by it restores one order wherever branches rejoin.
///
/// From the top it has the bits of that place, the ways, and in the lowest bits how many the ways take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(u128);

const LENGTH_BITS: u32 = 7;
const WAY_BITS: u32 = 97;

impl Rank {
    #[inline]
    pub fn new(place: u32) -> Rank {
        Rank(u128::from(place) << (WAY_BITS + LENGTH_BITS))
    }

    pub fn place(self) -> u32 {
        (self.0 >> (WAY_BITS + LENGTH_BITS)) as u32
    }

    /// With no room left it stays as it is, and those that share it keep their order only within one branch.
    #[inline]
    pub fn then(self, way: usize) -> Rank {
        // Elias's gamma code with ones before it, in which small numbers are short and larger ones sort later.
        let (number, digits) = (way as u128 + 1, (way + 1).ilog2());
        let code = ((1 << digits) - 1) << (digits + 1) | number ^ 1 << digits;
        let (used, length) = (self.0 as u32 % (1 << LENGTH_BITS), 2 * digits + 1);
        let shift = WAY_BITS.checked_sub(used + length).map(|free| free + LENGTH_BITS);
        shift.map_or(self, |shift| Rank(self.0 + (code << shift) + u128::from(length)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_sort_as_their_ways_do() {
        let ways = [0, 1, 2, 3, 6, 7, 500_000];
        let pairs = ways.iter().flat_map(|&first| ways.map(|second| (first, second)));
        let ranks =
            [0, 1].map(|place| pairs.clone().map(move |(first, second)| Rank::new(place).then(first).then(second)));
        assert!(ranks.into_iter().flatten().is_sorted_by(|one, next| one < next));
        assert_eq!((0..200).fold(Rank::new(5), |rank, _| rank.then(500_000)).place(), 5);
    }
}
