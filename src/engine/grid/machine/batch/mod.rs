//! The options of a batch of consecutive states, a lane for each.
//!
//! Options whose values are known are marked at once. The rest lead mostly into the batch itself,
//! and are deferred: their cells are noted, and read when the state's turn comes. A move to one of
//! the last few cells is noted as a single bit, and one to a cell before those is [`Late`].

mod late;
mod recent;
mod valuing;

use std::ops::Range;

use fearless_simd::{i32x16, prelude::*};
use late::Late;
use recent::{HAS_MORE, NEAR};
use valuing::Piece;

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
    late: Late,
    piece: Box<Piece>,
    /// How many words the lanes take. A move may be run on fewer.
    words: usize,
    /// Lanes that the guard being run has let through.
    pub passed: Mask,
    /// Lanes that have been set aside, to be valued one by one.
    pub incomplete: Mask,
    scratch: Vector<i32>,
}

impl Batch {
    /// Starts on the states of `cells`. No value from `ceiling` on can change a mex, or else
    /// there is none. Without a ceiling, it defers all options.
    pub fn reset(
        &mut self,
        cells: Range<usize>,
        ceiling: Option<usize>,
        budget: &Budget,
    ) -> Result<()> {
        (self.plane_count, self.columns_used) = (ceiling.unwrap_or(0).div_ceil(32), 0);
        (self.start, self.defers_all) = (cells.start, ceiling.is_none());
        self.words = cells.len().div_ceil(64);
        self.late.clear();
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

    /// Notes the moves to single states that lie in the batch or just before it, and gives the other
    /// lanes.
    #[inline(always)]
    pub(super) fn take_inside<S: Simd>(
        &mut self,
        simd: S,
        places: Places,
        active: Mask,
        words: usize,
    ) -> Mask {
        // One lane shows whether it is worth looking at all.
        let Some(lane) = active.last() else { return active };
        let gap = (self.start + lane - 1).wrapping_sub(places.at(lane));
        if gap >= NEAR.max(lane) {
            return active;
        }
        let further = active & !self.take_near(simd, places, active, gap, words);
        // Large values are found lane by lane, where a known one costs less.
        let is_taken = !further.is_empty()
            && (1..=4).contains(&self.plane_count)
            && self.late.take(simd, places, further, words);
        if is_taken { Mask::default() } else { further }
    }

    /// Notes the moves to the last few cells, and gives their lanes. `gap` is that of some lane.
    #[inline(always)]
    fn take_near<S: Simd>(
        &mut self,
        simd: S,
        places: Places,
        active: Mask,
        gap: usize,
        words: usize,
    ) -> Mask {
        match places {
            Places::Ramp { step: 1, .. } if gap < NEAR => {
                for_masked!(at, keep in words, &active => {
                    let bits = keep(i32x16::splat(simd, 1 << gap), 0);
                    self.near.store(at, bits | self.near.load::<S, i32x16<S>>(simd, at))
                });
                self.all_near |= 1 << gap;
                active
            }
            Places::Ramp { .. } => Mask::default(),
            Places::Each(cells) => {
                let mut all = i32x16::splat(simd, 0);
                let is_near = mask_where!(at in words, by 16 => {
                    let before = counting(simd) + (self.start + at - 1) as i32;
                    let gaps = before - cells.load::<S, i32x16<S>>(simd, at & cells.wrap);
                    let bits = masked(&active, at, bit_in_plane(gaps, 0) & !HAS_MORE as i32, 0);
                    self.near.store(at, bits | self.near.load::<S, i32x16<S>>(simd, at));
                    all |= bits;
                    bits.simd_ne(0)
                });
                self.all_near |= all.to_array().iter().fold(0, |all, bits| all | bits) as u32;
                is_near
            }
        }
    }

    /// Notes where a part of the current option will be found, in the lanes where it is `unknown`.
    #[inline(always)]
    pub(super) fn defer_part<S: Simd>(
        &mut self,
        simd: S,
        places: Places,
        unknown: Mask,
        budget: &Budget,
    ) -> Result<()> {
        let words = self.words;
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
        budget: &Budget,
    ) -> Result<()> {
        let words = self.words;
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
        near == 0 && self.late.is_empty() || {
            let mut marker = seen.marker();
            let mut marks = self.visit(lane, near, cells, |it| marker.mark(it));
            for cell in self.late.cells_of(lane) {
                marker.mark(cells[cell]);
                marks |= cells[cell];
            }
            marks >= 0
        }
    }
}
