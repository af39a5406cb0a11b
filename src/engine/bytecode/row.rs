//! The list in a register, stored in whole vectors so that loops over it need no tail.

use std::ops::{Deref, DerefMut};

use fearless_simd::i64x8;
use fearless_simd::prelude::*;

pub(super) const LANES: usize = 8;
const VECTOR_BYTES: usize = LANES * size_of::<i64>();

#[derive(Default)]
pub(super) struct Row {
    /// From `start` on, whole vectors with at least `len` items. Those past it mean nothing.
    storage: Vec<i64>,
    /// Where a cache line starts. A vector that straddles two is slow to read back.
    start: usize,
    len: usize,
}

impl Row {
    /// Any items that this adds are to be overwritten.
    #[inline(always)]
    pub fn set_len(&mut self, len: usize) {
        if self.start + len > self.storage.len() {
            self.reallocate(len);
        }
        self.len = len;
    }

    #[cold]
    fn reallocate(&mut self, len: usize) {
        let room = len.next_power_of_two().max(LANES);
        let mut storage = vec![0; room + LANES];
        let start = storage.as_ptr().align_offset(VECTOR_BYTES).min(LANES);
        storage.truncate(start + room);
        storage[start..][..self.len].copy_from_slice(self);
        (self.storage, self.start) = (storage, start);
    }

    /// Adds `more` items, and gives them to be overwritten.
    #[inline(always)]
    pub fn grow(&mut self, more: usize) -> &mut [i64] {
        let start = self.len;
        self.set_len(start + more);
        &mut self[start..]
    }

    /// Keeps the items that `keep` accepts, given the last one kept.
    pub fn retain(&mut self, mut keep: impl FnMut(Option<i64>, i64) -> bool) {
        let mut kept: usize = 0;
        for index in 0..self.len {
            if keep(kept.checked_sub(1).map(|last| self[last]), self[index]) {
                self[kept] = self[index];
                kept += 1;
            }
        }
        self.len = kept;
    }

    /// The items from `first` on, which is a multiple of [`LANES`].
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, first: usize) -> i64x8<S> {
        i64x8::from_slice(simd, &self.storage[self.start + first..self.start + first + LANES])
    }

    #[inline(always)]
    pub fn set_vector<S: Simd>(&mut self, first: usize, vector: i64x8<S>) {
        vector.store_slice(&mut self.storage[self.start + first..self.start + first + LANES]);
    }
}

impl From<Vec<i64>> for Row {
    fn from(items: Vec<i64>) -> Self {
        let mut row = Self::default();
        row.grow(items.len()).copy_from_slice(&items);
        row
    }
}

impl Deref for Row {
    type Target = [i64];

    #[inline(always)]
    fn deref(&self) -> &[i64] {
        &self.storage[self.start..self.start + self.len]
    }
}

impl DerefMut for Row {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [i64] {
        &mut self.storage[self.start..self.start + self.len]
    }
}
