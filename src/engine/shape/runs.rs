//! A set of integers, kept as its maximal runs.

use crate::base::ranges::len_of;
use std::ops::RangeInclusive;

/// Ascending, non-empty and apart. A run that ends at `i64::MAX` stands for one with no end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Runs(Vec<RangeInclusive<i64>>);

impl FromIterator<RangeInclusive<i64>> for Runs {
    fn from_iter<T: IntoIterator<Item = RangeInclusive<i64>>>(ranges: T) -> Self {
        let mut runs: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        runs.sort_unstable_by_key(|run| *run.start());
        runs.dedup_by(|next, kept| {
            let touches = *next.start() <= kept.end().saturating_add(1);
            if touches {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            touches
        });
        Self(runs)
    }
}

impl From<RangeInclusive<i64>> for Runs {
    fn from(range: RangeInclusive<i64>) -> Self {
        Self::from_iter([range])
    }
}

impl Runs {
    pub fn runs(&self) -> &[RangeInclusive<i64>] {
        &self.0
    }

    pub fn members(&self) -> impl Iterator<Item = i64> {
        self.0.iter().cloned().flatten()
    }

    pub fn least(&self) -> Option<i64> {
        self.0.first().map(|run| *run.start())
    }

    pub fn greatest(&self) -> Option<i64> {
        self.0.last().map(|run| *run.end())
    }

    pub fn is_endless(&self) -> bool {
        self.greatest() == Some(i64::MAX)
    }

    pub fn contains(&self, x: i64) -> bool {
        self.0.get(self.0.partition_point(|run| *run.end() < x)).is_some_and(|run| run.contains(&x))
    }

    pub fn union(&self, other: &Self) -> Self {
        self.0.iter().chain(&other.0).cloned().collect()
    }

    pub fn except(&self, other: &Self) -> Self {
        self.complement().union(other).complement()
    }

    pub fn within(&self, range: RangeInclusive<i64>) -> Self {
        self.0
            .iter()
            .map(|run| *run.start().max(range.start())..=*run.end().min(range.end()))
            .collect()
    }

    /// Each member plus `by`. Ends that stand for no end stay so.
    pub fn shifted(&self, by: i64) -> Self {
        let moved = |end: i64| {
            if end == i64::MIN || end == i64::MAX { end } else { end.saturating_add(by) }
        };
        self.0.iter().map(|run| moved(*run.start())..=moved(*run.end())).collect()
    }

    /// How many members there are. Saturates.
    pub fn count(&self) -> usize {
        self.0.iter().map(len_of).fold(0, usize::saturating_add)
    }

    pub fn complement(&self) -> Self {
        let starts = std::iter::once(Some(i64::MIN))
            .chain(self.0.iter().map(|run| run.end().checked_add(1)));
        let ends = self.0.iter().map(|run| run.start().checked_sub(1)).chain([Some(i64::MAX)]);
        starts.zip(ends).filter_map(|(start, end)| Some(start?..=end?)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_merge_and_split() {
        let set: Runs = [5..=6, 1..=2, 3..=3, 9..=i64::MAX].into_iter().collect();
        assert_eq!(set.runs(), [1..=3, 5..=6, 9..=i64::MAX]);
        assert_eq!(set.except(&(2..=10).into()).runs(), [1..=1, 11..=i64::MAX]);
        assert_eq!(set.within(3..=5).runs(), [3..=3, 5..=5]);
        assert!(set.contains(6) && !set.contains(4) && set.is_endless());
    }
}
