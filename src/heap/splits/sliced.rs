//! One stage of the bit-sliced method: settles the sizes of each block in order.

use fearless_simd::{Level, Simd, dispatch};

use super::candidates::Candidates;
use super::census::{Census, Class, Extent};
use super::lists::Lists;
use super::moves::Moves;
use super::near::Near;
use super::scan::{Lane, find_part};
use crate::error::Result;
use crate::limits::{Budget, MeteredVec};

pub(super) struct Sliced {
    level: Level,
    extent: Extent,
    lists: Lists,
    candidates: Candidates,
    near: Near,
    /// Those of [`Near::settled`] that still hold in this block.
    settled: Vec<[u64; 2]>,
    /// The work that a new census might have saved, in vectors read.
    waste: u64,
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
        let census = Census::take(row, moves.least_part, extent, budget)?;
        let lists = Lists::new(row, &census, extent, moves, budget)?;
        let near = Near::new(row, &census, &lists, extent, moves);
        Ok(Self {
            level,
            extent,
            settled: near.settled().to_vec(),
            near,
            lists,
            candidates: Candidates::new(extent, budget)?,
            waste: 0,
        })
    }

    pub fn waste(&self) -> u64 {
        self.waste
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
        dispatch!(self.level, simd => self.fill(simd, row, end, moves, budget))?;
        if row.len() == block.end {
            let largest = row[block].iter().fold(0, |largest, value| value.wide().max(largest));
            self.candidates.next_block(largest as usize);
            self.lists.next_block(row, budget)?;
            self.settled.copy_from_slice(self.near.settled());
            self.waste += self.lists.added as u64;
        }
        Ok(row.len() == end)
    }

    #[inline(always)]
    fn fill<S: Simd, T: Lane>(
        &mut self,
        simd: S,
        row: &mut MeteredVec<T>,
        end: usize,
        moves: &Moves,
        budget: &Budget,
    ) -> Result<()> {
        for heap in row.len()..end {
            let value = self.next_value(simd, row, moves, budget)?;
            let Some(narrow) = T::narrow(value as u64).filter(|_| value < self.extent.values)
            else {
                break;
            };
            row.push(narrow, budget)?;
            if self.lists.covers.is_used(Class::new(value, heap)) {
                self.unsettle(Class::new(value, heap));
            }
        }
        Ok(())
    }

    /// A heap of `class` has joined the block, and will have no windows until the next.
    #[cold]
    fn unsettle(&mut self, class: Class) {
        for target in
            (0..self.extent.values).filter(|&target| self.lists.covers.includes(target, class))
        {
            self.settled[target / 64].iter_mut().for_each(|word| *word &= !(1 << (target % 64)));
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
        let is_complete = self.lists.covers.is_complete(target, row.len());
        let start = self.lists.start();
        if dispatch!(self.level, simd => is_reached_in_block(simd, row, start, target, moves)) {
            return Ok(true);
        }
        if is_complete { Ok(false) } else { self.scan_the_rest(row, target, moves, budget) }
    }

    /// Tries the splits into heaps below the block, and keeps the window of one that it finds.
    #[inline(never)]
    fn scan_the_rest<T: Lane>(
        &mut self,
        row: &[T],
        target: usize,
        moves: &Moves,
        budget: &Budget,
    ) -> Result<bool> {
        // The amounts take turns, since one may have no such split where another has many.
        let mut stretch = 0..2 * self.extent.width;
        while stretch.start < row.len().div_ceil(2) {
            for total in moves.totals(row.len()) {
                let mut parts = moves.smaller_parts(total);
                let tried = (total + 1).saturating_sub(self.lists.start());
                parts.start = parts.start.max(tried).max(stretch.start);
                let (first, last) = (parts.start, parts.end.min(stretch.end));
                let found = dispatch!(self.level, simd => {
                    find_part(simd, row, total, parts, last, target as u64)
                });
                let work = (found.unwrap_or(last).saturating_sub(first) / T::LANES + 8) as u64;
                self.waste += work;
                budget.tick(work)?;
                if let Some(part) = found {
                    self.lists.add_to_search(
                        target,
                        part,
                        row[total - part].wide() as usize,
                        budget,
                    )?;
                    return Ok(true);
                }
            }
            stretch = stretch.end..2 * stretch.end;
        }
        Ok(false)
    }
}

/// Whether a split with a part from `start` on has the value `target`.
#[inline(always)]
fn is_reached_in_block<S: Simd, T: Lane>(
    simd: S,
    row: &[T],
    start: usize,
    target: usize,
    moves: &Moves,
) -> bool {
    for total in moves.totals(row.len()) {
        let enough = (total + 1).saturating_sub(start);
        if find_part(simd, row, total, moves.smaller_parts(total), enough, target as u64).is_some()
        {
            return true;
        }
    }
    false
}
