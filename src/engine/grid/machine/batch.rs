//! The options of a batch of consecutive states, a lane for each.
//!
//! Options whose values are known are marked at once. The rest lead mostly into the batch itself,
//! and are deferred: their cells are noted, and read when the state's turn comes.

use fearless_simd::{i32x16, prelude::*};

use super::seen::{SHIFTED_PLANES, bit_in_plane};
use super::tables::Places;
use super::vector::{Vector, counting, for_blocks, masked};
use super::{LANES, Mask, Seen};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::grid::region::{Cell, LIMIT};

/// In place of a deferred option's value, for a lane that lacks the option.
const NO_MOVE: i32 = LIMIT as i32;
/// A cell of the table's margin, which holds 0.
const ZERO_CELL: i32 = 0;
/// Past this, a batch is better taken state by state.
const MOST_COLUMNS: usize = 1 << 12;
/// The padding keeps one lane's words from crowding into a few sets of the cache.
const PLANE_LEN: usize = LANES + 16;

#[derive(Default)]
pub(in crate::engine::grid) struct Batch {
    /// Plane `p` has for each lane a bit for each value from `32 * p` on.
    planes: MeteredVec<i32>,
    plane_count: usize,
    /// For each deferred option, the cells of its unknown parts, and then the xor of the others.
    columns: MeteredVec<Vector<i32>>,
    columns_used: usize,
    /// For each deferred option, where its columns end.
    ends: Vec<usize>,
    /// Lanes that have been set aside, to be valued one by one.
    pub incomplete: Mask,
    scratch: Vector<i32>,
}

impl Batch {
    /// Starts on other states. No value from `ceiling` on can change a mex, or else there is none.
    pub fn reset(&mut self, ceiling: usize, budget: &Budget) -> Result<()> {
        (self.plane_count, self.columns_used) = (ceiling.div_ceil(32), 0);
        self.incomplete = Mask::default();
        self.ends.clear();
        self.planes.clear();
        self.planes.resize(self.plane_count.max(2).next_multiple_of(2) * PLANE_LEN, 0, budget)
    }

    #[inline(always)]
    fn column(&mut self, lanes: Mask, budget: &Budget) -> Result<Option<&mut Vector<i32>>> {
        if self.columns_used == MOST_COLUMNS {
            self.incomplete = self.incomplete | lanes;
            return Ok(None);
        }
        if self.columns_used == self.columns.len() {
            self.columns.push(Vector::default(), budget)?;
        }
        self.columns_used += 1;
        Ok(Some(&mut self.columns[self.columns_used - 1]))
    }

    /// Notes where a part of the current option will be found, in the lanes where it is `unknown`.
    #[inline(always)]
    pub(super) fn defer_part<S: Simd>(
        &mut self,
        simd: S,
        places: Places,
        unknown: Mask,
        words: usize,
        budget: &Budget,
    ) -> Result<()> {
        let Some(column) = self.column(unknown, budget)? else { return Ok(()) };
        for_blocks!(at in words, by 16 => {
            let cells = match places {
                Places::Ramp { first, step } => (counting(simd) + at as i32) * step as i32 + first as i32,
                Places::Each(cells) => cells.load(simd, at & cells.wrap),
            };
            column.store(at, masked(&unknown, at, cells, ZERO_CELL))
        });
        Ok(())
    }

