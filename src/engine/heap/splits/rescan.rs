//! Scans for heaps that need many of them, as in games with hundreds of values.
//!
//! The value of each split is worked out once, after which a scan reads one row instead of two.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::values::Width;

const LANES: usize = 32;
/// How many splits are worked out, or searched, at a time.
pub(super) const CHUNK: usize = 8 * LANES;

/// The values of the splits of one total, which must fit in 16 bits.
#[derive(Default)]
pub(super) struct SplitValues {
    total: usize,
    /// The smaller part of the first split.
    first: usize,
    /// With room to start at a cache line.
    storage: MeteredVec<u16>,
    /// How many chunks have been worked out.
    known: usize,
}

impl SplitValues {
    /// Turns to the splits of `total` whose smaller part is in `parts`.
    #[inline]
    pub fn select(&mut self, total: usize, parts: &Range<usize>, budget: &Budget) -> Result<()> {
        if (total, parts.start) != (self.total, self.first) {
            (self.total, self.first, self.known) = (total, parts.start, 0);
            let needed = parts.len() + CHUNK + LANES;
            self.storage.resize(needed.max(self.storage.len()), 0, budget)?;
        }
        Ok(())
    }

    /// The least of `parts` that has the value `target` together with the rest of the total. The
    /// ranges that are asked about leave no gaps, and half of the total is at least a chunk.
    #[inline(always)]
    pub fn find_part<S: Simd, T: Width>(
        &mut self,
        simd: S,
        row: &[T],
        parts: Range<usize>,
        target: u16,
    ) -> Option<usize> {
        let skipped = self.storage.as_ptr().align_offset(size_of::<[u16; LANES]>()).min(LANES);
        let (chunks, _) = self.storage[skipped..].as_chunks_mut::<CHUNK>();
        let wanted = (parts.start - self.first) / CHUNK..(parts.end - self.first).div_ceil(CHUNK);
        for (index, chunk) in wanted.clone().zip(&mut chunks[wanted]) {
            let part = self.first + index * CHUNK;
            if index == self.known {
                let sides = row[part..].first_chunk().zip(row[..=self.total - part].last_chunk());
                let (rising, falling) = sides.expect("half of the total is at least a chunk");
                work_out(chunk, rising, falling);
                self.known += 1;
            }
            if let Some(lane) = position(simd, chunk, target) {
                // The last chunk runs on past the middle.
                return Some(part + lane).filter(|&found| 2 * found < self.total);
            }
        }
        None
    }
}

#[inline(always)]
fn work_out<T: Width>(values: &mut [u16; CHUNK], rising: &[T; CHUNK], falling: &[T; CHUNK]) {
    for (index, value) in values.iter_mut().enumerate() {
        *value = (rising[index].wide() ^ falling[CHUNK - 1 - index].wide()) as u16;
    }
}

#[inline(always)]
fn position<S: Simd>(simd: S, values: &[u16; CHUNK], target: u16) -> Option<usize> {
    let mut least = u16x32::splat(simd, 1);
    for vector in values.chunks_exact(LANES) {
        least = least.min(u16x32::from_slice(simd, vector) ^ target);
    }
    if !least.simd_eq(0).any_true() {
        return None;
    }
    // With no branch, as where the value lies cannot be predicted.
    let mut first = u16x32::splat(simd, u16::MAX);
    let lanes = u16x32::from_fn(simd, |lane| lane as u16);
    for (index, vector) in values.chunks_exact(LANES).enumerate().rev() {
        let is_target = u16x32::from_slice(simd, vector).simd_eq(target);
        first = is_target.select(lanes + (index * LANES) as u16, first);
    }
    Some(first.reduce_min().into())
}
