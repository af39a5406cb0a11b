//! Finds repetition at the end of a row, in linear time and with no extra memory.
//!
//! Every question here comes down to one: where did the row's tail last occur before?

use std::ops::Range;

use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::base::values::{Values, Width, with_row};

/// Items that are compared or hashed between two ticks of the budget.
const CHUNK: usize = 1 << 12;
/// One step of the budget stands for this many items.
const ITEMS_PER_STEP: usize = 8;

/// From the index `start` on, each item is `saltus` less than the one `period` later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cycle {
    pub start: usize,
    pub period: usize,
    pub saltus: u64,
}

impl Cycle {
    /// The item at any index, given those up to the end of the first round.
    #[inline]
    pub fn at(self, values: &Values, index: u64) -> u64 {
        let Some(past) = index.checked_sub(self.start as u64) else {
            return values.at(index as usize);
        };
        let (rounds, phase) = (past / self.period as u64, past % self.period as u64);
        values.at(self.start + phase as usize) + rounds * self.saltus
    }

    /// The least cycle in which the items are zero and not zero, given that this one goes on for ever.
    pub fn of_outcomes(self, values: &Values, first: usize, budget: &Budget) -> Result<Self> {
        let outcome = |index: usize| self.at(values, index as u64).min(1);
        // With a saltus, no zero comes after the first round.
        let start = if self.saltus > 0 { self.start + self.period } else { self.start };
        let round = start + self.period..start + 2 * self.period;
        let period = last_occurrence(outcome, round, start, budget)?.unwrap_or(self.period);
        let start = extend_back(|at| outcome(at) == outcome(at + period), start, first, budget)?;
        Ok(Self { start, period, saltus: 0 })
    }
}

/// Some of a row of values, or of the outcomes that they stand for.
#[derive(Clone, Copy)]
pub(crate) struct Prefix<'a> {
    pub values: &'a Values,
    /// The first index that counts.
    pub first: usize,
    pub len: usize,
    /// Whether all values but zero count as the same.
    pub as_outcomes: bool,
}

impl Prefix<'_> {
    fn cap(self) -> u64 {
        if self.as_outcomes { 1 } else { u64::MAX }
    }

    /// The least period with which the items from `tail` on repeat those from `floor` or later.
    pub fn repeats(self, tail: usize, floor: usize, budget: &Budget) -> Result<Option<Cycle>> {
        let cap = self.cap();
        let period = with_row!(self.values, row => {
            last_occurrence(|at| row[at].wide().min(cap), tail..self.len, floor, budget)?
        });
        period.map(|period| self.cycle(tail - period, period, 0, budget)).transpose()
    }

    /// Like [`Prefix::repeats`], where the items may have risen by a constant. They are values.
    pub fn rises(self, tail: usize, floor: usize, budget: &Budget) -> Result<Option<Cycle>> {
        let period = with_row!(self.values, row => {
            let rise = |at: usize| row[at + 1].wide().wrapping_sub(row[at].wide());
            last_occurrence(rise, tail..self.len - 1, floor, budget)?
        });
        let Some(period) = period else { return Ok(None) };
        let saltus = self.values.at(tail).checked_sub(self.values.at(tail - period));
        saltus.map(|saltus| self.cycle(tail - period, period, saltus, budget)).transpose()
    }

    /// The least period that fills the last half of the row, three times over or more.
    ///
    /// Such a period makes the last third of the row occur earlier. So does no shorter period unless
    /// it holds just as long, by Fine and Wilf's lemma, so only the nearest occurrence need be tried.
    pub fn observe(self, may_rise: bool, budget: &Budget) -> Result<Option<Cycle>> {
        let count = self.len.saturating_sub(self.first);
        if count < 3 {
            return Ok(None);
        }
        let tail = self.len - count.div_ceil(3);
        let floor = tail - count / 3;
        let cycle = match may_rise {
            true => self.rises(tail, floor, budget)?,
            false => self.repeats(tail, floor, budget)?,
        };
        Ok(cycle.filter(|cycle| self.len - cycle.start >= count.div_ceil(2).max(3 * cycle.period)))
    }

    /// The cycle that is known to hold from `start`, taken back as far as it goes.
    fn cycle(self, start: usize, period: usize, saltus: u64, budget: &Budget) -> Result<Cycle> {
        let cap = self.cap();
        let start = with_row!(self.values, row => {
            let item = |at: usize| row[at].wide().min(cap);
            let holds = |at| item(at + period).checked_sub(item(at)) == Some(saltus);
            extend_back(holds, start, self.first, budget)?
        });
        Ok(Cycle { start, period, saltus })
    }
}