    /// Ends an option. `values` has the xor of its known parts, and `deferred` the lanes with others.
    #[inline(always)]
    pub(super) fn defer<S: Simd>(
        &mut self,
        simd: S,
        values: &Vector<i32>,
        deferred: Mask,
        words: usize,
        budget: &Budget,
    ) -> Result<()> {
        let first = self.ends.last().copied().unwrap_or(0);
        if !deferred.is_empty()
            && let Some(column) = self.column(deferred, budget)?
        {
            for_blocks!(at in words, by 16 => {
                column.store(at, masked(&deferred, at, values.load(simd, at), NO_MOVE))
            });
            self.ends.push(self.columns_used);
        } else {
            self.columns_used = first;
        }
        Ok(())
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
        let (planes, count) = (&mut self.planes[..], active.count());
        if count <= words * 8 * self.plane_count.min(4) {
            for lane in active.lanes() {
                let value = values.lanes[lane] as u32 as usize;
                if let Some(bits) = planes.get_mut(value / 32 * PLANE_LEN + lane) {
                    *bits |= 1 << (value % 32);
                }
            }
        } else if self.plane_count <= SHIFTED_PLANES {
            for (plane, bits) in
                planes.chunks_exact_mut(PLANE_LEN).take(self.plane_count).enumerate()
            {
                for_blocks!(at in words, by 16 => {
                    let new = bit_in_plane(masked(&active, at, values.load(simd, at), -1), plane);
                    let bits = &mut bits[at % LANES..][..16];
                    (i32x16::from_slice(simd, bits) | new).store_slice(bits)
                });
            }
        } else {
            let (one, past) = (i32x16::splat(simd, 1), planes.len().div_ceil(PLANE_LEN) as i32);
            for_blocks!(at in words, by 16 => {
                let lanes: i32x16<S> = values.load(simd, at);
                let plane = (lanes >> 5).min(past);
                self.scratch.store(at, masked(&active, at, one << (lanes & 31), 0));
                values.store(at, plane * PLANE_LEN as i32 + counting(simd) + at as i32)
            });
            for (&place, bit) in values.lanes[..words * 64].iter().zip(&self.scratch.lanes) {
                if let Some(bits) = planes.get_mut(place as u32 as usize) {
                    *bits |= bit;
                }
            }
        }
    }

    /// A lane's bits for the 64 values from `64 * word` on.
    #[inline(always)]
    pub fn word(&self, lane: usize, word: usize) -> u64 {
        let low = 2 * word * PLANE_LEN + lane;
        match (self.planes.get(low), self.planes.get(low + PLANE_LEN)) {
            (Some(&low), Some(&high)) => u64::from(low as u32) | u64::from(high as u32) << 32,
            _ => 0,
        }
    }

    /// Marks a lane's deferred options, and tells whether all have values by now.
    #[inline(always)]
    pub fn mark_deferred(&self, lane: usize, cells: &[Cell], seen: &mut Seen) -> bool {
        let (lane, mut first, mut marks) = (lane % LANES, 0, 0);
        for &end in &self.ends {
            let mut value = self.columns[end - 1].lanes[lane];
            if value != NO_MOVE {
                for part in &self.columns[first..end - 1] {
                    let cell = cells[part.lanes[lane] as usize];
                    (value, marks) = (value ^ cell, marks | cell);
                }
                seen.mark(value);
            }
            first = end;
        }
        marks >= 0
    }

    /// Values the states of `lanes` in turn, lane 0 being at `start`, for as long as that takes
    /// only one word of bits. Gives the lane where it stopped, and the bits of all the values found.
    #[inline(always)]
    pub fn value_small(
        &self,
        cells: &mut [Cell],
        start: usize,
        lanes: std::ops::Range<usize>,
    ) -> (usize, Cell) {
        if self.columns_used != 2 * self.ends.len() {
            return (lanes.start, 0);
        }
        let (options, _) = self.columns[..self.columns_used].as_chunks::<2>();
        let (low, high) = (&self.planes[..LANES], &self.planes[PLANE_LEN..][..LANES]);
        let mut all = 0;
        for lane in lanes.start..lanes.end.min(LANES) {
            let mut bits = u64::from(low[lane] as u32) | u64::from(high[lane] as u32) << 32;
            let mut marks = 0;
            for [part, rest] in options {
                let cell = cells[part.lanes[lane] as u32 as usize];
                bits |= 1 << ((cell ^ rest.lanes[lane]) as u32).min(63);
                marks |= cell;
            }
            let value = bits.trailing_ones() as Cell;
            if marks < 0 || value >= 63 {
                return (lane, all);
            }
            cells[start + lane] = value;
            all |= value;
        }
        (lanes.end, all)
    }
}
