//! Settles a candidate by looking at the splits that the windows may have missed.

use fearless_simd::{Level, Simd, dispatch};

use super::moves::Moves;
use super::rescan::{CHUNK, SplitValues};
use super::scan::{Lane, find_part};
use crate::base::error::Result;
use crate::base::limits::Budget;

/// How many splits of each amount are tried before the next amount has its turn, at first.
const FIRST_STRETCH: usize = 2048;

/// A split that has the value sought.
pub(super) struct Witness {
    pub smaller: usize,
    pub larger: usize,
}

pub(super) struct Scanner {
    level: Level,
    /// By amount.
    split_values: Vec<SplitValues>,
    /// About how many vectors the scans have read.
    pub work: u64,
}

impl Scanner {
    pub fn new(level: Level, moves: &Moves) -> Self {
        let split_values = moves.amounts.iter().map(|_| SplitValues::default()).collect();
        Self { level, split_values, work: 0 }
    }

    /// Whether a split of the heap `row.len()` with a part from `start` on has the value `target`.
    pub fn is_in_block<T: Lane>(
        &self,
        row: &[T],
        start: usize,
        target: usize,
        moves: &Moves,
    ) -> bool {
        dispatch!(self.level, simd => {
            for total in moves.totals(row.len()) {
                let (parts, enough) = (moves.smaller_parts(total), (total + 1).saturating_sub(start));
                if find_part(simd, row, total, parts, enough, target as u64).is_some() {
                    return true;
                }
            }
            false
        })
    }

    /// A split of the heap `row.len()` into heaps below `start` that has the value `target`.
    pub fn find_below<T: Lane>(
        &mut self,
        row: &[T],
        start: usize,
        target: usize,
        moves: &Moves,
        budget: &Budget,
    ) -> Result<Option<Witness>> {
        dispatch!(self.level, simd => self.scan(simd, row, start, target, moves, budget))
    }

    #[inline(always)]
    fn scan<S: Simd, T: Lane>(
        &mut self,
        simd: S,
        row: &[T],
        start: usize,
        target: usize,
        moves: &Moves,
        budget: &Budget,
    ) -> Result<Option<Witness>> {
        // The amounts take turns, since one may have no such split where another has many.
        let mut stretch = 0..if moves.amounts.len() > 1 { FIRST_STRETCH } else { row.len() };
        while stretch.start < row.len().div_ceil(2) {
            for (total, split_values) in moves.totals(row.len()).zip(&mut self.split_values) {
                let all = moves.smaller_parts(total);
                let all = all.start.max((total + 1).saturating_sub(start))..all.end;
                let (first, end) = (all.start.max(stretch.start), all.end.min(stretch.end));
                // Two rows of bytes are read as fast as one of split values.
                let found = if first >= end {
                    continue;
                } else if size_of::<T>() > 1 && total > 2 * CHUNK {
                    split_values.select(total, &all, budget)?;
                    split_values.find_part(simd, row, first..end, target as u16)
                } else {
                    find_part(simd, row, total, first..all.end, end, target as u64)
                };
                let work = (found.unwrap_or(end).saturating_sub(first) / 64 + 8) as u64;
                self.work += work;
                budget.tick(work)?;
                if let Some(smaller) = found {
                    return Ok(Some(Witness { smaller, larger: total - smaller }));
                }
            }
            stretch = stretch.end..2 * stretch.end;
        }

        Ok(None)
    }
}
