//! The values of the last few cells, in a form that tells at once which values any set of them has.

use fearless_simd::{i32x8, prelude::*};

use crate::engine::grid::region::Cell;

/// How many cells back it reaches. A set of them has bit `d - 1` for the cell `d` back.
pub(super) const NEAR: usize = 31;
/// The bit that is left in such a set. It says that the state has other options to look at.
pub(super) const HAS_MORE: u32 = 1 << NEAR;
/// So many are kept out of the vector, which is too slow to set the pace.
const LATEST: usize = 2;
/// It leaves out the values from this on.
const SMALL: u32 = 8;

pub(super) struct Recent<S: Simd> {
    /// The bit for each one's value.
    latest: [u64; LATEST],
    /// For each small value, the cells before those that have it.
    holders: i32x8<S>,
    /// The cells with any other value, or with none.
    others: u32,
}

impl<S: Simd> Recent<S> {
    /// Of the cells that `earlier` ends with.
    #[inline(always)]
    pub fn new(simd: S, earlier: &[Cell]) -> Self {
        let mut recent = Self { latest: [0; LATEST], holders: i32x8::splat(simd, 0), others: 0 };
        for &cell in &earlier[earlier.len() - NEAR..] {
            recent.push(1u64.checked_shl(cell as u32).unwrap_or(0));
        }
        recent
    }

    /// Adds a cell, given the bit for its value if there is one.
    #[inline(always)]
    pub fn push(&mut self, bit: u64) {
        let ([first, second], bits) =
            (self.latest, i32x8::from_fn(self.holders.simd, |it| 1 << it));
        self.holders = self.holders + self.holders - bits.simd_eq(second as i32).to_vector();
        self.latest = [bit, first];
        self.others = self.others << 1 | u32::from(bit.is_multiple_of(1 << SMALL));
    }

    /// A bit for each value that `cells` have, and those of them that this may have left out.
    #[inline(always)]
    pub fn values_of(&self, cells: u32) -> (u64, u32) {
        let mut bits =
            (self.holders & ((cells & !HAS_MORE) >> LATEST) as i32).simd_gt(0).to_bitmask();
        for (back, bit) in self.latest.iter().enumerate().rev() {
            bits |= bit & u64::from(cells >> back & 1).wrapping_neg();
        }
        (bits, cells & (self.others | HAS_MORE))
    }
}
