//! Options that form intervals of heaps whose ends only advance. Each heap enters and leaves each
//! interval once, so counting the values inside costs a constant time per heap.

use super::OptionValues;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::ranges;
use crate::base::values::Values;
use crate::engine::shape::Line;
use crate::language::eval::World;

/// The heaps from `first(n)`, but at least `least`, to `last(n)`.
pub(super) struct Window {
    first: Line,
    last: Line,
    /// The heaps that are counted now.
    start: usize,
    end: usize,
}

impl Window {
    pub fn new(first: Line, last: Line, least: i64) -> Self {
        Self { first, last, start: ranges::index(least), end: ranges::index(least) }
    }
}

pub(super) struct Sliding {
    windows: Vec<Window>,
    /// By value: how often it stands in the windows.
    counts: MeteredVec<usize>,
    present: BitTree,
}

impl Sliding {
    pub fn new(windows: Vec<Window>) -> Self {
        Self { windows, counts: MeteredVec::default(), present: BitTree::default() }
    }
}

impl OptionValues for Sliding {
    #[inline]
    fn advance(&mut self, values: &Values, world: &World) -> Result<()> {
        let (heap, budget) = (values.len() as i64, world.budget());
        budget.tick(self.windows.len() as u64)?;
        for window in &mut self.windows {
            let start = window.start.max(ranges::index(window.first.at(heap)));
            for leaving in window.start..start.min(window.end) {
                let value = values.at(leaving) as usize;
                self.counts[value] -= 1;
                if self.counts[value] == 0 {
                    self.present.remove(value);
                }
            }
            let end = start.max(ranges::index(window.last.at(heap) + 1));
            for entering in window.end.max(start)..end {
                let value = values.at(entering) as usize;
                if value >= self.counts.len() {
                    self.counts.resize(value + 1, 0, budget)?;
                    self.present.make_room(value, budget)?;
                }
                self.counts[value] += 1;
                self.present.insert(value);
            }
            (window.start, window.end) = (start, end);
        }
        Ok(())
    }

    #[inline]
    fn least_absent(&mut self, from: u64, _: &Values) -> u64 {
        self.present.least_absent(from as usize) as u64
    }

    fn describe(&self) -> String {
        "sliding counts, as the options are intervals of heaps whose ends only advance".to_owned()
    }
}

/// A set of small integers that finds the least one missing in a few steps. The first level has a
/// bit per integer, and each later level a bit per full word of the one before.
#[derive(Default)]
struct BitTree {
    levels: [MeteredVec<u64>; 4],
}

impl BitTree {
    fn make_room(&mut self, mut member: usize, budget: &Budget) -> Result<()> {
        for level in &mut self.levels {
            member /= 64;
            level.resize(level.len().max(member + 1), 0, budget)?;
        }
        Ok(())
    }

    #[inline]
    fn insert(&mut self, mut index: usize) {
        for level in &mut self.levels {
            level[index / 64] |= 1 << (index % 64);
            index /= 64;
            if level[index] != u64::MAX {
                break;
            }
        }
    }

    #[inline]
    fn remove(&mut self, mut index: usize) {
        for level in &mut self.levels {
            level[index / 64] &= !(1 << (index % 64));
            index /= 64;
        }
    }

    #[inline]
    fn least_absent(&self, from: usize) -> usize {
        let gaps = |level: usize, word: usize| !self.levels[level].get(word).copied().unwrap_or(0);
        // Climb until some word has a gap at or after the index, then descend through the gaps.
        let (mut level, mut index) = (0, from);
        loop {
            match gaps(level, index / 64) >> (index % 64) {
                0 if level + 1 < self.levels.len() => (level, index) = (level + 1, index / 64 + 1),
                0 => index = (index / 64 + 1) * 64,
                ahead => {
                    let found = index + ahead.trailing_zeros() as usize;
                    return (0..level).rev().fold(found, |word, below| {
                        word * 64 + gaps(below, word).trailing_zeros() as usize
                    });
                }
            }
        }
    }
}
