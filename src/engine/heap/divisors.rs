//! Moves by the divisors of the heap, which a sieve finds for a block of heaps at a time.

use super::OptionValues;
use super::marks::Marks;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::ranges;
use crate::base::values::{Values, with_row};
use crate::language::eval::World;

const LONGEST_BLOCK: usize = 1 << 13;

pub(super) struct Divisors {
    takes: bool,
    least_divisor: usize,
    least: usize,
    sieve: Sieve,
    reached: Marks,
}

impl Divisors {
    pub fn new(takes: bool, least_divisor: i64, least: i64) -> Self {
        Self {
            takes,
            least_divisor: ranges::index(least_divisor),
            least: ranges::index(least),
            sieve: Sieve::default(),
            reached: Marks::default(),
        }
    }
}

impl OptionValues for Divisors {
    fn advance(&mut self, values: &Values, world: &World) -> Result<()> {
        let (heap, budget) = (values.len(), world.budget());
        self.reached.clear();
        with_row!(values, row => for divisor in self.sieve.divisors(heap, budget)? {
            let left = if self.takes { heap - divisor } else { divisor };
            if divisor >= self.least_divisor && (self.least..heap).contains(&left) {
                self.reached.insert(row[left], budget)?;
            }
        });
        Ok(())
    }

    fn least_absent(&mut self, from: u64, _: &Values) -> u64 {
        self.reached.least_absent(from)
    }

    fn describe(&self) -> String {
        "a sieve, as the moves follow the divisors of the heap".to_owned()
    }
}

/// For each heap of a block, a linked list of its factorisations into two.
#[derive(Default)]
struct Sieve {
    first_heap: usize,
    /// By heap of the block: one more than the index of its last pair, or 0.
    heads: MeteredVec<u32>,
    pairs: MeteredVec<Pair>,
}

#[derive(Clone, Copy)]
struct Pair {
    small: u32,
    large: usize,
    previous: u32,
}

impl Sieve {
    /// In no order. A square root comes twice.
    fn divisors(&mut self, heap: usize, budget: &Budget) -> Result<impl Iterator<Item = usize>> {
        if heap - self.first_heap >= self.heads.len() {
            self.fill_from(heap, budget)?;
        }
        let pair_at = |link: u32| link.checked_sub(1).map(|index| self.pairs[index as usize]);
        let pairs =
            std::iter::successors(pair_at(self.heads[heap - self.first_heap]), move |pair| {
                pair_at(pair.previous)
            });
        Ok(pairs.flat_map(|pair| [pair.small as usize, pair.large]))
    }

    fn fill_from(&mut self, first_heap: usize, budget: &Budget) -> Result<()> {
        let end = first_heap + first_heap.clamp(64, LONGEST_BLOCK);
        self.first_heap = first_heap;
        self.pairs.clear();
        self.heads.clear();
        self.heads.resize(end - first_heap, 0, budget)?;
        for small in 1..=end.isqrt() {
            for large in first_heap.div_ceil(small).max(small)..end.div_ceil(small) {
                let head = &mut self.heads[small * large - first_heap];
                self.pairs.push(Pair { small: small as u32, large, previous: *head }, budget)?;
                *head = self.pairs.len() as u32;
            }
        }
        budget.tick(self.pairs.len() as u64)
    }
}
