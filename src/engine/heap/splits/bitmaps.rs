//! For each value, a bitmap of the recent heaps that have it.

use super::census::Extent;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::values::Width;

const CACHE_LINE: usize = 64;

/// Where a window starts in [`Bitmaps::view`], whatever the block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub byte: u32,
    pub bit: usize,
}

/// The bitmaps lie side by side, and slide along as the table grows, so that their size does not
/// depend on its length. Heaps that cannot be parts, or are not yet known, have no bit set.
pub(super) struct Bitmaps {
    bytes: MeteredVec<u8>,
    extent: Extent,
    /// The bytes from one bitmap to the next.
    stride: usize,
    /// The bytes of each bitmap that are kept before the current block.
    history: usize,
    /// Where the current block starts in each bitmap.
    current: usize,
}

impl Bitmaps {
    /// For a block that starts at the heap `row.len()`.
    pub fn new<T: Width>(row: &[T], least: usize, extent: Extent, budget: &Budget) -> Result<Self> {
        let history = extent.reach.div_ceil(8);
        // An odd number of lines spreads the bitmaps over the cache's sets.
        let lines = (history + history / 4 + extent.width / 4).div_ceil(CACHE_LINE) | 1;
        let stride = lines * CACHE_LINE;
        let bytes = MeteredVec::filled((extent.values + 1) * stride, 0, budget)?;
        let mut bitmaps = Self { bytes, extent, stride, history, current: history };
        for heap in least.max(row.len().saturating_sub(extent.reach))..row.len() {
            bitmaps.set(row[heap], 8 * history - (row.len() - heap));
        }
        Ok(bitmaps)
    }

    #[inline]
    fn set<T: Width>(&mut self, value: T, position: usize) {
        self.bytes[value.wide() as usize * self.stride + position / 8] |= 1 << (position % 8);
    }

    /// Records a finished block, of a whole number of bytes, and moves on to the next.
    pub fn push_block<T: Width>(&mut self, block: &[T]) {
        for (position, &value) in (8 * self.current..).zip(block) {
            self.set(value, position);
        }
        self.current += block.len() / 8;
        if self.current + self.extent.width / 8 > self.stride {
            for bitmap in self.bytes.chunks_exact_mut(self.stride) {
                bitmap.copy_within(self.current - self.history..self.current, 0);
                bitmap[self.history..].fill(0);
            }
            self.current = self.history;
        }
    }

    /// The window on the bitmap of `value` that starts `lag` heaps before the block, if it is kept.
    #[inline]
    pub fn place(&self, value: usize, lag: usize) -> Option<Place> {
        let position = (8 * self.history).checked_sub(lag).filter(|_| lag <= self.extent.reach)?;
        let byte = u32::try_from(value * self.stride + position / 8).ok()?;
        Some(Place { byte, bit: position % 8 })
    }

    /// The first byte of a window that marks nothing.
    pub fn blank(&self) -> u32 {
        (self.extent.values * self.stride) as u32
    }

    pub fn view(&self) -> &[u8] {
        &self.bytes[self.current - self.history..]
    }
}
