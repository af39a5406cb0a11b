//! Values the states of a batch in turn, where one word of bits holds their options' values.

use std::ops::Range;

use fearless_simd::{i32x16, prelude::*};

use super::late::BLOCK;
use super::recent::Recent;
use super::{Batch, LANES, PLANE_LEN};
use crate::engine::grid::region::Cell;

/// Lanes are valued so many at a time, so that a short row pays only for its own.
const PIECE: usize = 64;

impl Batch {
    /// Marks the values below 64 of the late moves from the block of `lane`, and tells whether all
    /// their cells have values.
    #[inline(always)]
    fn mark_late<S: Simd>(&mut self, simd: S, cells: &[Cell], lane: usize) -> bool {
        if self.late.is_empty() {
            return true;
        }
        for at in (lane / BLOCK * BLOCK..).step_by(16).take(BLOCK / 16) {
            let Some(planes) = self.late.values(simd, cells, at) else { return false };
            for (plane, new) in planes.into_iter().enumerate() {
                let bits = &mut self.planes[plane * PLANE_LEN + at..][..16];
                (i32x16::from_slice(simd, bits) | new).store_slice(bits);
            }
        }
        true
    }

    /// Values the states of `lanes` in turn, for as long as that takes only one word of bits. Gives
    /// the lane where it stopped.
    #[inline(never)]
    pub fn value_small<S: Simd>(
        &mut self,
        simd: S,
        cells: &mut [Cell],
        lanes: Range<usize>,
    ) -> usize {
        let (mut first, last) = (lanes.start, lanes.end.min(LANES));
        let piece = if self.late.is_empty() { PIECE } else { BLOCK };
        simd.vectorize(
            #[inline(always)]
            || {
                while first < last && self.mark_late(simd, cells, first) {
                    let end = last.min((first | (piece - 1)) + 1);
                    if !self.value_shallow(cells, first..end) {
                        return self.value_deep(simd, cells, first..last);
                    }
                    first = end;
                }
                first
            },
        )
    }

    /// Values a piece of the lanes, if no move leads into it from more than three cells on, and the
    /// values are small. Only the least that it can is done one lane at a time.
    #[inline(always)]
    fn value_shallow(&self, cells: &mut [Cell], lanes: Range<usize>) -> bool {
        let (earlier, own) = cells[..self.start + lanes.end].split_at_mut(self.start + lanes.start);
        let Some(&[third, second, first]) = earlier.last_chunk() else { return false };
        if self.all_near >> 3 != 0 || [first, second, third].iter().any(|it| !(0..32).contains(it))
        {
            return false;
        }
        let least_absent = |reached: i32| !reached & reached.wrapping_add(1);
        let (mut bits, far) = ([0; PIECE], &self.planes[lanes.start..][..PIECE]);
        let bits = &mut bits[..own.len()];
        if self.all_near == 0 {
            bits.iter_mut().zip(far).for_each(|(bit, &far)| *bit = least_absent(far));
        } else {
            let mut reaches = [[0; PIECE]; 3];
            for (back, masks) in reaches.iter_mut().enumerate() {
                let sets = &self.near.lanes[lanes.clone()];
                masks.iter_mut().zip(sets).for_each(|(mask, near)| *mask = -(near >> back & 1));
            }
            let mut latest = [first, second, third].map(|value| 1 << value);
            for (at, bit) in bits.iter_mut().enumerate() {
                let near = |back: usize| latest[back] & reaches[back][at];
                *bit = least_absent(far[at] | near(2) | near(1) | near(0));
                latest = [*bit, latest[0], latest[1]];
            }
        }
        let are_small = bits.iter().fold(true, |all, &bit| all & (bit > 0));
        if are_small {
            // The exponent of a float can be found in vectors.
            let value = |bit: i32| ((bit as f32).to_bits() >> 23) as Cell - 127;
            own.iter_mut().zip(bits).for_each(|(cell, bit)| *cell = value(*bit));
        }
        are_small
    }

    #[inline(always)]
    fn value_deep<S: Simd>(&mut self, simd: S, cells: &mut [Cell], lanes: Range<usize>) -> usize {
        let (start, mut first) = (self.start, lanes.start);
        let mut recent = Recent::new(simd, &cells[..start + first]);
        loop {
            let (low, high) = (&self.planes[..LANES], &self.planes[PLANE_LEN..][..LANES]);
            let end = lanes.end.min((first | (BLOCK - 1)) + 1);
            for lane in first..end.min(LANES) {
                let (mut bits, left_out) = recent.values_of(self.near.lanes[lane] as u32);
                let add = |value: Cell| bits |= 1 << (value as u32).min(63);
                if left_out != 0 && self.visit(lane, left_out, cells, add) < 0 {
                    return lane;
                }
                bits |= u64::from(low[lane] as u32) | u64::from(high[lane] as u32) << 32;
                let bit = !bits & bits.wrapping_add(1);
                if bit << 1 == 0 {
                    return lane;
                }
                cells[start + lane] = bit.trailing_zeros() as Cell;
                recent.push(bit);
            }
            if end == lanes.end || !self.mark_late(simd, cells, end) {
                return end;
            }
            first = end;
        }
    }
}
