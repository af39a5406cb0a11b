//! Counts the heaps of each value, and finds those of the rare ones.
//!
//! Even and odd heaps are counted apart, because in some games (0.104, 0.106) a value is common
//! among the one and rare among the other.

use std::ops::Range;

use crate::error::Result;
use crate::limits::{Budget, MeteredVec};
use crate::values::Width;

/// How many heaps of a common class are noted, beyond those within a block's width.
const SAMPLE: usize = 128;
/// How many times as much a window costs when the bitmaps do not reach back to it.
pub(super) const DISTANT_COST: usize = 8;
/// The cost of a class with too many heaps to list. Sums of these do not overflow.
const TOO_MANY: u64 = 1 << 44;
/// How many heaps are counted between looks at the clock.
const STRETCH: usize = 1 << 16;

/// The heaps of one value and one parity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Class(usize);

impl Class {
    #[inline]
    pub fn new(value: usize, parity: usize) -> Self {
        Self(2 * value + parity % 2)
    }

    #[inline]
    pub fn of<T: Width>(heap: usize, row: &[T]) -> Self {
        Self::new(row[heap].wide() as usize, heap)
    }

    pub fn both(value: usize) -> [Self; 2] {
        [Self::new(value, 0), Self::new(value, 1)]
    }

    pub fn value(self) -> usize {
        self.0 / 2
    }

    pub fn parity(self) -> usize {
        self.0 % 2
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0
    }
}

/// The sizes that one stage is laid out for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    /// Every value is below this.
    pub values: usize,
    /// How far back the bitmaps reach.
    pub reach: usize,
    /// How many bits a window has.
    pub width: usize,
}

#[derive(Clone, Default)]
struct Tally {
    count: usize,
    within_width: usize,
    within_reach: usize,
    recent: usize,
    /// Where its heaps are noted.
    noted: Range<usize>,
}

pub(super) struct Census {
    tallies: MeteredVec<Tally>,
    noted: MeteredVec<usize>,
    len: usize,
    /// Whether the bitmaps reach back to the first heap for most of the stage.
    reaches_all: bool,
    /// How many heaps count as recent.
    recent: usize,
}

impl Census {
    /// Of the heaps from `least` on.
    pub fn take<T: Width>(
        row: &[T],
        least: usize,
        extent: Extent,
        budget: &Budget,
    ) -> Result<Self> {
        let tallies = MeteredVec::filled(2 * extent.values, Tally::default(), budget)?;
        let mut census = Self {
            tallies,
            noted: MeteredVec::default(),
            len: row.len(),
            reaches_all: 2 * extent.reach > 3 * row.len(),
            recent: row.len() / 4,
        };
        census.count(row, least, extent, budget)?;
        census.note_heaps(row, least, budget)?;
        Ok(census)
    }

    fn count<T: Width>(
        &mut self,
        row: &[T],
        least: usize,
        extent: Extent,
        budget: &Budget,
    ) -> Result<()> {
        let recent_from = row.len() - self.recent;
        let mut counts = MeteredVec::filled(self.tallies.len(), 0, budget)?;
        let mut start = least;
        while start < row.len() {
            let ends = [extent.width, extent.reach, recent_from, start + STRETCH];
            let end = ends.into_iter().filter(|&end| end > start).fold(row.len(), usize::min);
            budget.tick((end - start) as u64)?;
            (start..end).for_each(|heap| counts[Class::of(heap, row).index()] += 1);
            for (tally, count) in self.tallies.iter_mut().zip(counts.iter_mut()) {
                let count = std::mem::take(count);
                tally.count += count;
                tally.within_width += if end <= extent.width { count } else { 0 };
                tally.within_reach += if end <= extent.reach { count } else { 0 };
                tally.recent += if start >= recent_from { count } else { 0 };
            }
            start = end;
        }
        Ok(())
    }

    /// Notes every heap of as many of the rarest classes as there is room for, and the first few
    /// of the others.
    fn note_heaps<T: Width>(&mut self, row: &[T], least: usize, budget: &Budget) -> Result<()> {
        let mut rarest_first: Vec<_> = self.tallies.iter_mut().collect();
        rarest_first.sort_by_key(|tally| tally.count);
        let (room, mut used) = ((row.len() / 16).max(1 << 16), 0);
        for tally in rarest_first {
            let sample = tally.count.min(tally.within_width + SAMPLE);
            let quota = if used + tally.count <= room { tally.count } else { sample };
            tally.noted = used..used + quota;
            used += quota;
        }
        self.noted.resize(used, 0, budget)?;
        let mut free: Vec<_> = self.tallies.iter().map(|tally| tally.noted.clone()).collect();
        for start in (least..row.len()).step_by(STRETCH) {
            if free.iter().all(Range::is_empty) {
                break;
            }
            budget.tick(STRETCH.min(row.len()) as u64)?;
            for heap in start..row.len().min(start + STRETCH) {
                if let Some(slot) = free[Class::of(heap, row).index()].next() {
                    self.noted[slot] = heap;
                }
            }
        }
        Ok(())
    }

    /// The first heaps of `class`, ascending: all of them, if its cost allows a cover to use it.
    pub fn heaps(&self, class: Class) -> &[usize] {
        self.tallies.get(class.index()).map_or(&[], |tally| &self.noted[tally.noted.clone()])
    }

    /// No heap from here on has `value`.
    pub fn end(&self, value: usize) -> usize {
        let end = |class: Class| match &self.tallies[class.index()] {
            tally if tally.noted.len() < tally.count => self.len,
            _ => self.heaps(class).last().map_or(0, |last| last + 1),
        };
        Class::both(value).map(end).into_iter().fold(0, usize::max)
    }

    /// What it costs to keep a window for each heap of `class`, in windows.
    pub fn cost(&self, class: Class) -> u64 {
        match self.tallies.get(class.index()) {
            None => 0,
            Some(tally) if tally.noted.len() < tally.count => TOO_MANY,
            Some(tally) => {
                // While the table doubles, a class that is still alive will gain more heaps.
                let to_come = 2 * tally.recent;
                let near = tally.within_reach + if self.reaches_all { to_come } else { 0 };
                (near + DISTANT_COST * (tally.count + to_come - near)) as u64
            }
        }
    }

    /// The share of the recent heaps that have `value`.
    pub fn share(&self, value: usize) -> f64 {
        Class::both(value).map(|class| self.frequency(class)).iter().sum::<f64>() / 2.0
    }

    /// Every value, the most frequent first.
    pub fn by_frequency(&self) -> Vec<usize> {
        let mut values: Vec<_> = (0..self.tallies.len() / 2).collect();
        values.sort_by(|&a, &b| self.share(b).total_cmp(&self.share(a)));
        values
    }

    /// The share of the recent heaps of its parity that are in `class`.
    pub fn frequency(&self, class: Class) -> f64 {
        let recent = self.tallies.get(class.index()).map_or(0, |tally| tally.recent);
        2.0 * recent as f64 / self.recent.max(1) as f64
    }
}
