//! Grows a quotient with no guessing, by computing the set of all losing sums.
//!
//! The elements are then that set's distinct shifts. The sums of each higher value are those that
//! lose once the lower values are declared wins. This never overshoots, but its work rises steeply
//! with the number of heaps.

use std::cell::RefCell;

use super::candidate::{Candidate, Capped};
use super::heaps::{DEAD, Heap, Heaps};
use super::sets::{ALL, Memo, NONE, Set, Sets, Slices};
use super::walk::Key;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::explore::Store;

/// The recursion is as deep as the heaps are many.
const MOST_HEAPS: usize = 256;

/// What has been computed is kept, for a second try and for the next heap.
pub(super) struct Losses {
    sets: Sets,
    by_wins: Memo,
    by_moves: Memo,
}

impl Losses {
    pub fn new(budget: &Budget) -> Result<Self> {
        Ok(Self { sets: Sets::new(budget)?, by_wins: Memo::default(), by_moves: Memo::default() })
    }

    /// The quotient of the heaps of `proved` and the next.
    pub fn grow(
        &mut self,
        proved: &Candidate,
        heaps: &Heaps,
        budget: &Budget,
    ) -> Result<Candidate> {
        let (count, cap) = (proved.elements.len() + 1, proved.cap);
        if count > MOST_HEAPS {
            return Err(Error::limit("there are too many heaps to list the losing sums"));
        }
        let mut only_empty = ALL;
        for heap in 1..count as Heap {
            only_empty = self.sets.of_slices(heap, &[only_empty, NONE], 1, budget)?;
        }
        let (mut by_value, mut lower) = (MeteredVec::default(), NONE);
        for value in 0..cap {
            let wins = if value == 0 { only_empty } else { lower };
            let lost = self.lost(count as Heap - 1, wins, heaps, budget)?;
            lower = self.sets.union(lower, lost, budget)?;
            by_value.push(i64::from(lost), budget)?;
        }
        // A key stands for the shifts of those sets by some sum, and has that sum's value.
        let (mut keys, values) = (Store::default(), RefCell::new(vec![1]));
        let empty = keys.intern(&by_value, budget)?;
        let mut add = |key: Key, heap| {
            keys.read(key, &mut by_value, budget)?;
            for set in by_value.iter_mut() {
                *set = self.sets.shift(*set as Set, heap, budget)?.into();
            }
            let key = keys.intern(&by_value, budget)?;
            let mut values = values.borrow_mut();
            if key as usize == values.len() {
                let higher =
                    by_value.iter().take_while(|&&set| !self.sets.has_empty_sum(set as Set));
                values.push(higher.count() as Capped);
            }
            Ok(key)
        };
        Candidate::spanned(
            count,
            cap,
            empty,
            &mut add,
            &|key| values.borrow()[key as usize],
            budget,
        )
    }

    /// The losing sums of the heaps up to `heap`, if those in `wins` are won without a move.
    fn lost(&mut self, heap: Heap, wins: Set, heaps: &Heaps, budget: &Budget) -> Result<Set> {
        if wins == ALL || heap == DEAD {
            return Ok(if wins == ALL { NONE } else { ALL });
        }
        budget.tick(1)?;
        if let Some(known) = self.by_wins.get(heap, wins) {
            return Ok(known);
        }
        // Each slice follows from the one before and from a slice of `wins`, so it is enough that
        // those two come again.
        let (mut slices, mut causes, mut fewer) = (Slices::new(), Vec::new(), NONE);
        let repeat_from = loop {
            let (place, won) = self.sets.slice(wins, heap, slices.len());
            budget.tick(causes.len() as u64 / 8)?;
            if let Some(earlier) = causes.iter().position(|&cause| cause == (place, fewer)) {
                break earlier;
            }
            causes.push((place, fewer));
            let by_move = self.with_move_into(fewer, heap, heaps, budget)?;
            let won = self.sets.union(won, by_move, budget)?;
            fewer = self.lost(heap - 1, won, heaps, budget)?;
            slices.push(fewer);
        };
        let lost = self.sets.of_slices(heap, &slices, repeat_from, budget)?;
        self.by_wins.insert(heap, wins, lost, budget)
    }

    /// The sums beside which `heap` has a move into `set`.
    fn with_move_into(
        &mut self,
        set: Set,
        heap: Heap,
        heaps: &Heaps,
        budget: &Budget,
    ) -> Result<Set> {
        if set <= ALL {
            return Ok(set);
        }
        if let Some(known) = self.by_moves.get(set, heap) {
            return Ok(known);
        }
        let mut shifts = Vec::new();
        for mut option in heaps.options(heap) {
            budget.tick(1)?;
            shifts.push(option.try_fold(set, |set, part| self.sets.shift(set, part, budget))?);
        }
        shifts.sort_unstable();
        shifts.dedup();
        let all = shifts.iter().try_fold(NONE, |all, &set| self.sets.union(all, set, budget))?;
        self.by_moves.insert(set, heap, all, budget)
    }
}
