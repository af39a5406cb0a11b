//! One stage of the bit-sliced method: settles the sizes of each block in order.

use fearless_simd::{Level, Simd, dispatch};

use super::candidates::Candidates;
use super::census::{Census, Class, Extent};
use super::lists::Lists;
use super::moves::Moves;
use super::near::Near;
use super::scan::Lane;
use super::scanner::Scanner;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};

pub(super) struct Sliced {
    level: Level,
    extent: Extent,
    lists: Lists,
    candidates: Candidates,
    near: Near,
    /// Those of [`Near::settled`] that still hold in this block.
    settled: Vec<[u64; 2]>,
    scanner: Scanner,
    /// The heap that it started at.
    first_heap: usize,
    /// How many windows that joined the lists late have been read, at most.
    late_windows: u64,
}

impl Sliced {
    /// Ready for the heap `row.len()`, which is past the least part.
    pub fn new<T: Lane>(
        level: Level,
        row: &[T],
        extent: Extent,
        moves: &Moves,
        budget: &Budget,
    ) -> Result<Self> {
        let census = Census::take(row, extent, moves, budget)?;
        let lists = Lists::new(row, &census, extent, moves, budget)?;
        let near = Near::new(row, &census, &lists, extent, moves);
        Ok(Self {
            level,
            extent,
            settled: near.settled().to_vec(),
            near,
            lists,
            candidates: Candidates::new(extent, budget)?,
            scanner: Scanner::new(level, moves),
            first_heap: row.len(),
            late_windows: 0,
        })
    }

    /// The work that new lists might have saved, in vectors read.
    pub fn waste(&self) -> u64 {
        self.scanner.work + self.late_windows
    }

    /// About what new lists would cost, in vectors read.
    pub fn renewal_cost(&self) -> u64 {
        (2 * self.lists.start() + 16 * self.lists.planned) as u64
    }

    /// How many vectors the windows have read for each heap.
    pub fn window_work(&self) -> u64 {
        self.candidates.work / (self.lists.start() - self.first_heap + self.extent.width) as u64
    }

    /// Pushes values up to the end of the block, or until there are `len`. Gives `false` if it has
    /// met a heap whose value is too large for this stage.
    pub fn fill_block<T: Lane>(
        &mut self,
        row: &mut MeteredVec<T>,
        len: usize,
        moves: &Moves,
        budget: &Budget,
    ) -> Result<bool> {
        let block = self.lists.start()..self.lists.start() + self.lists.block_len();
        let end = block.end.min(len);
        budget
            .tick(((end - row.len()) * (1 + moves.singles.len() + moves.amounts.len())) as u64)?;
        let mut known = row.len();
        row.resize(end, T::default(), budget)?;
        let result = dispatch!(self.level, simd => self.fill(simd, row, &mut known, moves, budget));
        row.truncate(known);
        result?;
        if row.len() == block.end {
            let largest = row[block].iter().fold(0, |largest, value| value.wide().max(largest));
            self.candidates.next_block(largest as usize);
            self.lists.next_block(row, budget)?;
            self.settled.copy_from_slice(self.near.settled());
            self.late_windows += self.lists.added as u64;
        }
        Ok(row.len() == end)
    }

    #[inline(always)]
    fn fill<S: Simd, T: Lane>(
        &mut self,
        simd: S,
        row: &mut [T],
        known: &mut usize,
        moves: &Moves,
        budget: &Budget,
    ) -> Result<()> {
        for heap in *known..row.len() {
            let value = self.next_value(simd, &row[..heap], moves, budget)?;
            let Some(narrow) = T::narrow(value as u64).filter(|_| value < self.extent.values)
            else {
                break;
            };
            (row[heap], *known) = (narrow, heap + 1);
            if self.lists.covers.is_used(Class::new(value, heap)) {
                self.unsettle(Class::new(value, heap));
            }
        }
        Ok(())
    }

    /// A heap of `class` has joined the block, and will have no windows until the next.
    #[cold]
    fn unsettle(&mut self, class: Class) {
        for (settled, users) in self.settled.iter_mut().zip(self.lists.covers.users(class)) {
            *settled = settled.map(|targets| targets & !users);
        }
    }

    /// The value of the heap `row.len()`, or some number that is too large for this stage.
    #[inline(always)]
    fn next_value<S: Simd, T: Lane>(
        &mut self,
        simd: S,
        row: &[T],
        moves: &Moves,
        budget: &Budget,
    ) -> Result<usize> {
        let offset = row.len() - self.lists.start();
        let mut group = 0;
        loop {
            let mut left =
                self.candidates.of(offset, group) & !self.near.reached(simd, row, offset, group);
            while left != 0 {
                let target = 64 * group + left.trailing_zeros() as usize;
                if self.candidates.is_marked(target) {
                    let is_settled = self.settled[group][row.len() % 2] >> (target % 64) & 1 == 1;
                    if is_settled || !self.is_reached(row, target, moves, budget)? {
                        return Ok(target);
                    }
                    left &= left - 1;
                } else if target < self.extent.values {
                    self.candidates.mark_more(self.level, &self.lists, row, budget)?;
                    left &= self.candidates.of(offset, group);
                } else {
                    return Ok(target);
                }
            }
            group += 1;
            if 64 * group >= self.extent.values {
                return Ok(64 * group);
            }
        }
    }

    /// Whether a split that the windows may have missed has the value `target`.
    #[inline(never)]
    fn is_reached<T: Lane>(
        &mut self,
        row: &[T],
        target: usize,
        moves: &Moves,
        budget: &Budget,
    ) -> Result<bool> {
        let start = self.lists.start();
        if self.scanner.is_in_block(row, start, target, moves) {
            return Ok(true);
        }
        if self.lists.covers.is_complete(target, row.len()) {
            return Ok(false);
        }
        let witness = self.scanner.find_below(row, start, target, moves, budget)?;
        if let Some(witness) = &witness {
            let partner = row[witness.larger].wide() as usize;
            self.lists.add_witness(target, witness.smaller, partner, budget)?;
        }
        Ok(witness.is_some())
    }
}
