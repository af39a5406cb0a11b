//! Reading a table at an index for each lane: constant lists, remembered functions, and values.

use fearless_simd::{i32x16, prelude::*, u32x16};

use super::vector::{Vector, for_blocks, for_masked, masked};
use super::{LANES, Mask};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::grid::region::LIMIT;
use crate::language::eval::{Value, World};
use crate::lower::{Expr, Interpreter, Var};

/// Spare cells at each end of a table, so that a slice can be read whole if any lane is inside.
pub(in crate::engine::grid) const MARGIN: usize = LANES;

/// Each lane's index, once the registers have been read.
#[derive(Clone, Copy)]
pub(super) enum Places<'a> {
    Ramp { first: i64, step: i64 },
    Each(&'a Vector<i32>),
}

impl Places<'_> {
    #[inline(always)]
    pub fn at(self, lane: usize) -> usize {
        match self {
            Self::Ramp { first, step } => first.wrapping_add(step * lane as i64) as usize,
            Self::Each(indices) => indices.at(lane) as usize,
        }
    }

    /// The cells of all lanes if they are next to each other, and whether they run backward.
    #[inline(always)]
    pub fn slice(self, table: &[i32], words: usize) -> Option<(&[i32], bool)> {
        let len = words * 64;
        let (start, is_backward) = match self {
            Self::Ramp { first, step: 1 } => (first, false),
            Self::Ramp { first, step: -1 } => (first.wrapping_sub(len as i64 - 1), true),
            _ => return None,
        };
        Some((table.get(start as usize..)?.get(..len)?, is_backward))
    }

    /// Reads at least the active lanes.
    #[inline(always)]
    pub fn read<S: Simd>(
        self,
        simd: S,
        table: &[i32],
        active: Mask,
        words: usize,
        to: &mut Vector<i32>,
    ) {
        let Some(last) = table.len().checked_sub(1) else { return };
        to.wrap = usize::MAX;
        match (self, self.slice(table, words)) {
            (_, Some((slice, false))) => {
                for (block, cells) in slice.chunks_exact(16).enumerate() {
                    to.store(block * 16, i32x16::from_slice(simd, cells));
                }
            }
            (_, Some((slice, true))) => {
                for (block, cells) in slice.rchunks_exact(16).enumerate() {
                    to.store(block * 16, i32x16::from_slice(simd, cells).reverse());
                }
            }
            (Self::Ramp { first, step: 0 }, _) => {
                let lanes = i32x16::splat(simd, table[last.min(first as usize)]);
                for_blocks!(at in words, by 16 => to.store(at, lanes));
            }
            (Self::Each(indices), _) if indices.wrap != 0 && active.count() > 24 * words => {
                let last = u32x16::splat(simd, last as u32);
                for_masked!(at, keep in words, &active => {
                    let inside = keep(indices.load(simd, at), 0).bitcast::<u32x16<S>>().min(last);
                    to.store(at, inside.bitcast::<i32x16<S>>())
                });
                gather_all(table, &mut to.lanes[..64 * words]);
            }
            (Self::Each(indices), _) => {
                gather(table, active, to, |lane| indices.at(lane) as usize);
            }
            (Self::Ramp { first, step }, _) => {
                gather(table, active, to, |lane| first.wrapping_add(step * lane as i64) as usize);
            }
        }
    }
}

/// Replaces each index with its entry. The bounds checks keep this scalar, which is faster here.
#[inline(never)]
fn gather_all(table: &[i32], indices: &mut [i32]) {
    for eight in indices.as_chunks_mut::<8>().0 {
        eight.iter_mut().for_each(|lane| *lane = table[*lane as u32 as usize]);
    }
}

#[inline(never)]
fn gather(table: &[i32], active: Mask, to: &mut Vector<i32>, place: impl Fn(usize) -> usize) {
    for (word, mut bits) in active.0.into_iter().enumerate() {
        while bits != 0 {
            let lane = (64 * word + bits.trailing_zeros() as usize) % LANES;
            to.lanes[lane] = table[place(lane).min(table.len() - 1)];
            bits &= bits - 1;
        }
    }
}

/// Integers for a rule to look up. Entry `i` is at `MARGIN + i`.
pub(in crate::engine::grid) struct Table {
    pub cells: MeteredVec<i32>,
    /// If present, entries are computed when they are first read.
    pub formula: Option<Formula>,
}

/// An expression in one integer variable.
pub(in crate::engine::grid) struct Formula {
    pub expr: Expr,
    pub variable: Var,
    /// The variable's value at entry 0.
    pub first: i64,
    /// If not, it is an integer below [`LIMIT`] in size.
    pub is_truth: bool,
}

const NOT_COMPUTED: i32 = i32::MIN;
const UNDEFINED: i32 = i32::MIN + 1;

impl Table {
    pub fn new(len: usize, formula: Option<Formula>, budget: &Budget) -> Result<Self> {
        let blank = if formula.is_some() { NOT_COMPUTED } else { 0 };
        budget.tick(len as u64 / 8)?;
        Ok(Self { cells: MeteredVec::filled(len + 2 * MARGIN, blank, budget)?, formula })
    }

    pub fn entries(&mut self) -> &mut [i32] {
        let end = self.cells.len() - MARGIN;
        &mut self.cells[MARGIN..end]
    }

    /// The cell at `index`, or `None` if the formula has no fitting value there.
    #[inline]
    pub(super) fn get(&mut self, index: usize, world: &World) -> Result<Option<i32>> {
        let Some(cell) = self.cells.get_mut(index) else { return Ok(None) };
        let Some(formula) = &self.formula else { return Ok(Some(*cell)) };
        if *cell == NOT_COMPUTED {
            *cell = formula.at(index as i64 - MARGIN as i64, world)?;
        }
        Ok(Some(*cell).filter(|&cell| cell != UNDEFINED))
    }
}

impl Formula {
    #[inline(never)]
    fn at(&self, entry: i64, world: &World) -> Result<i32> {
        let mut interpreter = Interpreter::new(world);
        interpreter.set(self.variable, Some(Value::Int(self.first.wrapping_add(entry))));
        let value = crate::engine::grid::interpret(world, || interpreter.value(&self.expr))?;
        Ok(match (value.flatten(), self.is_truth) {
            (Some(Value::Int(value)), false) if (-LIMIT..LIMIT).contains(&value) => value as i32,
            (Some(Value::Bool(holds)), true) => holds.into(),
            _ => UNDEFINED,
        })
    }
}
