//! Values runs of cells at which no line begins, in a game that has few moves besides its rays.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{mask64x8, u64x8};
use smallvec::SmallVec;

use super::{CHUNK_VALUES, Chunk, Line, Rays, Ring};
use crate::base::limits::Budget;
use crate::engine::grid::machine::{Batch, Mask, Seen};
use crate::engine::grid::region::{Cell, Region};

/// A ring, as plain slices that can stay in registers.
struct Cursor<'a> {
    lines: &'a mut [Line],
    sets: &'a mut [Chunk],
    current: usize,
    open: Mask,
}

/// The other moves of the states, all of which the batch has deferred.
pub(in crate::engine::grid) struct Beside<'a> {
    pub batch: &'a Batch,
    pub seen: &'a mut Seen,
    pub budget: &'a Budget,
}

impl Rays {
    /// Values the states of some `lanes` of the batch at `start`. The first is the current one, and
    /// has this `state`. Gives the lane where it stopped, as a cell needed more care.
    #[inline(never)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        (region, state): (&Region, &[i64]),
        (cells, start): (&mut [Cell], usize),
        lanes: Range<usize>,
        beside: Option<Beside>,
    ) -> usize {
        let inner = self.rings.iter().map(|ring| ring.inner_cells(state, region));
        let lanes = lanes.start..lanes.start + inner.fold(lanes.len(), usize::min);
        if lanes.is_empty() {
            return lanes.end;
        }
        let run = Mask::first(lanes.end as i64) & !Mask::first(lanes.start as i64);
        let is_plain = beside.is_none() && self.rings.iter().all(|it| (run & !it.open).is_empty());
        let (rings, width) = (&mut self.rings[..], self.width);
        simd.vectorize(
            #[inline(always)]
            || match rings.len() {
                2 if is_plain => fill_plain::<S, 2>(simd, rings, width, &mut cells[start..], lanes),
                3 if is_plain => fill_plain::<S, 3>(simd, rings, width, &mut cells[start..], lanes),
                4 if is_plain => fill_plain::<S, 4>(simd, rings, width, &mut cells[start..], lanes),
                _ => fill_any(simd, rings, width, (cells, start), lanes, beside),
            },
        )
    }
}

impl Ring {
    /// For how many cells from `state` on, along the innermost axis, a step stays in the box.
    #[inline(always)]
    fn inner_cells(&self, state: &[i64], region: &Region) -> usize {
        let along = region.nesting[0];
        let axis = region.axes[along];
        let (mut first, mut last) = (axis.first, axis.last);
        for (index, inner) in &self.inner {
            if !inner.contains(&state[*index]) {
                return 0;
            } else if *index == along {
                (first, last) = (first.max(inner.start), last.min(inner.end - 1));
            }
        }
        state[along].abs_diff(if axis.stride > 0 { last } else { first }) as usize + 1
    }

    #[inline(always)]
    fn cursor(&mut self) -> Cursor<'_> {
        Cursor {
            lines: &mut self.lines,
            sets: &mut self.sets,
            current: self.current,
            open: self.open,
        }
    }
}

/// For a few rings that every lane moves along, and no other moves.
#[inline(always)]
fn fill_plain<S: Simd, const N: usize>(
    simd: S,
    rings: &mut [Ring],
    width: usize,
    cells: &mut [Cell],
    mut lanes: Range<usize>,
) -> usize {
    let rings: &mut [Ring; N] = rings.try_into().expect("the count has been matched");
    let mut cursors = rings.each_mut().map(Ring::cursor);
    while !lanes.is_empty()
        && let Some(value) = next_value(simd, &mut cursors, width, |_| true, |_| false)
    {
        cells[lanes.start] = value as Cell;
        lanes.start += 1;
    }
    let currents = cursors.map(|cursor| cursor.current);
    rings.iter_mut().zip(currents).for_each(|(ring, current)| ring.current = current);
    lanes.start
}

#[inline(always)]
fn fill_any<S: Simd>(
    simd: S,
    rings: &mut [Ring],
    width: usize,
    (cells, start): (&mut [Cell], usize),
    mut lanes: Range<usize>,
    mut beside: Option<Beside>,
) -> usize {
    let mut all: SmallVec<[Cursor; 8]> = rings.iter_mut().map(Ring::cursor).collect();
    let cursors = &mut all[..];
    while let lane = lanes.start
        && lane < lanes.end
    {
        if let Some(Beside { batch, seen, budget }) = &mut beside
            && !(seen.reset(width * CHUNK_VALUES, budget).is_ok()
                && batch.mark_deferred(lane, cells, seen))
        {
            break;
        }
        let is_taken = |value| beside.as_ref().is_some_and(|beside| beside.seen.has(value));
        let Some(value) = next_value(simd, cursors, width, |it| it.open.has(lane), is_taken) else {
            break;
        };
        cells[start + lane] = value as Cell;
        lanes.start += 1;
    }
    let currents: SmallVec<[usize; 8]> = all.into_iter().map(|cursor| cursor.current).collect();
    rings.iter_mut().zip(currents).for_each(|(ring, current)| ring.current = current);
    lanes.start
}

/// Adds the current cell's value to its lines and moves on, unless a line has failed or is too short.
#[inline(always)]
fn next_value<S: Simd>(
    simd: S,
    cursors: &mut [Cursor],
    width: usize,
    is_open: impl Fn(&Cursor) -> bool,
    is_taken: impl Fn(usize) -> bool,
) -> Option<usize> {
    let (mut index, mut has_failed) = (0, false);
    for cursor in cursors.iter().filter(|cursor| is_open(cursor)) {
        let line = cursor.lines[cursor.current];
        (index, has_failed) = (index.max(line.full as usize), has_failed | line.has_failed);
    }
    let (value, bit) = 'chunks: loop {
        if has_failed || index >= width {
            return None;
        }
        let mut union = u64x8::splat(simd, 0);
        for cursor in cursors.iter().filter(|cursor| is_open(cursor)) {
            union |= u64x8::from_slice(simd, &cursor.sets[cursor.current * width + index].0);
        }
        while let gaps @ 1.. = union.simd_ne(u64::MAX).to_bitmask() {
            let is_first_gap = mask64x8::from_bitmask(simd, gaps & gaps.wrapping_neg());
            let bit = is_first_gap.select(!union & (union + 1), u64x8::splat(simd, 0));
            let word = gaps.trailing_zeros() as usize % 8;
            let value =
                index * CHUNK_VALUES + word * 64 + union.to_array()[word].trailing_ones() as usize;
            if !is_taken(value) {
                break 'chunks (value, bit);
            }
            union |= bit;
        }
        index += 1;
    };
    // The sets are changed a whole vector at a time: a narrower write would stall the next read.
    for cursor in cursors {
        let first = cursor.current * width;
        let Chunk(words) = &mut cursor.sets[first + index];
        let chunk = u64x8::from_slice(simd, words) | bit;
        chunk.store_slice(words);
        if chunk.simd_eq(u64::MAX).all_true() {
            cursor.lines[cursor.current].count_full(&cursor.sets[first..first + width]);
        }
        cursor.current =
            if cursor.current + 1 == cursor.lines.len() { 0 } else { cursor.current + 1 };
    }
    Some(value)
}