/// The least index, down to `first`, from which `holds` is true all the way to `start`.
fn extend_back(
    holds: impl Fn(usize) -> bool,
    start: usize,
    first: usize,
    budget: &Budget,
) -> Result<usize> {
    for chunk in chunks_back(first..start) {
        charge(&chunk, budget)?;
        if let Some(broken) = chunk.rev().find(|&at| !holds(at)) {
            return Ok(broken + 1);
        }
    }
    Ok(first)
}

/// The least positive shift at which the items of `tail` occur earlier, starting no sooner than
/// `floor`. This is Karp and Rabin's search: a rolling hash proposes, and the items decide.
fn last_occurrence(
    item: impl Fn(usize) -> u64,
    tail: Range<usize>,
    floor: usize,
    budget: &Budget,
) -> Result<Option<usize>> {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    if tail.start <= floor {
        return Ok(None);
    }
    let (mut wanted, mut weight_beyond) = (0u64, 1u64);
    for chunk in chunks_back(tail.clone()) {
        charge(&chunk, budget)?;
        for at in chunk.rev() {
            wanted = wanted.wrapping_mul(BASE).wrapping_add(item(at));
            weight_beyond = weight_beyond.wrapping_mul(BASE);
        }
    }
    let (mut hash, len) = (wanted, tail.len());
    for chunk in chunks_back(floor..tail.start) {
        charge(&chunk, budget)?;
        for at in chunk.rev() {
            let change = item(at).wrapping_sub(item(at + len).wrapping_mul(weight_beyond));
            hash = hash.wrapping_mul(BASE).wrapping_add(change);
            if hash == wanted {
                let shift = tail.start - at;
                let agrees = |at| item(at) == item(at - shift);
                if extend_back(agrees, tail.end, tail.start, budget)? == tail.start {
                    return Ok(Some(shift));
                }
            }
        }
    }
    Ok(None)
}

fn chunks_back(range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let end = range.end;
    range.step_by(CHUNK).rev().map(move |start| start..end.min(start + CHUNK))
}

fn charge(chunk: &Range<usize>, budget: &Budget) -> Result<()> {
    budget.tick(chunk.len().div_ceil(ITEMS_PER_STEP) as u64)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn observed(items: &[u64]) -> Option<Cycle> {
        let (mut values, budget) = (Values::default(), Budget::default());
        items.iter().for_each(|&item| values.push(item, &budget).unwrap());
        let row = Prefix { values: &values, first: 0, len: items.len(), as_outcomes: false };
        row.observe(true, &budget).unwrap()
    }

    fn observed_by_definition(items: &[u64]) -> Option<Cycle> {
        let len = items.len();
        (1..=len / 3).find_map(|period| {
            let saltus = items[len - 1].checked_sub(items[len - 1 - period])?;
            let broken = (0..len - period).rfind(|&at| items[at + period] != items[at] + saltus);
            let start = broken.map_or(0, |at| at + 1);
            let fills = 2 * (len - start) >= len && len - start >= 3 * period;
            fills.then_some(Cycle { start, period, saltus })
        })
    }

    proptest! {
        #![proptest_config(crate::testing::cases(5000))]

        #[test]
        fn the_least_period_is_observed(
            mut items in prop::collection::vec(0u64..2, 0..14),
            round in prop::collection::vec(0u64..2, 1..8),
            saltus in 0u64..2,
            len in 0usize..30,
        ) {
            items.extend((0..len).map(|at| round[at % round.len()] + saltus * (at / round.len()) as u64));
            prop_assert_eq!(observed(&items), observed_by_definition(&items));
        }
    }

    /// Blocks of this sequence are known to collide under any hash of this kind.
    #[test]
    fn the_thue_morse_sequence_has_no_period() {
        let items: Vec<u64> = (0..3u32 << 12).map(|at| u64::from(at.count_ones() % 2)).collect();
        assert_eq!(observed(&items), None);
    }
}
