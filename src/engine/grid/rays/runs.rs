//! Fills the table of a game that has only rays, mostly in runs of cells at which no line begins.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{mask64x8, u64x8};

use super::{CHUNK_VALUES, Chunk, Line, Rays, Ring};
use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::engine::grid::board::Board;
use crate::engine::grid::region::{Cell, FAILED, PENDING, Region, as_cell};

/// A ring, as plain slices that can stay in registers.
struct Cursor<'a> {
    lines: &'a mut [Line],
    sets: &'a mut [Chunk],
    current: usize,
}

impl Rays {
    /// For a game that has only self. `is_fresh` says that none of `cells` has a value yet.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        board: &mut Board,
        own: usize,
        mut cells: Range<usize>,
        is_fresh: bool,
        budget: &Budget,
    ) -> Result<()> {
        let mut state = board.regions[own].state(cells.start);
        while !cells.is_empty() {
            let (region, cell) = (&board.regions[own], cells.start);
            if is_fresh && region.running_xors.is_none() {
                cells.start += self.fill_run(simd, &state, region, &mut board.cells[cells.clone()]);
                if cells.start > cell {
                    board.value_bits |=
                        board.cells[cell..cells.start].iter().fold(0, |bits, value| bits | value);
                    state = region.state(cells.start);
                    continue;
                }
            }
            let is_sound = self.arrive(&state, region, &mut board.escapes[own]);
            region.advance(&mut state);
            if board.cells[cell] == PENDING {
                board.set(own, cell, if is_sound { as_cell(self.mex()) } else { FAILED });
            }
            self.leave(board.cells[cell], budget)?;
            cells.start += 1;
        }
        Ok(())
    }

    /// Values some of `cells`, the first of which is the current one and has this `state`. Gives
    /// how many, which is none where a cell needs more care.
    #[inline(always)]
    fn fill_run<S: Simd>(
        &mut self,
        simd: S,
        state: &[i64],
        region: &Region,
        cells: &mut [Cell],
    ) -> usize {
        let inner = self.rings.iter().map(|ring| ring.inner_cells(state, region));
        let len = inner.fold(cells.len(), usize::min);
        let (rings, width, cells) = (&mut self.rings[..], self.width, &mut cells[..len]);
        match rings.len() {
            1 => fill_with::<S, 1>(simd, rings, width, cells),
            2 => fill_with::<S, 2>(simd, rings, width, cells),
            3 => fill_with::<S, 3>(simd, rings, width, cells),
            4 => fill_with::<S, 4>(simd, rings, width, cells),
            _ => 0,
        }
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
}

#[inline(always)]
fn fill_with<S: Simd, const N: usize>(
    simd: S,
    rings: &mut [Ring],
    width: usize,
    cells: &mut [Cell],
) -> usize {
    let rings: &mut [Ring; N] = rings.try_into().expect("the count has been matched");
    let mut cursors = rings.each_mut().map(|Ring { lines, sets, current, .. }| Cursor {
        lines,
        sets,
        current: *current,
    });
    let mut filled = 0;
    while filled < cells.len()
        && let Some(value) = next_value(simd, &mut cursors, width)
    {
        cells[filled] = value as Cell;
        filled += 1;
    }
    let currents = cursors.map(|cursor| cursor.current);
    rings.iter_mut().zip(currents).for_each(|(ring, current)| ring.current = current);
    filled
}

/// Adds the current cell's value to its lines and moves on, unless a line has failed or is too short.
#[inline(always)]
fn next_value<S: Simd, const N: usize>(
    simd: S,
    cursors: &mut [Cursor; N],
    width: usize,
) -> Option<usize> {
    let (mut index, mut has_failed) = (0, false);
    for cursor in cursors.iter() {
        let line = cursor.lines[cursor.current];
        (index, has_failed) = (index.max(line.full as usize), has_failed | line.has_failed);
    }
    let (union, open) = loop {
        if has_failed || index >= width {
            return None;
        }
        let mut union = u64x8::splat(simd, 0);
        for cursor in cursors.iter() {
            union |= u64x8::from_slice(simd, &cursor.sets[cursor.current * width + index].0);
        }
        match union.simd_ne(u64::MAX).to_bitmask() {
            0 => index += 1,
            open => break (union, open),
        }
    };
    // The sets are changed a whole vector at a time: a narrower write would stall the next read.
    let is_first_open = mask64x8::from_bitmask(simd, open & open.wrapping_neg());
    let bit = is_first_open.select(!union & (union + 1), u64x8::splat(simd, 0));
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
    let word = open.trailing_zeros() as usize;
    Some(index * CHUNK_VALUES + word * 64 + union.to_array()[word].trailing_ones() as usize)
}
