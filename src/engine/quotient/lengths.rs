//! How long play can last, which tells whether a search of a position has any hope.

use super::QuotientEngine;
use super::heaps::Heap;
use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::base::ranges::index;
use crate::language::sum::Sum;

impl QuotientEngine {
    /// The most moves in a play of a sum that is covered. A component counts for 255 at the most,
    /// and a heap that is known only by a period in proportion to the last one taken in.
    pub fn longest_play(&mut self, sum: &Sum, budget: &Budget) -> Result<u64> {
        let mut total = 0u64;
        for part in sum.parts() {
            let (heap, size, size_taken) = match self.rows.get(part.game) {
                Some(row) => {
                    let heaps = row.heaps(&self.builder);
                    let taken = index(part.state[0]).min(heaps.len() - 1);
                    (heaps[taken], part.state[0] as u64, taken as u64)
                }
                None => (self.components.heap(part.game, part.state, budget)?.unwrap_or(0), 1, 1),
            };
            let length =
                u64::from(self.length_of(heap, budget)?).saturating_mul(size) / size_taken.max(1);
            total = total.saturating_add(length.saturating_mul(part.copies));
        }
        Ok(total)
    }

    fn length_of(&mut self, heap: Heap, budget: &Budget) -> Result<u8> {
        self.lengths.resize(self.lengths.len().max(1), 0, budget)?;
        for next in self.lengths.len() as Heap..=heap {
            let mut longest = 0;
            for option in self.builder.heaps.options(next) {
                budget.tick(1)?;
                let lengths = option.map(|part| self.lengths[part as usize]);
                longest = lengths.fold(1, u8::saturating_add).max(longest);
                if longest == u8::MAX {
                    break;
                }
            }
            self.lengths.push(longest, budget)?;
        }
        Ok(self.lengths[heap as usize])
    }
}
