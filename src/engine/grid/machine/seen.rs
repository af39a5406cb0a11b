//! The values of one state's options, and their mex.

use fearless_simd::{i32x16, mask32x16, prelude::*};

use super::Mask;
use super::vector::{Vector, for_blocks, masked};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::grid::region::{Cell, PENDING};

/// Values below this many times 32 are marked by vector shifts, and others one by one.
pub(super) const SHIFTED_PLANES: usize = 4;

#[derive(Default)]
pub(in crate::engine::grid) struct Seen {
    /// A bit for each small value.
    small: [u64; SHIFTED_PLANES / 2],
    /// For any value, the last `stamp` with which it was seen. A store is cheaper than setting a bit.
    stamps: MeteredVec<i32>,
    stamp: i32,
    is_stamped: bool,
    /// No option's value from this on can change the mex, or else there is none.
    ceiling: usize,
    /// The cells of options that are still to be valued.
    pub waiting: MeteredVec<u32>,
}

/// For each lane, the bit for its value among the 32 values of `plane`, or 0.
#[inline(always)]
pub(super) fn bit_in_plane<S: Simd>(values: i32x16<S>, plane: usize) -> i32x16<S> {
    let is_inside = (values >> 5).simd_eq(plane as i32).to_vector();
    (is_inside & 1) << (values & 31)
}

impl Seen {
    /// Starts on another state.
    #[inline]
    pub fn reset(&mut self, ceiling: usize, budget: &Budget) -> Result<()> {
        (self.small, self.is_stamped, self.ceiling) = (Default::default(), false, ceiling);
        self.waiting.clear();
        if self.stamp == i32::MAX {
            self.stamps.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
        if self.stamps.len() < ceiling + 128 {
            self.stamps.resize(ceiling + 128, 0, budget)?;
        }
        Ok(())
    }

    /// Where values that do not matter are marked. The mex is below it.
    #[inline(always)]
    fn dummy(&self) -> usize {
        self.ceiling + 1
    }

    #[inline(always)]
    pub fn mark(&mut self, value: Cell) {
        let value = (value as usize).min(self.dummy());
        if self.ceiling <= 64 {
            self.small[value / 64 % 2] |= 1 << (value % 64);
        } else {
            self.stamps[value] = self.stamp;
            self.is_stamped = true;
        }
    }

    /// Notes a cell that holds no value, and tells whether it may yet.
    #[inline]
    pub fn wait_for(&mut self, index: usize, cell: Cell, budget: &Budget) -> Result<bool> {
        if cell == PENDING {
            self.waiting.push(index as u32, budget)?;
        }
        Ok(cell == PENDING)
    }

    /// Spoils `values`.
    #[inline(always)]
    pub(super) fn mark_lanes<S: Simd>(
        &mut self,
        simd: S,
        values: &mut Vector<i32>,
        active: Mask,
        words: usize,
    ) {
        let (planes, count) = (self.ceiling.div_ceil(32), active.count());
        if count <= 4 * words {
            for lane in active.lanes() {
                self.mark(values.lanes[lane]);
            }
            return;
        }
        // Packs the values that can matter at the start.
        let (dummy, mut len) = (self.dummy() as i32, 0);
        if planes > 2 || count < 16 * words {
            for_blocks!(at in words, by 16 => {
                let kept = active.bits_from(at) & 0xffff;
                let lanes = values.load::<S, i32x16<S>>(simd, at).min(dummy);
                let packed = if kept == 0xffff { lanes } else { lanes.compress(mask32x16::from_bitmask(simd, kept)) };
                packed.store_slice(&mut values.lanes[len..][..16]);
                len += kept.count_ones() as usize
            });
        }
        if planes > SHIFTED_PLANES {
            let (stamps, stamp) = (&mut self.stamps[..], self.stamp);
            let (eights, rest) = values.lanes[..len].as_chunks::<8>();
            for values in eights {
                values.iter().for_each(|&value| stamps[value as u32 as usize] = stamp);
            }
            rest.iter().for_each(|&value| stamps[value as u32 as usize] = stamp);
            self.is_stamped = true;
            return;
        }
        let (active, words) =
            if len > 0 { (Mask::first(len as i64), len.div_ceil(64)) } else { (active, words) };
        for plane in 0..planes {
            let mut bits = i32x16::splat(simd, 0);
            for_blocks!(at in words, by 16 => {
                bits |= bit_in_plane(masked(&active, at, values.load(simd, at), -1), plane)
            });
            let bits = bits.to_array().iter().fold(0, |all, bit| all | bit);
            self.small[plane / 2] |= u64::from(bits as u32) << (plane % 2 * 32);
        }
    }

    /// The least value from `64 * first_word` on that neither this nor `others` has. `others` gives
    /// the bits for 64 values at a time.
    #[inline(always)]
    pub fn mex<S: Simd>(&self, simd: S, first_word: usize, others: impl Fn(usize) -> u64) -> usize {
        let mut word = first_word;
        loop {
            let mut bits = others(word) | self.small.get(word).copied().unwrap_or(0);
            if self.is_stamped
                && let Some(stamps) = self.stamps.get(word * 64..word * 64 + 64)
            {
                for (block, stamps) in stamps.chunks_exact(16).enumerate() {
                    let is_seen = i32x16::from_slice(simd, stamps).simd_eq(self.stamp);
                    bits |= is_seen.to_bitmask() << (block * 16);
                }
            }
            if bits != u64::MAX {
                return word * 64 + bits.trailing_ones() as usize;
            }
            word += 1;
        }
    }
}
