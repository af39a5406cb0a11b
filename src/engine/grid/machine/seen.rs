//! The values of one state's options, and their mex.
//!
//! Long loops only list their values. Marking one takes about as long as comparing a dozen, so
//! the list is marked until few values are in doubt, and the rest of it is searched for those.

use fearless_simd::{i32x16, mask32x16, prelude::*};

use super::Mask;
use super::vector::{Vector, for_blocks, masked};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::grid::region::{Cell, PENDING};

/// A list that grows past this is marked, and starts again.
const MOST_LISTED: usize = 1 << 17;
/// How many values are compared in the time that marking one takes.
const COMPARED_PER_MARK: usize = 12;
/// What a search costs before it compares anything, in marks.
const MARKS_PER_SEARCH: usize = 40;
const FEWEST_MARKED: usize = 128;
/// While the mex is below 32, so much of the list is turned into bits by vector shifts.
const SHIFTED: usize = 256;

#[derive(Default)]
pub(in crate::engine::grid) struct Seen {
    /// A bit for each small value.
    small: [u64; 2],
    /// The same for any value, from whole sets of them.
    included: MeteredVec<u64>,
    /// For any value, the last `stamp` with which it was seen. A store is cheaper than setting a bit.
    stamps: MeteredVec<i32>,
    stamp: i32,
    is_stamped: bool,
    /// Those from `marked` to `listed` are values that have not been marked.
    list: MeteredVec<Cell>,
    marked: usize,
    listed: usize,
    /// The last mex that needed the list, as a guess at the next.
    guess: usize,
    /// No option's value from this on can change the mex, or else there is none.
    ceiling: usize,
    /// The cells of options that are still to be valued.
    pub waiting: MeteredVec<u32>,
}

pub(super) struct Marker<'a> {
    stamps: &'a mut [i32],
    stamp: i32,
}

