//! The values of one family of splits into two, for games that the kernel does not suit.
//!
//! With few amounts, each value that is asked about is searched for in vectors, which is quick
//! both for values that many splits have and for the one or two that none has. With many amounts,
//! each total's splits are marked once and for all.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::across::{AcrossAmounts, SetsByTotal};
use super::moves::listed;
use super::scan::{Lane, find_part};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::values::{Values, Width, with_row};
use crate::engine::heap::OptionValues;
use crate::engine::shape::Amounts;
use crate::language::eval::World;

const MOST_SEARCHED_AMOUNTS: usize = 4;
/// Once searching has cost more than marking, this many heaps are marked before it is tried again.
const HEAPS_BETWEEN_TRIALS: usize = 32;

/// For the splits into two heaps of at least `least_part`, which is positive, after any of `amounts`.
pub(crate) fn option_values(
    level: Level,
    amounts: &Amounts,
    least_part: usize,
    unequal: bool,
) -> Box<dyn OptionValues> {
    let pairs = Pairs::new(least_part, unequal);
    match listed(amounts, MOST_SEARCHED_AMOUNTS) {
        Some(amounts) => Box::new(ValueSearch {
            level,
            amounts,
            pairs,
            work: 0,
            heaps_to_mark: 0,
            is_marked: false,
        }),
        None => Box::new(AcrossAmounts::new(amounts, pairs)),
    }
}

/// Marks the values of splits into two, one by one.
pub(crate) struct Pairs {
    least_part: usize,
    unequal: bool,
    /// By value: 1 if it is marked. Its length is a power of two above the first `surveyed` values.
    seen: MeteredVec<u8>,
    surveyed: usize,
    set: MeteredVec<u64>,
}

impl Pairs {
    pub fn new(least_part: usize, unequal: bool) -> Self {
        let (seen, set) = Default::default();
        Self { least_part, unequal, seen, surveyed: 0, set }
    }

    fn smaller_parts(&self, total: usize) -> Range<usize> {
        self.least_part..if self.unequal { total.div_ceil(2) } else { total / 2 + 1 }
    }

    fn make_room(&mut self, values: &Values, budget: &Budget) -> Result<()> {
        let bits = (self.surveyed..values.len()).fold(63, |bits, heap| bits | values.at(heap));
        self.surveyed = values.len();
        let len = usize::try_from(bits)
            .ok()
            .and_then(|bits| bits.checked_add(1)?.checked_next_power_of_two());
        self.seen.resize(len.unwrap_or(usize::MAX).max(self.seen.len()), 0, budget)
    }

    fn mark<T: Width>(&mut self, row: &[T], total: usize) {
        let (parts, seen) = (self.smaller_parts(total), &mut self.seen[..]);
        if parts.is_empty() {
            return;
        }
        // The xors are found in vectors, which leaves only the stores to be done one by one.
        let (blocks, rest) = row[parts.clone()].as_chunks::<16>();
        let (_, larger) = row[..=total - parts.start].as_rchunks::<16>();
        for (a, b) in blocks.iter().zip(larger.iter().rev()) {
            let xors: [u32; 16] =
                std::array::from_fn(|at| (a[at].wide() ^ b[15 - at].wide()) as u32);
            std::hint::black_box(&xors).iter().for_each(|&value| seen[value as usize] = 1);
        }
        for part in parts.end - rest.len()..parts.end {
            seen[(row[part].wide() ^ row[total - part].wide()) as usize] = 1;
        }
    }
}

impl SetsByTotal for Pairs {
    fn set_of(&mut self, total: usize, values: &Values, budget: &Budget) -> Result<&[u64]> {
        self.make_room(values, budget)?;
        budget.tick((total / 8 + self.seen.len() / 64) as u64)?;
        self.seen.fill(0);
        with_row!(values, row => self.mark(row, total));
        self.set.resize(self.seen.len() / 64, 0, budget)?;
        for (word, flags) in self.set.iter_mut().zip(self.seen.as_chunks::<64>().0) {
            *word =
                u64::from_le_bytes(std::array::from_fn(|byte| packed(&flags.as_chunks().0[byte])));
        }
        Ok(&self.set)
    }

    fn describe(&self) -> String {
        "splits into two, with the values of each total found once".to_owned()
    }
}

/// A bit for each byte that is 1. The product gathers them in its top byte.
fn packed(flags: &[u8; 8]) -> u8 {
    (u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

struct ValueSearch {
    level: Level,
    amounts: Vec<usize>,
    pairs: Pairs,
    /// What searching has cost for this heap, in splits that could have been marked instead.
    work: usize,
    heaps_to_mark: usize,
    /// Whether `pairs` has marked all splits of this heap.
    is_marked: bool,
}

impl ValueSearch {
    /// Searches for each value from `from` on, while that is the cheaper way. Gives the first that
    /// is absent, or else the first that is still in doubt.
    #[inline(always)]
    fn search<S: Simd, T: Lane>(&mut self, simd: S, row: &[T], from: u64) -> Result<u64, u64> {
        let mut target = from;
        while self.heaps_to_mark == 0 {
            if !self.is_reached(simd, row, target) {
                return Ok(target);
            }
            target += 1;
        }
        Err(target)
    }

    #[inline(always)]
    fn is_reached<S: Simd, T: Lane>(&mut self, simd: S, row: &[T], target: u64) -> bool {
        let mut is_reached = false;
        for total in self.amounts.iter().filter_map(|&amount| row.len().checked_sub(amount)) {
            let parts = self.pairs.smaller_parts(total);
            let found = find_part(simd, row, total, parts.clone(), parts.end, target);
            self.work += 16 + 2 * found.unwrap_or(parts.end).saturating_sub(parts.start) / T::LANES;
            if found.is_some() {
                is_reached = true;
                break;
            }
        }
        if self.work > self.amounts.len() * row.len() / 2 {
            self.heaps_to_mark = HEAPS_BETWEEN_TRIALS;
        }
        is_reached
    }

    fn least_unmarked(&mut self, from: u64, values: &Values) -> u64 {
        if !std::mem::replace(&mut self.is_marked, true) {
            self.pairs.seen.fill(0);
            for total in self.amounts.iter().filter_map(|&amount| values.len().checked_sub(amount))
            {
                with_row!(values, row => self.pairs.mark(row, total));
            }
        }
        let rest = usize::try_from(from).ok().and_then(|from| self.pairs.seen.get(from..));
        from + rest.unwrap_or_default().iter().take_while(|&&seen| seen == 1).count() as u64
    }
}

impl OptionValues for ValueSearch {
    fn advance(&mut self, values: &Values, world: &World) -> Result<()> {
        let marked = if self.is_marked { self.amounts.len() * values.len() / 2 } else { 0 };
        world.budget().tick(((self.work + marked) / 4 + 1) as u64)?;
        (self.work, self.is_marked) = (0, false);
        self.heaps_to_mark = self.heaps_to_mark.saturating_sub(1);
        self.pairs.make_room(values, world.budget())
    }

    fn least_absent(&mut self, from: u64, values: &Values) -> u64 {
        with_row!(values, row => dispatch!(self.level, simd => self.search(simd, row, from)))
            .unwrap_or_else(|in_doubt| self.least_unmarked(in_doubt, values))
    }

    fn describe(&self) -> String {
        "splits into two, searched in vectors for each value that is in doubt".to_owned()
    }
}
