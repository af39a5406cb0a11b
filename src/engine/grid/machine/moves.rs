//! Looks up the parts of a move in every lane, and hands on the xor of their values.

use fearless_simd::{i32x16, prelude::*};

use super::tables::Places;
use super::vector::{Vector, for_blocks, for_masked, mask_where, masked};
use super::{Context, Mask, Sink};
use crate::base::error::Result;
use crate::engine::grid::region::{Cell, FAILED};

/// The move being put together.
#[derive(Default)]
pub(super) struct Draft {
    /// The lanes in which it is a move.
    pub lanes: Mask,
    /// Those in which a part has no value yet.
    unknown: Mask,
    has_parts: bool,
    values: Box<Vector<i32>>,
    part: Box<Vector<i32>>,
}

impl Draft {
    #[inline(always)]
    pub fn begin(&mut self, lanes: Mask) {
        (self.lanes, self.unknown, self.has_parts) = (lanes, Mask::default(), false);
    }

    /// The usual case in one pass: the cells are a slice, and all have values. Tells whether it was so.
    #[inline(always)]
    fn add_slice<S: Simd, const BACKWARD: bool>(
        &mut self,
        simd: S,
        slice: &[Cell],
        active: &Mask,
        words: usize,
    ) -> bool {
        let (mut marks, has_parts) = (i32x16::splat(simd, 0), self.has_parts);
        let (blocks, so_far, sum) = (slice.as_chunks::<16>().0, &*self.values, &mut *self.part);
        for_masked!(at, keep in words, active => {
            let cells = match BACKWARD {
                true => i32x16::from_slice(simd, &blocks[blocks.len() - 1 - at / 16]).reverse(),
                false => i32x16::from_slice(simd, &blocks[at / 16]),
            };
            let mut values = keep(cells, 0);
            marks |= values;
            if has_parts {
                values ^= so_far.load::<S, i32x16<S>>(simd, at);
            }
            sum.store(at, values)
        });
        let are_known = !marks.simd_lt(0).any_true();
        if are_known {
            std::mem::swap(&mut self.values, &mut self.part);
            self.has_parts = true;
        }
        are_known
    }

    /// Adds a part, whose value counts only in the lanes of `counts`. Gives the lanes in which it
    /// will never have one.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        places: Places,
        [active, counts]: [Mask; 2],
        words: usize,
        context: &mut Context,
    ) -> Result<Mask> {
        let active = active & self.lanes;
        let is_added =
            match places.slice(context.cells, words).filter(|_| (active & !counts).is_empty()) {
                Some((slice, false)) => self.add_slice::<S, false>(simd, slice, &active, words),
                Some((slice, true)) => self.add_slice::<S, true>(simd, slice, &active, words),
                None => false,
            };
        if is_added {
            return Ok(Mask::default());
        }
        let is_first = !std::mem::replace(&mut self.has_parts, true);
        let part = if is_first { &mut *self.values } else { &mut *self.part };
        places.read(simd, context.cells, active, words, part);
        let unknown = active
            & mask_where!(at in words, by 16 => part.load::<S, i32x16<S>>(simd, at).simd_lt(0));
        let mut failed = Mask::default();
        if !unknown.is_empty() {
            self.unknown = self.unknown | unknown;
            let budget = context.world.budget();
            match &mut context.sink {
                Sink::State(seen) => {
                    for lane in unknown.lanes() {
                        if !seen.wait_for(places.at(lane), part.lanes[lane], budget)? {
                            return Ok(unknown);
                        }
                    }
                }
                Sink::Batch(batch) => {
                    failed = unknown
                        & mask_where!(at in words, by 16 => {
                            part.load::<S, i32x16<S>>(simd, at).simd_eq(FAILED)
                        });
                    // Where it does not count, it is read twice, and so cancels.
                    for lanes in [unknown, unknown & !counts] {
                        if !lanes.is_empty() {
                            batch.defer_part(simd, places, lanes, budget)?;
                        }
                    }
                }
            }
        }
        let known = active & counts & !unknown;
        if !is_first {
            for_blocks!(at in words, by 16 => {
                let so_far: i32x16<S> = self.values.load(simd, at);
                self.values.store(at, so_far ^ masked(&known, at, self.part.load(simd, at), 0))
            });
        } else if !(self.lanes & !known).is_empty() {
            for_blocks!(at in words, by 16 => part.store(at, masked(&known, at, part.load(simd, at), 0)));
        }
        Ok(failed)
    }

    #[inline(always)]
    pub fn offer<S: Simd>(
        &mut self,
        simd: S,
        trouble: Mask,
        words: usize,
        context: &mut Context,
    ) -> Result<()> {
        if !self.has_parts {
            self.values.lanes.fill(0);
        }
        let lanes = self.lanes & !trouble;
        let known = lanes & !self.unknown;
        match &mut context.sink {
            Sink::State(seen) => {
                seen.mark_lanes(simd, &self.values, known, words, context.world.budget())?
            }
            Sink::Batch(batch) if batch.defers_all => {
                batch.defer(simd, &self.values, lanes, context.world.budget())?
            }
            Sink::Batch(batch) => {
                if !self.unknown.is_empty() {
                    let deferred = lanes & self.unknown;
                    batch.defer(simd, &self.values, deferred, context.world.budget())?;
                }
                batch.mark_lanes(simd, &mut self.values, known, words);
            }
        }
        Ok(())
    }
}