impl Marker<'_> {
    #[inline(always)]
    pub fn mark(&mut self, value: Cell) {
        if let Some(place) = self.stamps.get_mut(value as u32 as usize) {
            *place = self.stamp;
        }
    }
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
        (self.marked, self.listed) = (0, 0);
        self.included.clear();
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

    #[inline(always)]
    pub fn mark(&mut self, value: Cell) {
        // Values that do not matter are marked above any mex.
        let value = (value as usize).min(self.ceiling + 1);
        if self.ceiling <= 64 {
            self.small[value / 64 % 2] |= 1 << (value % 64);
        } else {
            self.stamps[value] = self.stamp;
            self.is_stamped = true;
        }
    }

    #[inline]
    pub(super) fn include(&mut self, values: &[u64], budget: &Budget) -> Result<()> {
        let (shared, more) = values.split_at(self.included.len().min(values.len()));
        self.included.iter_mut().zip(shared).for_each(|(word, bits)| *word |= bits);
        budget.tick(values.len() as u64 / 16)?;
        self.included.extend_from_slice(more, budget)
    }

    /// For marking many values in a row.
    #[inline(always)]
    pub(super) fn marker(&mut self) -> Marker<'_> {
        self.is_stamped = true;
        Marker { stamps: &mut self.stamps, stamp: self.stamp }
    }

    /// Notes a cell that holds no value, and tells whether it may yet.
    #[inline]
    pub fn wait_for(&mut self, index: usize, cell: Cell, budget: &Budget) -> Result<bool> {
        if cell == PENDING {
            self.waiting.push(index as u32, budget)?;
        }
        Ok(cell == PENDING)
    }

    /// A place for `len` values at the end of the list. They count once they are kept.
    #[inline(always)]
    pub fn room(&mut self, len: usize, budget: &Budget) -> Result<&mut [Cell]> {
        if self.listed > MOST_LISTED {
            self.mark_listed(self.listed);
            (self.marked, self.listed) = (0, 0);
        }
        if self.list.len() < self.listed + len {
            self.list.resize(self.listed + len, 0, budget)?;
        }
        Ok(&mut self.list[self.listed..][..len])
    }

    #[inline(always)]
    pub fn keep(&mut self, len: usize) {
        self.listed += len;
    }

    /// Marks up to `count` more of the list.
    #[inline(never)]
    fn mark_listed(&mut self, count: usize) {
        let end = self.listed.min(self.marked + count);
        let mut marker = Marker { stamps: &mut self.stamps, stamp: self.stamp };
        let (eights, rest) = self.list[self.marked..end].as_chunks::<8>();
        eights.iter().for_each(|values| values.iter().for_each(|&value| marker.mark(value)));
        rest.iter().for_each(|&value| marker.mark(value));
        (self.marked, self.is_stamped) = (end, true);
    }

    #[inline(always)]
    pub(super) fn mark_lanes<S: Simd>(
        &mut self,
        simd: S,
        values: &Vector<i32>,
        active: Mask,
        words: usize,
        budget: &Budget,
    ) -> Result<()> {
        if active.count() <= 4 * words {
            for lane in active.lanes() {
                self.mark(values.lanes[lane]);
            }
        } else if self.ceiling <= 64 {
            for plane in 0..self.ceiling.div_ceil(32) {
                let mut bits = i32x16::splat(simd, 0);
                for_blocks!(at in words, by 16 => {
                    bits |= bit_in_plane(masked(&active, at, values.load(simd, at), -1), plane)
                });
                let bits = bits.to_array().iter().fold(0, |all, bit| all | bit);
                self.small[0] |= u64::from(bits as u32) << (plane * 32);
            }
        } else {
            let (room, mut len) = (self.room(64 * words, budget)?, 0);
            for_blocks!(at in words, by 16 => {
                let kept = active.bits_from(at) & 0xffff;
                let lanes: i32x16<S> = values.load(simd, at);
                let packed = if kept == 0xffff { lanes } else { lanes.compress(mask32x16::from_bitmask(simd, kept)) };
                packed.store_slice(&mut room[len..][..16]);
                len += kept.count_ones() as usize
            });
            self.keep(len);
        }
        Ok(())
    }

    /// Whether a [`Marker`] has been given this value.
    #[inline(always)]
    pub fn has(&self, value: usize) -> bool {
        self.stamps.get(value) == Some(&self.stamp)
    }

    /// The least value from `from` on that neither this nor `others` has. `others` gives the bits
    /// for 64 values at a time.
    #[inline(always)]
    pub fn mex<S: Simd>(
        &mut self,
        simd: S,
        mut from: usize,
        others: impl Fn(usize) -> u64,
    ) -> usize {
        let mut shifted = 0;
        if self.marked == 0 && self.listed > 0 {
            if self.guess < 32 {
                let bit = |value: &Cell| 1u32.checked_shl(*value as u32).unwrap_or(0);
                let bits = self.list[..self.listed.min(SHIFTED)]
                    .iter()
                    .fold(0, |bits, value| bits | bit(value));
                self.small[0] |= u64::from(bits);
                shifted = self.listed.min(SHIFTED);
            } else {
                self.mark_listed(4 * self.guess);
            }
        }
        let mut spent = 0;
        loop {
            from = self.least_unmarked(simd, from, &others);
            let start = if from < 32 { self.marked.max(shifted) } else { self.marked };
            let Some(at) = find(simd, &self.list[start..self.listed], from as Cell) else {
                self.guess = from.max(self.guess - self.guess.div_ceil(16));
                return from;
            };
            (from, spent) = (from + 1, spent + MARKS_PER_SEARCH + at / COMPARED_PER_MARK);
            if spent > FEWEST_MARKED.max(self.marked / 2) {
                self.mark_listed(FEWEST_MARKED.max(self.marked));
                spent = 0;
            }
        }
    }

    #[inline(always)]
    fn least_unmarked<S: Simd>(
        &self,
        simd: S,
        from: usize,
        others: &impl Fn(usize) -> u64,
    ) -> usize {
        let (mut word, mut bits) = (from / 64, (1 << (from % 64)) - 1);
        loop {
            bits |= (*others)(word) | self.small.get(word).unwrap_or(&0);
            bits |= self.included.get(word).unwrap_or(&0);
            if bits != u64::MAX
                && self.is_stamped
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
            (word, bits) = (word + 1, 0);
        }
    }
}

/// Roughly where `wanted` first stands.
#[inline(always)]
fn find<S: Simd>(simd: S, values: &[Cell], wanted: Cell) -> Option<usize> {
    let (blocks, rest) = values.as_chunks::<64>();
    for (index, block) in blocks.iter().enumerate() {
        let mut found = mask32x16::splat(simd, false);
        for lanes in block.chunks_exact(16) {
            found |= i32x16::from_slice(simd, lanes).simd_eq(wanted);
        }
        if found.any_true() {
            return Some(64 * index);
        }
    }
    rest.iter().fold(false, |found, &value| found | (value == wanted)).then_some(values.len())
}
