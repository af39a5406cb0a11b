//! The options of a batch of consecutive states, a lane for each.
//!
//! Options whose values are known are marked at once. The rest lead mostly into the batch itself,
//! and are deferred: their cells are noted, and read when the state's turn comes. A move to one of
//! the last few cells is noted as a single bit.

use std::ops::Range;

use fearless_simd::{i32x16, prelude::*};

use super::recent::{HAS_MORE, NEAR, Recent};
use super::seen::bit_in_plane;
use super::tables::Places;
use super::vector::{Vector, counting, for_blocks, for_masked, mask_where, masked};
use super::{LANES, Mask, Seen};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::grid::region::{Cell, LIMIT};

/// Values below this many times 32 are marked by vector shifts, and others one by one.
const SHIFTED_PLANES: usize = 6;
/// In place of a deferred option's value, for a lane that lacks the option.
const NO_MOVE: i32 = LIMIT as i32;
/// A cell of the table's margin, which holds 0.
const ZERO_CELL: i32 = 0;
/// Past this, a batch is better taken state by state.
const MOST_COLUMNS: usize = 1 << 12;
/// Lanes are valued so many at a time, so that a short row pays only for its own.
const PIECE: usize = 64;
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
    /// For each deferred option, how many unknown parts it has.
    part_counts: Vec<usize>,
    /// Whether each has just one.
    has_single_parts: bool,
    /// Where the columns of the last of them end.
    end: usize,
    /// Whether even known values are kept as deferred ones, which takes less room if they are few.
    pub defers_all: bool,
    /// The cell of lane 0.
    start: usize,
    /// For each lane, the set of recent cells that are options, and whether it has deferred ones.
    near: Vector<i32>,
    /// The union of those sets.
    all_near: u32,
    /// Lanes that the guard being run has let through.
    pub passed: Mask,
    /// Lanes that have been set aside, to be valued one by one.
    pub incomplete: Mask,
    scratch: Vector<i32>,
}

