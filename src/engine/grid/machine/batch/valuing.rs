//! Values the states of a batch in turn, where one word of bits holds their options' values.

use std::ops::Range;

use fearless_simd::{i32x16, prelude::*};

use super::late::BLOCK;
use super::recent::Recent;
use super::{Batch, LANES, PLANE_LEN};
use crate::engine::grid::machine::seen::bit_in_plane;
use crate::engine::grid::region::Cell;

/// Lanes are valued so many at a time, so that a short row pays only for its own.
const PIECE: usize = 64;

/// How many near moves a lane of a piece may have, beside one to the cell before it.
const MOST_SLOTS: usize = 8;

/// Room to value a piece of a batch in.
pub(super) struct Piece {
    /// The bit for the value of each cell in the block before the piece, and in the piece. Any byte
    /// is an index, and those past the piece hold 0.
    bits: [i32; 256],
    /// By lane, where in `bits` its first near move leads, and its second, and so on.
    slots: [[i32; PIECE]; MOST_SLOTS],
}

impl Default for Piece {
    fn default() -> Self {
        Self { bits: [0; 256], slots: [[0; PIECE]; MOST_SLOTS] }
    }
}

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
                    if !self.value_shallow(simd, cells, first..end) {
                        return self.value_deep(simd, cells, first..last);
                    }
                    first = end;
                }
                first
            },
        )
    }

    /// Values a piece of the lanes, if their values are small, and each has a few near moves and no
    /// deferred ones. Only the least that it can is done one lane at a time.
    #[inline(always)]
    fn value_shallow<S: Simd>(&mut self, simd: S, cells: &mut [Cell], lanes: Range<usize>) -> bool {
        let (earlier, own) = cells[..self.start + lanes.end].split_at_mut(self.start + lanes.start);
        let (far, near) = (&self.planes[lanes.clone()], &self.near.lanes[lanes]);
        let Piece { bits, slots } = &mut *self.piece;
        if self.all_near == 0 {
            bits[BLOCK..].iter_mut().zip(far).for_each(|(bit, &far)| *bit = least_absent(far));
        } else {
            let Some(earlier) = earlier.last_chunk::<BLOCK>() else { return false };
            let marks = earlier.iter().chain(near).fold(0, |all, one| all | one);
            let Some(rounds) = (marks >= 0).then(|| list_slots(near, slots)).flatten() else {
                return false;
            };
            for at in [0, 16] {
                let values = i32x16::from_slice(simd, &earlier[at..][..16]);
                bit_in_plane(values, 0).store_slice(&mut bits[at..][..16]);
            }
            match rounds {
                0 => value_in_turn::<0>(bits, slots, far, near),
                1 => value_in_turn::<1>(bits, slots, far, near),
                2 => value_in_turn::<2>(bits, slots, far, near),
                4 => value_in_turn::<4>(bits, slots, far, near),
                _ => value_in_turn::<MOST_SLOTS>(bits, slots, far, near),
            }
        }
        let bits = &bits[BLOCK..][..own.len()];
        let are_small = bits.iter().fold(true, |all, &bit| all & (bit > 0));
        if are_small {
            own.iter_mut().zip(bits).for_each(|(cell, &bit)| *cell = exponent(bit));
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

#[inline(always)]
fn least_absent(reached: i32) -> i32 {
    !reached & reached.wrapping_add(1)
}

/// Of a power of two, or -127 for 0. That of a float can be found in vectors.
#[inline(always)]
fn exponent(bit: i32) -> i32 {
    ((bit as f32).to_bits() >> 23) as i32 - 127
}

/// Lists the cells of each lane's set but the one before it, in rounds. Gives how many rounds that
/// took, as a power of two or 0, if not too many. A lane that has no more gets a slot past the piece.
#[inline(always)]
fn list_slots(near: &[i32], slots: &mut [[i32; PIECE]; MOST_SLOTS]) -> Option<usize> {
    let mut left = [0; PIECE];
    let left = &mut left[..near.len()];
    left.iter_mut().zip(near).for_each(|(left, near)| *left = near & !1);
    let mut rounds: usize = 0;
    while left.iter().fold(0, |all, set| all | set) != 0 || rounds & rounds.wrapping_sub(1) != 0 {
        for (lane, (slot, set)) in slots.get_mut(rounds)?.iter_mut().zip(&mut *left).enumerate() {
            let nearest = *set & set.wrapping_neg();
            (*slot, *set) = ((BLOCK + lane - 1) as i32 - exponent(nearest), *set ^ nearest);
        }
        rounds += 1;
    }
    Some(rounds)
}

/// The value before stays in a register, since a chain through memory would set the pace.
#[inline(never)]
fn value_in_turn<const ROUNDS: usize>(
    bits: &mut [i32; 256],
    slots: &[[i32; PIECE]; MOST_SLOTS],
    far: &[i32],
    near: &[i32],
) {
    let mut latest = bits[BLOCK - 1];
    for lane in 0..far.len().min(near.len()).min(PIECE) {
        let before = |round: &[i32; PIECE]| bits[round[lane] as u8 as usize];
        let reached = slots[..ROUNDS].iter().fold(far[lane], |all, round| all | before(round));
        latest = least_absent(reached | latest & -(near[lane] & 1));
        bits[BLOCK + lane] = latest;
    }
}
