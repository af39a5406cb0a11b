//! What a proof gives: the value of every heap, and the heaps that have a given value.

use std::ops::RangeInclusive;

use super::theorems::takes;
use super::{Cycle, Repetition, Theorem};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::ranges::len_of;
use crate::base::table::Measure;
use crate::base::value_run::ValueRun;
use crate::base::values::Values;
use crate::engine::shape::{HeapShape, Runs};

/// A game that takes any amount from `fewest` to some greatest, or with no greatest as Nim does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interval {
    pub lowest: i64,
    pub fewest: u64,
    /// The two ends added up. With no greatest amount, it is more than any heap.
    pub round: u64,
}

impl Interval {
    pub const THEOREM: &str = "interval theorem";

    pub fn of(shape: &HeapShape) -> Option<Self> {
        let (mut all, lowest) = (Runs::default(), shape.lowest);
        for (amounts, least) in takes(shape).filter(|_| shape.settled_from == lowest)? {
            all = (least == lowest).then(|| all.union(amounts))?;
        }
        let [amounts] = all.runs() else { return None };
        let fewest = *amounts.start() as u64;
        let round = if all.is_endless() { u64::MAX } else { fewest + *amounts.end() as u64 };
        Some(Self { lowest, fewest, round })
    }

    #[inline]
    fn value(self, heap: i64) -> u64 {
        (heap - self.lowest) as u64 % self.round / self.fewest
    }

    pub fn repetition(self, measure: Measure) -> Repetition {
        let (skipped, period, saltus) = match self.round {
            u64::MAX if measure == Measure::Outcome => (self.fewest, 1, 0),
            u64::MAX => (0, self.fewest, 1),
            round => (0, round, 0),
        };
        Repetition { preperiod: self.lowest.saturating_add_unsigned(skipped), period, saltus }
    }

    fn runs(self, heaps: &RangeInclusive<i64>) -> impl Iterator<Item = ValueRun> {
        let Self { lowest, fewest, round } = self;
        let (from, to) = (heaps.start().abs_diff(lowest), heaps.end().abs_diff(lowest) + 1);
        // What is left of the first round, the whole ones, and the start of the last.
        let stretches = match to / round - from / round {
            0 => [(from % round, to % round, 1), (0, 0, 0), (0, 0, 0)],
            begun => [(from % round, round, 1), (0, round, begun - 1), (0, to % round, 1)],
        };
        let runs = stretches.into_iter().flat_map(move |(from, to, times)| {
            let first_end = to.min(from.div_ceil(fewest).saturating_mul(fewest));
            let (first, last_start) = (first_end / fewest, first_end.max(to - to % fewest));
            let len = (last_start - first_end) / fewest;
            [
                ValueRun::of(from / fewest, (first_end - from) * times),
                ValueRun { first, step: 1, len, times: fewest * times },
                ValueRun::of(to / fewest, (to - last_start) * times),
            ]
        });
        runs.filter(|run| run.len > 0 && run.times > 0)
    }