impl Batch {
    /// Starts on the states from the cell `start` on. No value from `ceiling` on can change a mex, or
    /// else there is none. Without a ceiling, it defers all options.
    pub fn reset(&mut self, start: usize, ceiling: Option<usize>, budget: &Budget) -> Result<()> {
        (self.plane_count, self.columns_used) = (ceiling.unwrap_or(0).div_ceil(32), 0);
        (self.start, self.defers_all) = (start, ceiling.is_none());
        if std::mem::take(&mut self.all_near) != 0 {
            self.near.lanes.fill(0);
        }
        self.incomplete = Mask::default();
        self.part_counts.clear();
        (self.end, self.has_single_parts) = (0, true);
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

    /// Notes the moves to single states that lie just before their own, and gives the other lanes.
    #[inline(always)]
    pub(super) fn take_near<S: Simd>(
        &mut self,
        simd: S,
        places: Places,
        active: Mask,
        words: usize,
    ) -> Mask {
        // One lane shows whether it is worth looking at all.
        let Some(lane) = active.lanes().next() else { return active };
        let gap = (self.start + lane - 1).wrapping_sub(places.at(lane));
        if gap >= NEAR {
            return active;
        }
        let mut all = i32x16::splat(simd, 1 << gap);
        let is_near = match places {
            Places::Ramp { step: 1, .. } => {
                for_masked!(at, keep in words, &active => {
                    let bits = keep(i32x16::splat(simd, 1 << gap), 0);
                    self.near.store(at, bits | self.near.load::<S, i32x16<S>>(simd, at))
                });
                active
            }
            Places::Ramp { .. } => return active,
            Places::Each(cells) => mask_where!(at in words, by 16 => {
                let before = counting(simd) + (self.start + at - 1) as i32;
                let gaps = before - cells.load::<S, i32x16<S>>(simd, at & cells.wrap);
                let bits = masked(&active, at, bit_in_plane(gaps, 0) & !HAS_MORE as i32, 0);
                self.near.store(at, bits | self.near.load::<S, i32x16<S>>(simd, at));
                all |= bits;
                bits.simd_ne(0)
            }),
        };
        self.all_near |= all.to_array().iter().fold(0, |all, bits| all | bits) as u32;
        active & !is_near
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
        if !deferred.is_empty()
            && let Some(column) = self.column(deferred, budget)?
        {
            for_blocks!(at in words, by 16 => {
                column.store(at, masked(&deferred, at, values.load(simd, at), NO_MOVE))
            });
            for_blocks!(at in words, by 16 => {
                let flags = masked(&deferred, at, i32x16::splat(simd, HAS_MORE as i32), 0);
                self.near.store(at, flags | self.near.load::<S, i32x16<S>>(simd, at))
            });
            self.all_near |= HAS_MORE;
            self.part_counts.push(self.columns_used - 1 - self.end);
            self.has_single_parts &= self.columns_used == self.end + 2;
            self.end = self.columns_used;
        } else {
            self.columns_used = self.end;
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
        if count <= words * (8 + 4 * self.plane_count.min(SHIFTED_PLANES)) {
            for lane in active.lanes() {
                let value = values.lanes[lane] as u32 as usize;
                if let Some(bits) = planes.get_mut(value / 32 * PLANE_LEN + lane) {
                    *bits |= 1 << (value % 32);
                }
            }
        } else if self.plane_count == 1 {
            let bits = &mut planes[..LANES];
            for_masked!(at, keep in words, &active => {
                let new = keep(bit_in_plane(values.load(simd, at), 0), 0);
                let bits = &mut bits[at & (LANES - 16)..][..16];
                (i32x16::from_slice(simd, bits) | new).store_slice(bits)
            });
        } else if self.plane_count <= SHIFTED_PLANES {
            let (planes, _) = planes[..self.plane_count * PLANE_LEN].as_chunks_mut::<PLANE_LEN>();
            for_blocks!(at in words, by 16 => {
                let lanes: i32x16<S> = values.load(simd, at);
                let (bit, mut plane) = (masked(&active, at, i32x16::splat(simd, 1) << (lanes & 31), 0), lanes >> 5);
                for bits in planes.iter_mut() {
                    let bits = &mut bits[at & (LANES - 16)..][..16];
                    (i32x16::from_slice(simd, bits) | bit & plane.simd_eq(0).to_vector()).store_slice(bits);
                    plane -= 1;
                }
            });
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

    /// Visits the values of a set of a lane's recent cells, and those of its deferred options if the
    /// set says so. The result is negative if one has no value yet.
    #[inline(always)]
    fn visit(&self, lane: usize, set: u32, cells: &[Cell], mut visit: impl FnMut(Cell)) -> Cell {
        let (mut columns, mut marks, mut near) = (&self.columns[..], 0, set & !HAS_MORE);
        while near != 0 {
            let cell = cells[self.start + lane - 1 - near.trailing_zeros() as usize];
            visit(cell);
            (marks, near) = (marks | cell, near & (near - 1));
        }
        if set & HAS_MORE == 0 {
            return marks;
        }
        if self.has_single_parts {
            for [part, known] in self.columns[..self.end].as_chunks().0 {
                let cell = cells[part.lanes[lane % LANES] as u32 as usize];
                visit(cell ^ known.lanes[lane % LANES]);
                marks |= cell;
            }
            return marks;
        }
        for &count in &self.part_counts {
            let (parts, later) = columns.split_at(count);
            let mut value = later[0].lanes[lane % LANES];
            for part in parts {
                let cell = cells[part.lanes[lane % LANES] as u32 as usize];
                (value, marks) = (value ^ cell, marks | cell);
            }
            visit(value);
            columns = &later[1..];
        }
        marks
    }

    /// Marks a lane's deferred options, and tells whether all have values by now.
    #[inline(always)]
    pub fn mark_deferred(&self, lane: usize, cells: &[Cell], seen: &mut Seen) -> bool {
        let near = self.near.lanes[lane % LANES] as u32;
        near == 0 || {
            let mut marker = seen.marker();
            self.visit(lane, near, cells, |it| marker.mark(it)) >= 0
        }
    }

    /// Values the states of `lanes` in turn, for as long as that takes only one word of bits. Gives
    /// the lane where it stopped.
    #[inline(never)]
    pub fn value_small<S: Simd>(&self, simd: S, cells: &mut [Cell], lanes: Range<usize>) -> usize {
        let lanes = lanes.start..lanes.end.min(LANES);
        simd.vectorize(
            #[inline(always)]
            || {
                for first in lanes.clone().step_by(PIECE) {
                    if !self.value_shallow(cells, first..lanes.end.min(first + PIECE)) {
                        return self.value_deep(simd, cells, first..lanes.end);
                    }
                }
                lanes.end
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
    fn value_deep<S: Simd>(&self, simd: S, cells: &mut [Cell], lanes: Range<usize>) -> usize {
        let (low, high) = (&self.planes[..LANES], &self.planes[PLANE_LEN..][..LANES]);
        let (start, near) = (self.start, &self.near.lanes);
        let mut recent = Recent::new(simd, &cells[..start + lanes.start]);
        for lane in lanes.start..lanes.end.min(LANES) {
            let (mut bits, left_out) = recent.values_of(near[lane] as u32);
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
        lanes.end
    }
}
