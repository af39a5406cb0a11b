//! The moves of a game in the form that the kernel needs, and the value of a heap by definition.

use std::ops::Range;

use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::values::Width;
use crate::engine::shape::{Amounts, HeapShape, Kind};

/// Beyond these, the work for each amount outweighs the splits, and other kernels do better.
const MOST_SPLIT_AMOUNTS: usize = 256;
const MOST_SINGLE_MOVES: usize = 1024;

/// Every split into different parts of at least `least_part` is in `amounts`. The few moves that
/// remain are listed one by one.
#[derive(Debug)]
pub(super) struct Moves {
    /// What a split may take. Ascending, and not empty.
    pub amounts: Vec<usize>,
    pub least_part: usize,
    pub singles: Vec<Single>,
    /// From here on, every heap has the same moves but for its size.
    pub settled_from: usize,
}

/// One move, which every heap from `first_heap` on has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Single {
    pub leaves: Leaves,
    pub first_heap: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Leaves {
    /// The heap that is `lag` smaller.
    One { lag: usize },
    /// That, and a part below `least_part`, which only some rules allow.
    Two { lag: usize, part: usize },
    /// Two equal heaps, if what is left after `amount` is even.
    Halves { amount: usize },
}

impl Single {
    /// Its value from the heap `row.len()`, if that heap has it.
    #[inline(always)]
    pub fn value<T: Width>(self, row: &[T]) -> Option<u64> {
        let heap = row.len();
        match self.leaves {
            _ if heap < self.first_heap => None,
            Leaves::One { lag } => Some(row[heap - lag].wide()),
            Leaves::Two { lag, part } => Some(row[heap - lag].wide() ^ row[part].wide()),
            Leaves::Halves { amount } => (heap - amount).is_multiple_of(2).then_some(0),
        }
    }
}

impl Moves {
    /// `None` unless the shape has splits into two, and besides them only takes, all by few amounts.
    pub fn of(shape: &HeapShape) -> Option<Self> {
        let (mut splits, mut singles) = (Vec::new(), Vec::new());
        let mut add = |leaves, first_heap| singles.push(Single { leaves, first_heap });
        for family in &shape.families {
            match &family.kind {
                Kind::Take { amounts, least } => {
                    for lag in listed(amounts, MOST_SINGLE_MOVES)? {
                        add(Leaves::One { lag }, lag + size(*least)?);
                    }
                }
                Kind::Split { amounts, parts, least_part, unequal } if parts.runs() == [2..=2] => {
                    let least_part = size(*least_part).filter(|&least| least > 0)?;
                    for amount in listed(amounts, MOST_SPLIT_AMOUNTS)? {
                        splits.push((amount, least_part));
                        if !unequal {
                            add(Leaves::Halves { amount }, amount + 2 * least_part);
                        }
                    }
                }
                _ => return None,
            }
        }
        splits.arrange();
        splits.dedup_by_key(|&mut (amount, _)| amount);
        let least_part = splits.iter().map(|&(_, least_part)| least_part).max()?;
        let small_parts = splits
            .iter()
            .flat_map(|&(amount, least)| (least..least_part).map(move |part| (amount, part)));
        for (amount, part) in small_parts.take(MOST_SINGLE_MOVES + 1) {
            add(Leaves::Two { lag: amount + part, part }, amount + 2 * part + 1);
        }
        singles.arrange();
        singles.dedup_by_key(|single| single.leaves);

        let amounts: Vec<_> = splits.iter().map(|&(amount, _)| amount).collect();
        let first_heaps = singles.iter().map(|single| single.first_heap);
        let first_split = amounts.last()? + 2 * least_part + 1;
        let settled_from = first_heaps.chain([size(shape.settled_from)?, first_split]).max()?;
        let few = amounts.len() <= MOST_SPLIT_AMOUNTS && singles.len() <= MOST_SINGLE_MOVES;
        few.then_some(Self { amounts, least_part, singles, settled_from })
    }

    pub fn most_amount(&self) -> usize {
        self.amounts[self.amounts.len() - 1]
    }

    /// The sums of the two parts that `heap` may be split into.
    #[inline]
    pub fn totals(&self, heap: usize) -> impl Iterator<Item = usize> {
        self.amounts.iter().map_while(move |&amount| heap.checked_sub(amount))
    }

    /// The smaller parts of the splits of `total`.
    #[inline]
    pub fn smaller_parts(&self, total: usize) -> Range<usize> {
        self.least_part..total.div_ceil(2)
    }

    /// The value of the heap `row.len()`, from all its moves. No value so far is above `largest`.
    pub fn value_by_definition<T: Width>(
        &self,
        row: &[T],
        largest: u64,
        seen: &mut MeteredVec<bool>,
        budget: &Budget,
    ) -> Result<u64> {
        let most_moves = (self.amounts.len() * (row.len() / 2) + self.singles.len()) as u64;
        budget.tick(most_moves / 4 + 1)?;
        let most = most_moves.min(largest.saturating_mul(2).saturating_add(1));
        seen.clear();
        seen.resize(most as usize + 2, false, budget)?;
        let seen = &mut seen[..];
        let ignored = seen.len() as u64 - 1;
        let mut mark = |value: u64| seen[value.min(ignored) as usize] = true;
        self.singles.iter().filter_map(|single| single.value(row)).for_each(&mut mark);
        for total in self.totals(row.len()) {
            let parts = self.smaller_parts(total);
            if !parts.is_empty() {
                let larger = row[..=total - parts.start].iter().rev();
                row[parts].iter().zip(larger).for_each(|(a, b)| mark(a.wide() ^ b.wide()));
            }
        }
        Ok(seen.iter().take_while(|&&seen| seen).count() as u64)
    }
}

/// A size small enough that sums of a few cannot overflow.
fn size(number: i64) -> Option<usize> {
    usize::try_from(number).ok().filter(|&size| size <= usize::MAX / 16)
}

/// The amounts, if there are at most `most`.
pub(super) fn listed(amounts: &Amounts, most: usize) -> Option<Vec<usize>> {
    match amounts {
        Amounts::Runs(runs) if !runs.is_endless() && runs.members().nth(most).is_none() => {
            runs.members().map(size).collect()
        }
        _ => None,
    }
}