    /// One block for each round that `heaps` meets.
    fn blocks(
        self,
        value: u64,
        heaps: &RangeInclusive<i64>,
    ) -> impl Iterator<Item = RangeInclusive<i64>> {
        let [lowest, fewest, round] = [self.lowest.into(), self.fewest.into(), self.round.into()];
        let [from, to]: [i128; 2] = [*heaps.start(), *heaps.end()].map(i128::from);
        let offset = i128::from(value).saturating_mul(fewest).min(round);
        ((from - lowest) / round..=(to - lowest) / round).filter_map(move |rounds: i128| {
            let base = lowest + rounds * round;
            let first = from.max(base + offset);
            let last = to.min(base + round.min(offset + fewest) - 1);
            (first <= last).then_some(first as i64..=last as i64)
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Law {
    Interval(Interval),
    /// It goes with the table that it was proved from, which is `values` below.
    Repeating(Cycle, Theorem),
}

impl Law {
    #[inline]
    pub fn value(&self, values: &Values, heap: i64) -> u64 {
        match self {
            Self::Interval(interval) => interval.value(heap),
            Self::Repeating(cycle, _) => cycle.at(values, heap as u64),
        }
    }

    pub fn block(
        &self,
        values: &Values,
        heaps: &RangeInclusive<i64>,
        budget: &Budget,
    ) -> Result<Values> {
        let (mut block, len) = (Values::default(), len_of(heaps));
        block.reserve_total(len, budget)?;
        let (start, period, saltus) = match *self {
            Self::Interval(interval) => {
                let Repetition { preperiod, period, saltus } = interval.repetition(Measure::Value);
                (preperiod, period, saltus)
            }
            Self::Repeating(cycle, _) => (cycle.start as i64, cycle.period as u64, cycle.saltus),
        };
        // Looking a period back is much faster than dividing.
        let copied_from = start.max(*heaps.start()) as u64;
        for (at, heap) in heaps.clone().enumerate() {
            let value = match (heap as u64).saturating_sub(copied_from) >= period {
                true => block.at(at - period as usize) + saltus,
                false => self.value(values, heap),
            };
            block.push(value, budget)?;
            if at % 1024 == 0 {
                budget.report("heaps", at as u64, Some(len as u64));
                budget.tick(128)?;
            }
        }
        Ok(block)
    }

    /// The values of `heaps`, in no order.
    pub fn runs(
        &self,
        values: &Values,
        heaps: &RangeInclusive<i64>,
        budget: &Budget,
    ) -> Result<MeteredVec<ValueRun>> {
        let mut runs = MeteredVec::default();
        match *self {
            Self::Interval(it) => it.runs(heaps).try_for_each(|run| runs.push(run, budget))?,
            Self::Repeating(cycle, _) => {
                let (from, to) = (*heaps.start() as u64, *heaps.end() as u64);
                let (start, period) = (from.max(cycle.start as u64), cycle.period as u64);
                for heap in from..=to.min(start + period - 1) {
                    let count = if heap < start { 1 } else { (to - heap) / period + 1 };
                    runs.push(
                        ValueRun::rising(cycle.at(values, heap), cycle.saltus, count),
                        budget,
                    )?;
                }
            }
        }
        Ok(runs)
    }

    /// Adds to `found` those of `heaps` that have this value. They are the options of one heap by
    /// one run of amounts, so unless that is endless, they are few or make one round.
    pub fn find(
        &self,
        values: &Values,
        value: u64,
        heaps: RangeInclusive<i64>,
        found: &mut MeteredVec<RangeInclusive<i64>>,
        budget: &Budget,
    ) -> Result<()> {
        let (from, to) = (*heaps.start(), *heaps.end());
        let mut scan = |first: i64, last: i64| {
            for heap in first.max(from)..=last.min(to) {
                budget.tick(1)?;
                if self.value(values, heap) == value {
                    found.push(heap..=heap, budget)?;
                }
            }
            Ok(())
        };
        match *self {
            _ if heaps.is_empty() => Ok(()),
            Self::Interval(interval) => {
                interval.blocks(value, &heaps).try_for_each(|block| found.push(block, budget))
            }
            Self::Repeating(_, Theorem::Finite { .. }) => scan(from, to),
            // Heaps more than `gap` apart have rising values, so a value lies near any place where
            // the row crosses it.
            Self::Repeating(_, Theorem::AllBut { gap, regular_from, .. }) => {
                let (gap, regular_from) = (gap as i64, regular_from as i64);
                let (mut low, mut high) = (from.max(regular_from), to);
                while low < high {
                    let middle = low + (high - low) / 2;
                    match self.value(values, middle) < value {
                        true => low = middle + 1,
                        false => high = middle,
                    }
                }
                scan(from, regular_from - 1)?;
                scan(regular_from.max(low - gap - 1), low.saturating_add(gap))
            }
        }
    }

    /// For `--verbose`.
    pub fn describe(&self) -> String {
        match self {
            Self::Interval(_) => format!("the {}, as the amounts have no gap", Interval::THEOREM),
            Self::Repeating(Cycle { start, period, saltus }, theorem) => {
                let rise =
                    if *saltus > 0 { format!(" and saltus {saltus}") } else { String::new() };
                format!("period {period}{rise} from heap {start}, by the {}", theorem.name())
            }
        }
    }
}
