//! Splits into pairwise different heaps, as a knapsack: each heap in turn may join any split into
//! smaller ones.
//!
//! That also yields totals that are still to come. They are kept up to a horizon, and the work
//! starts again when the table passes it.

use super::{Top, unite, words_for, xor_places};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::values::Values;
use crate::engine::heap::splits::SetsByTotal;
use crate::engine::shape::Runs;

#[derive(Default)]
pub(super) struct Distinct {
    parts: Runs,
    least_part: usize,
    top: Top,
    /// Totals below this are kept.
    horizon: usize,
    /// The length of a set.
    words: usize,
    /// By number of parts from 0, then by word of the set, then by total.
    sets: MeteredVec<u64>,
    /// The next heap to offer.
    next_heap: usize,
    /// The splits that the offered heap joins: by word, then by total.
    joined: MeteredVec<u64>,
    set: MeteredVec<u64>,
}

impl Distinct {
    pub fn new(parts: Runs, least_part: usize) -> Self {
        Self { parts, least_part, ..Self::default() }
    }

    fn start_again(&mut self, total: usize, values: &Values, budget: &Budget) -> Result<()> {
        self.horizon = total + total / 2 + 64;
        self.words = words_for((0..total).fold(0, |bits, heap| bits | values.at(heap)));
        let possible = (2 * self.horizon).isqrt().min(self.horizon / self.least_part);
        let within_reach = self.parts.within(0..=possible as i64);
        self.top = Top::of(&within_reach, possible);
        self.next_heap = self.least_part;

        let layer = self.words.saturating_mul(self.horizon);
        self.sets.clear();
        self.sets.resize(layer.saturating_mul(self.top.parts + 1), 0, budget)?;
        self.joined.resize(layer, 0, budget)?;
        self.set.resize(self.words, 0, budget)?;
        // No parts add up to 0, and have the value 0.
        self.sets[0] = 1;
        Ok(())
    }

    fn start_of(&self, parts: usize, word: usize) -> usize {
        (parts * self.words + word) * self.horizon
    }

    fn offer(&mut self, heap: usize, value: u64, budget: &Budget) -> Result<()> {
        // The most parts first, so that the heap joins no split twice.
        for parts in (1..=self.top.parts).rev() {
            let or_more = self.top == Top { parts, or_more: true };
            let room = self.horizon - heap;
            let totals =
                if or_more { room } else { room.min((parts - 1).saturating_mul(heap) + 1) };
            budget.tick((totals * self.words / 4 + 1) as u64)?;
            for word in 0..self.words {
                let (fewer, same) = (self.start_of(parts - 1, word), self.start_of(parts, word));
                let joined = &mut self.joined[word * totals..][..totals];
                joined.copy_from_slice(&self.sets[fewer..][..totals]);
                if or_more {
                    unite(joined, &self.sets[same..]);
                }
                xor_places(joined, value % 64);
            }
            for word in 0..self.words {
                let start = self.start_of(parts, word ^ (value / 64) as usize) + heap;
                unite(&mut self.sets[start..], &self.joined[word * totals..][..totals]);
            }
        }
        Ok(())
    }
}

impl SetsByTotal for Distinct {
    fn set_of(&mut self, total: usize, values: &Values, budget: &Budget) -> Result<&[u64]> {
        let fits = |heap| words_for(values.at(heap)) <= self.words;
        if total >= self.horizon || !(self.next_heap..total).all(fits) {
            self.start_again(total, values, budget)?;
        }
        while self.next_heap < total {
            self.offer(self.next_heap, values.at(self.next_heap), budget)?;
            self.next_heap += 1;
        }
        self.set.fill(0);
        for parts in (2..=self.top.parts).filter(|&parts| self.parts.contains(parts as i64)) {
            for word in 0..self.words {
                self.set[word] |= self.sets[self.start_of(parts, word) + total];
            }
        }
        Ok(&self.set)
    }

    fn describe(&self) -> String {
        "splits into many different heaps, built up heap by heap".to_owned()
    }
}
