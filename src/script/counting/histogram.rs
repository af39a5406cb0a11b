//! How many states have each value.

use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::base::number::saturating_usize;
use crate::base::value_run::ValueRun;
use crate::language::eval::List;

/// Values below this are counted in a table.
const SMALL: u64 = 1 << 21;
/// A run of larger values is kept whole from this length on.
const LONG: u64 = 1 << 8;

#[derive(Default)]
pub(super) struct Histogram {
    /// By value.
    pub small: MeteredVec<i64>,
    /// Values and their counts. A value may come more than once.
    pub large: MeteredVec<(u64, i64)>,
    pub long: MeteredVec<ValueRun>,
    /// The number of states, which no count exceeds.
    pub total: i64,
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, run: ValueRun, budget: &Budget) -> Result<()> {
        let states = run.len.checked_mul(run.times);
        self.total = (states.and_then(|states| self.total.checked_add_unsigned(states)))
            .ok_or_else(|| Error::overflow().note("there are too many states to count"))?;
        match run.len >= LONG && run.last() >= SMALL {
            true => self.long.push(run, budget),
            false => self.spread(run, SMALL, budget),
        }
    }

    /// Counts the values of a run one by one, in the table if they are below `small`.
    #[inline]
    fn spread(&mut self, run: ValueRun, small: u64, budget: &Budget) -> Result<()> {
        budget.tick(run.len / 8)?;
        if run.last() >= small {
            self.large.reserve(saturating_usize(run.len), budget)?;
            return run.values().try_for_each(|it| self.large.push((it, run.times as i64), budget));
        }
        let len = saturating_usize(run.last() + 1);
        if len > self.small.len() {
            self.small.resize(len, 0, budget)?;
        }
        run.values().for_each(|value| self.small[value as usize] += run.times as i64);
        Ok(())
    }

    pub fn spread_long_runs(&mut self, budget: &Budget) -> Result<()> {
        std::mem::take(&mut self.long)
            .iter()
            .try_for_each(|&run| self.spread(run, u64::MAX, budget))
    }

    /// It ends with the largest value that a state has.
    pub fn into_list(mut self, budget: &Budget) -> Result<List> {
        let large = std::mem::take(&mut self.large);
        let mut large = large.iter().map(|&(value, times)| ValueRun::of(value, times as u64));
        (large.try_for_each(|run| self.spread(run, u64::MAX, budget)))
            .and_then(|()| self.spread_long_runs(budget))
            .map_err(|error| {
                error.note("the list has an element for each value up to the largest")
            })?;
        List::of_ints(&self.small, budget)
    }
}
