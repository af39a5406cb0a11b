//! The ways to split a heap into a given number of non-empty heaps.

use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::number::saturating_usize;

/// Yields ascending lists, in lexicographic order.
pub(super) struct Partitions {
    parts: MeteredVec<i64>,
    /// The least step from one part to the next: 1 if they must be unequal.
    gap: i64,
    started: bool,
}

impl Partitions {
    pub fn new(total: i64, count: i64, unequal: bool, budget: &Budget) -> Result<Self> {
        let mut partitions =
            Self { parts: MeteredVec::default(), gap: unequal.into(), started: false };
        if count > 0 && partitions.least_sum(1, count) <= total.into() {
            partitions.parts.resize(saturating_usize(count), 0, budget)?;
            partitions.fill(0, 1, total);
        }
        Ok(partitions)
    }

    pub fn next(&mut self) -> Option<&[i64]> {
        let mut rest = *self.parts.last()?;
        if !std::mem::replace(&mut self.started, true) {
            return Some(&self.parts);
        }
        // Raise the last part that can be, and make those after it as small as they can be.
        for index in (0..self.parts.len() - 1).rev() {
            rest += self.parts[index];
            let raised = self.parts[index] + 1;
            if self.least_sum(raised, (self.parts.len() - index) as i64) <= rest.into() {
                self.fill(index, raised, rest);
                return Some(&self.parts);
            }
        }
        None
    }

    fn least_sum(&self, first: i64, count: i64) -> i128 {
        let count = i128::from(count);
        count * i128::from(first) + i128::from(self.gap) * (count * (count - 1) / 2)
    }

    /// Makes the parts from `start` on add up to `total`, with all the slack in the last.
    fn fill(&mut self, start: usize, mut part: i64, mut total: i64) {
        let last = self.parts.len() - 1;
        for slot in &mut self.parts[start..last] {
            *slot = part;
            total -= part;
            part += self.gap;
        }
        self.parts[last] = total;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(total: i64, count: i64, unequal: bool) -> Vec<Vec<i64>> {
        let mut partitions = Partitions::new(total, count, unequal, &Budget::default()).unwrap();
        std::iter::from_fn(|| partitions.next().map(<[i64]>::to_vec)).collect()
    }

    #[test]
    fn every_partition_comes_once() {
        assert_eq!(all(7, 3, false), [[1, 1, 5], [1, 2, 4], [1, 3, 3], [2, 2, 3]]);
        assert_eq!(all(9, 3, true), [[1, 2, 6], [1, 3, 5], [2, 3, 4]]);
        assert_eq!((1..=20).map(|count| all(20, count, false).len()).sum::<usize>(), 627);
        assert!(all(5, 3, true).is_empty());
    }
}
