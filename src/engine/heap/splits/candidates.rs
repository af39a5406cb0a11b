//! For each size in a block, the set of values that the windows have not reached.
//!
//! Targets are marked only once some size needs them, and transposed in groups of 64.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

use super::census::Extent;
use super::lists::Lists;
use super::scan::Lane;
use super::windows::VECTOR_BITS;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};

/// The fewest targets that are worth a transposition.
const LEAST_STEP: usize = 8;

pub(super) struct Candidates {
    extent: Extent,
    /// The marks of each target in the latest group, one after the other.
    marks: MeteredVec<u64>,
    /// By group, then by a size's bit in its word, then by that word: the targets that it reaches.
    reached: MeteredVec<u64>,
    /// The targets below this have been marked.
    marked: usize,
    /// How many targets the last block needed.
    expected: usize,
    /// How many vectors the windows have read.
    pub work: u64,
}

impl Candidates {
    pub fn new(extent: Extent, budget: &Budget) -> Result<Self> {
        Ok(Self {
            extent,
            marks: MeteredVec::filled(extent.width, 0, budget)?,
            reached: MeteredVec::filled((extent.values / 64 + 1) * extent.width, 0, budget)?,
            marked: 0,
            expected: 0,
            work: 0,
        })
    }

    /// Forgets a block whose largest value was `largest`.
    pub fn next_block(&mut self, largest: usize) {
        self.reached[..self.marked.div_ceil(64) * self.extent.width].fill(0);
        (self.marked, self.expected) = (0, largest + 1);
    }

    #[inline]
    pub fn is_marked(&self, target: usize) -> bool {
        target < self.marked
    }

    /// A bit for each target from `64 * group` on that is not known to be reached from the size at
    /// `offset` in the block.
    #[inline]
    pub fn of(&self, offset: usize, group: usize) -> u64 {
        let width = self.extent.width;
        !self.reached[group * width + offset % 64 * (width / 64) + offset / 64]
    }

    /// Marks some more targets.
    #[inline(never)]
    pub fn mark_more<T: Lane>(
        &mut self,
        level: Level,
        lists: &Lists,
        row: &[T],
        budget: &Budget,
    ) -> Result<()> {
        let (group, width) = (self.marked / 64, self.extent.width);
        if self.marked.is_multiple_of(64) {
            self.marks.fill(0);
        }
        let wanted = self.expected.max(self.marked + LEAST_STEP);
        let end = wanted.min(64 * (group + 1)).min(self.extent.values);
        let words = width / 64;
        let marks = &mut self.marks[self.marked % 64 * words..][..(end - self.marked) * words];
        let targets = (self.marked..).zip(marks.chunks_exact_mut(words));
        let work: usize =
            targets.map(|(target, words)| lists.mark(level, target, row, words)).sum();
        self.work += (work * width / VECTOR_BITS) as u64;
        budget.tick(work as u64)?;
        self.marked = end;
        transpose(level, &self.marks, &mut self.reached[group * width..][..width]);
        Ok(())
    }
}

/// Both are 64 rows of words. Each column of words is transposed as a square of bits.
fn transpose(level: Level, from: &[u64], to: &mut [u64]) {
    dispatch!(level, simd => {
        let words = from.len() / 64;
        for column in (0..words).step_by(8) {
            let mut square = [u64x8::splat(simd, 0); 64];
            for (row, vector) in square.iter_mut().enumerate() {
                *vector = u64x8::from_slice(simd, &from[row * words + column..][..8]);
            }
            swap_corners::<_, 32>(&mut square, 0x0000_0000_ffff_ffff);
            swap_corners::<_, 16>(&mut square, 0x0000_ffff_0000_ffff);
            swap_corners::<_, 8>(&mut square, 0x00ff_00ff_00ff_00ff);
            swap_corners::<_, 4>(&mut square, 0x0f0f_0f0f_0f0f_0f0f);
            swap_corners::<_, 2>(&mut square, 0x3333_3333_3333_3333);
            swap_corners::<_, 1>(&mut square, 0x5555_5555_5555_5555);
            for (row, vector) in square.iter().enumerate() {
                vector.store_slice(&mut to[row * words + column..][..8]);
            }
        }
    });
}

/// In each square of side `2 * SIDE`, swaps the two quarters that are off the diagonal.
#[inline(always)]
fn swap_corners<S: Simd, const SIDE: usize>(square: &mut [u64x8<S>; 64], low_bits: u64) {
    for rows in square.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = rows.split_at_mut(SIDE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let difference = ((*upper >> SIDE as u32) ^ *lower) & low_bits;
            *upper ^= difference << SIDE as u32;
            *lower ^= difference;
        }
    }
}
