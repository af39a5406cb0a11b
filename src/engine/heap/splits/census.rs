//! Counts the heaps of each value, and finds those of the rare ones.
//!
//! Even and odd heaps are counted apart, because in some games (0.104, 0.106) a value is common
//! among the one and rare among the other. So are the quarters of the table, because in others
//! (0.007) the common values drift.

use std::ops::Range;

use super::moves::Moves;
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::values::Width;

pub(super) const QUARTERS: usize = 4;
pub(super) const LATEST_QUARTER: usize = QUARTERS - 1;
/// How many times as much a window costs when the bitmaps do not reach back to it.
pub(super) const DISTANT_COST: usize = 16;
/// The cost of a class with too many heaps to list. Sums of these do not overflow.
const TOO_MANY: u64 = 1 << 44;
/// How many heaps of a common class are noted, beyond those within a window's width.
const SAMPLE: usize = 128;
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

    #[inline]
    pub fn both(value: usize) -> [Self; 2] {
        [Self::new(value, 0), Self::new(value, 1)]
    }

    #[inline]
    pub fn value(self) -> usize {
        self.0 / 2
    }

    #[inline]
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
    /// How many bits a window has: 512, 1024 or 2048.
    pub width: usize,
}

#[derive(Clone, Default)]
struct ClassCount {
    /// How many heaps come before each quarter, and before the end.
    before: [usize; QUARTERS + 1],
    within_width: usize,
    within_reach: usize,
    /// Where its heaps are noted.
    noted: Range<usize>,
}

impl ClassCount {
    fn count(&self) -> usize {
        self.before[QUARTERS]
    }

    fn count_in(&self, quarter: usize) -> usize {
        self.before[quarter + 1] - self.before[quarter]
    }
}

pub(super) struct Census {
    /// By class, for every xor of two values.
    tallies: MeteredVec<ClassCount>,
    noted: MeteredVec<usize>,
    /// The length of the table.
    len: usize,
    /// The heaps below this have windows that the bitmaps reach.
    reach: usize,
}

impl Census {
    /// Of the heaps that can be parts.
    pub fn take<T: Width>(
        row: &[T],
        extent: Extent,
        moves: &Moves,
        budget: &Budget,
    ) -> Result<Self> {
        let classes = 2 * extent.values.next_power_of_two();
        let mut census = Self {
            tallies: MeteredVec::filled(classes, ClassCount::default(), budget)?,
            noted: MeteredVec::default(),
            len: row.len(),
            reach: extent.reach.saturating_sub(moves.most_amount()),
        };
        census.count(row, moves.least_part, extent.width, budget)?;
        census.note_heaps(row, moves.least_part, budget)?;
        Ok(census)
    }

    /// The heaps in one quarter of the table.
    fn quarter(&self, quarter: usize) -> Range<usize> {
        self.len * quarter / QUARTERS..self.len * (quarter + 1) / QUARTERS
    }

    fn count<T: Width>(
        &mut self,
        row: &[T],
        least: usize,
        width: usize,
        budget: &Budget,
    ) -> Result<()> {
        let mut counts = MeteredVec::filled(self.tallies.len(), 0, budget)?;
        for quarter in 0..QUARTERS {
            let heaps = self.quarter(quarter);
            let mut start = heaps.start.max(least);
            while start < heaps.end {
                let ends = [width, self.reach, start + STRETCH].into_iter();
                let end = ends.filter(|&end| end > start).fold(heaps.end, usize::min);
                budget.tick((end - start) as u64)?;
                let counts = &mut counts[..];
                (start..end).for_each(|heap| counts[Class::of(heap, row).index()] += 1);
                for (tally, &count) in self.tallies.iter_mut().zip(counts.iter()) {
                    tally.before[quarter + 1] = count;
                    tally.within_width = if end <= width { count } else { tally.within_width };
                    tally.within_reach = if end <= self.reach { count } else { tally.within_reach };
                }
                start = end;
            }
        }
        Ok(())
    }

    /// Notes every heap of as many of the rarest classes as there is room for, and the first few
    /// of the others.
    fn note_heaps<T: Width>(&mut self, row: &[T], least: usize, budget: &Budget) -> Result<()> {
        let mut rarest_first: Vec<_> = self.tallies.iter_mut().collect();
        rarest_first.arrange_by_key(|tally| tally.count());
        let (room, mut used) = ((row.len() / 16).max(1 << 17), 0);
        for tally in rarest_first {
            let sample = tally.count().min(tally.within_width + SAMPLE);
            let quota = if used + tally.count() <= room { tally.count() } else { sample };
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
    #[inline]
    pub fn heaps(&self, class: Class) -> &[usize] {
        &self.noted[self.tallies[class.index()].noted.clone()]
    }

    /// Those of [`Self::heaps`] in one quarter, whose windows are distant or are not.
    #[inline]
    pub fn heaps_in(&self, class: Class, quarter: usize, is_distant: bool) -> &[usize] {
        let (tally, heaps) = (&self.tallies[class.index()], self.heaps(class));
        let [start, end] = [quarter, quarter + 1].map(|edge| tally.before[edge].min(heaps.len()));
        let first_distant = tally.within_reach.clamp(start, end);
        &heaps[if is_distant { first_distant..end } else { start..first_distant }]
    }

    /// Whether any heap in `quarter` could have a window that is distant, or one that is not.
    pub fn has_heaps(&self, quarter: usize, is_distant: bool) -> bool {
        let heaps = self.quarter(quarter);
        if is_distant { heaps.end > self.reach } else { heaps.start < self.reach }
    }

    /// No heap from here on has `value`.
    pub fn end(&self, value: usize) -> usize {
        let end = |class: Class| match self.heaps(class) {
            heaps if heaps.len() < self.tallies[class.index()].count() => self.len,
            heaps => heaps.last().map_or(0, |last| last + 1),
        };
        Class::both(value).map(end).into_iter().fold(0, usize::max)
    }

    /// What it costs to keep a window for each heap of `class`, in windows.
    pub fn cost(&self, class: Class) -> u64 {
        let tally = &self.tallies[class.index()];
        if tally.noted.len() < tally.count() {
            return TOO_MANY;
        }
        // A class that is still alive will gain more heaps during the stage.
        let to_come = 2 * tally.count_in(LATEST_QUARTER);
        let near = tally.within_reach + if 2 * self.reach > 3 * self.len { to_come } else { 0 };
        (near + DISTANT_COST * (tally.count() + to_come - near)) as u64
    }

    /// The share of the heaps of its parity in `quarter` that are in `class`.
    #[inline]
    pub fn frequency(&self, class: Class, quarter: usize) -> f64 {
        (2 * QUARTERS * self.tallies[class.index()].count_in(quarter)) as f64 / self.len as f64
    }

    /// The share of the latest heaps that have `value`.
    pub fn share(&self, value: usize) -> f64 {
        let [even, odd] = Class::both(value).map(|class| self.frequency(class, LATEST_QUARTER));
        (even + odd) / 2.0
    }

    /// The values below `values`, those of the most of the latest heaps first.
    pub fn by_share(&self, values: usize) -> Vec<usize> {
        let mut sorted: Vec<_> = (0..values).collect();
        sorted.arrange_by(|&a, &b| self.share(b).total_cmp(&self.share(a)));
        sorted
    }
}
