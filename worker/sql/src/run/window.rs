use std::ops::Range;

use weirline_record::Value;

use super::aggregate::Accumulator;
use super::{Evaluation, Input};
use crate::error::{Result, fail};
use crate::tree::{Aggregate, Bound, Window, WindowFunction};
use crate::values::read_integer;

/// The rows of one partition, in the window's order.
struct Partition<'r> {
    inputs: Vec<Input<'r>>,
    /// For each row, the number and the extent of the run of rows that sort equal to it.
    peers: Vec<(usize, Range<usize>)>,
}

impl Partition<'_> {
    fn frame(&self, [start, end]: [Bound; 2], at: usize) -> Range<usize> {
        let (count, peers) = (self.inputs.len(), &self.peers[at].1);
        let edge = |bound, unbounded, peer, current: usize| match bound {
            Bound::Unbounded => unbounded,
            Bound::Peers => peer,
            Bound::Rows(distance) => current.saturating_add_signed(distance).min(count),
        };
        let start = edge(start, 0, peers.start, at);
        start..edge(end, count, peers.end, at + 1).max(start)
    }
}

impl<'q> Evaluation<'_, 'q> {
    /// For each input in turn, the value of each window.
    pub(super) fn windows(&mut self, windows: &'q [Window], inputs: &[Input]) -> Result<Vec<Value>> {
        self.workspace.spend(inputs.len() * windows.len() * size_of::<Value>())?;
        let mut table = vec![Value::Null; inputs.len() * windows.len()];
        for (column, window) in windows.iter().enumerate() {
            let order = self.order(&window.order, inputs)?;
            for mut places in self.partition(&window.partition, inputs)? {
                let compare = |a: &usize, b: &usize| order.compare(self.workspace.arena, *a, *b);
                places.sort_by(compare);
                let mut peers = Vec::new();
                for (number, run) in places.chunk_by(|a, b| compare(a, b).is_eq()).enumerate() {
                    let extent = peers.len()..peers.len() + run.len();
                    peers.resize(extent.end, (number, extent));
                }
                let partition = Partition { inputs: places.iter().map(|&place| inputs[place]).collect(), peers };
                let values = match &window.function {
                    WindowFunction::Aggregate(aggregate) => {
                        self.aggregate_frames(aggregate, window.frame, &partition)?
                    }
                    _ => (0..places.len()).map(|at| self.navigate(window, &partition, at)).collect::<Result<_>>()?,
                };
                places.iter().zip(values).for_each(|(place, value)| table[place * windows.len() + column] = value);
            }
        }
        Ok(table)
    }

    fn navigate(&mut self, window: &'q Window, partition: &Partition, at: usize) -> Result<Value> {
        let (inputs, arguments) = (&partition.inputs, &window.arguments);
        let mut integer = |place: usize| match arguments.get(place) {
            Some(expr) => self.value(expr, &inputs[at]).and_then(|value| read_integer(self.workspace.arena, value)),
            None => Ok(Some(1)),
        };
        let from_one = |place: usize| Ok(Value::Long(place as i64 + 1));
        let source = match window.function {
            WindowFunction::RowNumber => return from_one(at),
            WindowFunction::Rank => return from_one(partition.peers[at].1.start),
            WindowFunction::DenseRank => return from_one(partition.peers[at].0),
            WindowFunction::Tile => match integer(0)? {
                Some(tile_count @ 1..) => return from_one(tile(at, inputs.len(), tile_count as usize)),
                _ => fail!("NTILE needs a positive number"),
            },
            WindowFunction::Lag | WindowFunction::Lead => {
                let Some(distance) = integer(1)? else { return Ok(Value::Null) };
                let distance =
                    if window.function == WindowFunction::Lag { distance.saturating_neg() } else { distance };
                at.checked_add_signed(distance as isize)
            }
            WindowFunction::First => partition.frame(window.frame, at).next(),
            WindowFunction::Last | WindowFunction::Aggregate(_) => partition.frame(window.frame, at).next_back(),
        };
        match (source.and_then(|source| inputs.get(source)), arguments.get(2)) {
            (Some(source), _) => self.value(&arguments[0], source),
            (None, Some(default)) => self.value(default, &inputs[at]),
            (None, None) => Ok(Value::Null),
        }
    }

    /// Visits the rows in the direction in which their frames grow, and starts over only where one does not.
    fn aggregate_frames(
        &mut self,
        aggregate: &'q Aggregate,
        bounds: [Bound; 2],
        partition: &Partition,
    ) -> Result<Vec<Value>> {
        let count = partition.inputs.len();
        let (mut values, mut accumulator, mut covered) = (vec![Value::Null; count], Accumulator::default(), 0..0);
        for step in 0..count {
            let at = if bounds[1] == Bound::Unbounded { count - 1 - step } else { step };
            let frame = partition.frame(bounds, at);
            if frame.start > covered.start || frame.end < covered.end {
                (accumulator, covered) = (Accumulator::default(), frame.start..frame.start);
            }
            for added in (frame.start..covered.start).chain(covered.end..frame.end) {
                self.accumulate(aggregate, &mut accumulator, &partition.inputs[added])?;
            }
            covered = frame;
            values[at] = accumulator.result(aggregate.fold, &mut self.workspace)?;
        }
        Ok(values)
    }
}

/// The first tiles take one row more than the others.
fn tile(at: usize, row_count: usize, tile_count: usize) -> usize {
    let (size, larger_count) = (row_count / tile_count, row_count % tile_count);
    if at < larger_count * (size + 1) { at / (size + 1) } else { (at - larger_count) / size }
}
