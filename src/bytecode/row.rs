//! The list in a register, stored in whole vectors so that loops over it need no tail.

use std::ops::{Deref, DerefMut};

pub(super) const LANES: usize = 8;

#[derive(Default)]
pub(super) struct Row {
    /// At least `len` items. Those past it mean nothing.
    vectors: Vec<[i64; LANES]>,
    len: usize,
}

impl Row {
    /// Any items that this adds are to be overwritten.
    #[inline(always)]
    pub fn set_len(&mut self, len: usize) {
        if len > self.vectors.len() * LANES {
            self.vectors.resize(len.div_ceil(LANES), [0; LANES]);
        }
        self.len = len;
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

    #[inline(always)]
    pub fn vectors(&self) -> &[[i64; LANES]] {
        &self.vectors
    }

    #[inline(always)]
    pub fn vectors_mut(&mut self) -> &mut [[i64; LANES]] {
        &mut self.vectors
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
        &self.vectors.as_flattened()[..self.len]
    }
}

impl DerefMut for Row {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [i64] {
        &mut self.vectors.as_flattened_mut()[..self.len]
    }
}
