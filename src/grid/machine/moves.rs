//! Looks up the parts of a move in every lane, and hands on the xor of their values.

use fearless_simd::{i32x16, prelude::*};

use super::tables::Places;
use super::vector::{Vector, for_blocks, mask_where, masked};
use super::{Context, Mask, Sink};
use crate::error::Result;
use crate::grid::region::FAILED;

/// The move being put together.
#[derive(Default)]
pub(super) struct Draft {
    /// The lanes in which it is a move.
    pub lanes: Mask,
    /// Those in which a part has no value yet.
    unknown: Mask,
    has_parts: bool,
    values: Vector<i32>,
    part: Vector<i32>,
}

impl Draft {
    #[inline(always)]
    pub fn begin(&mut self, lanes: Mask) {
        (self.lanes, self.unknown, self.has_parts) = (lanes, Mask::default(), false);
    }

    /// Gives the lanes in which the part will never have a value.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        places: Places,
        active: Mask,
        words: usize,
        context: &mut Context,
    ) -> Result<Mask> {
        let active = active & self.lanes;
        let is_first = !std::mem::replace(&mut self.has_parts, true);
        let part = if is_first { &mut self.values } else { &mut self.part };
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
                    batch.defer_part(simd, places, unknown, words, budget)?;
                }
            }
        }
        let known = active & !unknown;
        if known != self.lanes {
            for_blocks!(at in words, by 16 => part.store(at, masked(&known, at, part.load(simd, at), 0)));
        }
        if !is_first {
            for_blocks!(at in words, by 16 => {
                let so_far: i32x16<S> = self.values.load(simd, at);
                self.values.store(at, so_far ^ self.part.load::<S, i32x16<S>>(simd, at))
            });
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
            Sink::State(seen) => seen.mark_lanes(simd, &mut self.values, known, words),
            Sink::Batch(batch) => {
                if !self.unknown.is_empty() {
                    let deferred = lanes & self.unknown;
                    batch.defer(simd, &self.values, deferred, words, context.world.budget())?;
                }
                batch.mark_lanes(simd, &mut self.values, known, words);
            }
        }
        Ok(())
    }
}
